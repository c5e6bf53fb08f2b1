"""What must hold for every shipped game, whatever its rules."""

import msgspec
import pytest

from ballserver.hall.commands.manager import CloseSession
from ballserver.journal import entries
from ballserver.journal.entries import draws, games, tables
from ballserver.ledger.accounts import kind_of
from tests.halls import CATALOGUE, Bench, open_any, sell_to_all


class StoppedClock(Bench):
    """A restart begins a wait afresh. With the date held still, that leaves no mark on a line."""

    @property
    def now(self):
        return self.start_time


def play(path, name, restart_every=0):
    with StoppedClock(path, "free-play", seed=7, perm_cards=60) as bench:
        for _ in range(4):
            bench.player()
        game = open_any(bench, name)
        sell_to_all(bench, game)
        steps = 0
        while bench.is_playing(game.id):
            bench.step(game.id)
            assert sum(bench.state.ledger.balances.values()) == 0
            steps += 1
            if restart_every and steps % restart_every == 1:
                before = bench.state
                bench.restart()
                assert msgspec.to_builtins(bench.state) == msgspec.to_builtins(before)
        bench.do(CloseSession())
        return bench.entries(), bench.state.ledger.balances


@pytest.mark.parametrize("name", CATALOGUE.game_names())
def test_money_is_conserved_and_a_restart_changes_nothing(name, tmp_path):
    journal, balances = play(tmp_path / "steady", name)

    settling = games.StageSettled | games.TableSettled | tables.PotSettled | tables.HandScored
    assert any(isinstance(entry, settling) for entry in journal)
    assert {kind_of(account) for account in balances} <= {"player", "cash", "house", "jackpot"}
    assert balances["cash:main"] == -400_000
    assert play(tmp_path / "restarted", name, restart_every=20)[0] == journal


@pytest.mark.parametrize("name", ["regular", "bonanza", "horse-race", "quick-shot", "acey-deucey"])
def test_a_draw_is_committed_before_the_stake_and_takes_its_steps_in_order(name, tmp_path):
    journal, _ = play(tmp_path / "hall", name)

    steps = {}
    for entry in journal:
        if isinstance(entry, draws.DrawEntry):
            steps.setdefault(entry.draw, []).append(entries.type_of(entry).removeprefix("draw."))
    whole = ["committed", "closed", "sealed", "revealed"]
    assert whole in steps.values()
    assert all(each == whole[: len(each)] for each in steps.values())
    first_sale = next(at for at, e in enumerate(journal) if isinstance(e, games.CardsSold))
    early = [e for e in journal[:first_sale] if isinstance(e, draws.DrawCommitted)]
    assert {e.decides for e in early} - {"before"}
