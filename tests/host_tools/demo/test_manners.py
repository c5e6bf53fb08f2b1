"""The scripted players' patience, at a real terminal."""

import pytest

from host_tools.demo import manners
from tests.firmware.terminal.bench import Bench
from tests.firmware.terminal.dealer import CALLS, SLAP, Dealer


@pytest.fixture
def later(monkeypatch):
    now_s = [0]
    monkeypatch.setattr(manners, "monotonic", lambda: sum(now_s))
    return now_s.append


def ready_to_slap(**table):
    bench = Bench().connect(*Dealer(kind="bino").opening(moves=SLAP, **table))
    return bench.press(*["PICK"] * 4).screen


def test_a_script_gives_a_person_half_a_minute_to_slap_first(later):
    player, screen = manners.Manners(seat=2), ready_to_slap(ms=60_000)
    assert player.holds_back(screen)
    later(31)
    assert player.holds_back(screen)
    later(2)
    assert not player.holds_back(screen)


def test_a_script_slaps_at_once_when_the_count_is_on(later):
    assert not manners.Manners(seat=2).holds_back(ready_to_slap(ms=5000))


@pytest.mark.parametrize(("moves", "waits"), [([["bingo", "Bingo", 0]], True), (CALLS, False)])
def test_a_script_pauses_before_a_claim_but_not_before_a_bet(later, moves, waits):
    player = manners.Manners(seat=2)
    screen = Bench().connect(*Dealer().opening(moves=moves)).wait(1000).screen
    assert player.holds_back(screen) == waits
    later(2)
    assert not player.holds_back(screen)
