"""docs/formats.md says all that a verifier needs, and nothing that is not so."""

import json
import re
from collections import Counter
from inspect import getsource

import msgspec
import pytest
from msgspec import inspect
from msgspec.structs import replace

from ballserver.game.move import Move
from ballserver.game.order import Order
from ballserver.hall import dues
from ballserver.hall.commands import caller, manager
from ballserver.journal import entries
from ballserver.journal.entries import games, tables
from ballserver.proof.file import Proof
from tests.docs.stranger import DOCUMENTED, FORMATS, Verifier
from tests.docs.stranger_at_tables import TableVerifier
from tests.halls import TABLE_GAMES, game
from tests.host_tools.audit.dishonest import WITNESS_KEY, Crook, Floor


def within(kind):
    """A type and those inside it, short of the fields of a struct."""
    yield kind
    for part in (*getattr(kind, "types", ()), getattr(kind, "item_type", None)):
        yield from within(part) if part else ()


def structs(kinds):
    for kind in (each for outer in kinds for each in within(outer)):
        if isinstance(kind, inspect.StructType):
            yield kind.tag or kind.cls.__name__, kind
            yield from structs(field.type for field in kind.fields)


STRUCTS = dict(structs(inspect.multi_type_info([*entries.TYPES.values(), Order, Move, Proof])))


def test_every_entry_type_and_value_has_a_row_and_no_other_does():
    assert DOCUMENTED.keys() == STRUCTS.keys()


def test_each_row_gives_every_field_default_and_choice():
    for name in STRUCTS.keys() & DOCUMENTED.keys():
        defaults, row = DOCUMENTED[name]
        fields = {each.encode_name: each for each in STRUCTS[name].fields if each.name != "time"}
        assert defaults.keys() == fields.keys(), name
        for key, field in fields.items():
            if field.default is not msgspec.NODEFAULT:
                assert defaults[key], f"{name} lacks the default of {key}"
                assert json.loads(defaults[key]) == json.loads(msgspec.json.encode(field.default))
            for choice in (c for kind in within(field.type) for c in getattr(kind, "values", ())):
                assert f"`{choice}`" in row, f"{name} lacks the choice {choice}"


def test_every_entry_that_moves_money_is_in_the_ledgers_table():
    ledger = FORMATS.partition("| Entry | From |")[2].partition("\n\n")[0]
    cases = set(re.findall(r"case \w+\.(\w+)\(", getsource(dues)))
    moving = {name for name, kind in entries.TYPES.items() if kind.__name__ in cases}
    assert moving == set(re.findall(r"`(\w+\.\w+)`", ledger))


@pytest.mark.parametrize(
    "name",
    [
        "regular",
        "ninety-ball",
        "forwards-backwards",
        "bonanza-odd",
        "horse-race",
        "quick-shot",
        "acey-deucey",
        "free-games",
        "blower",
    ],
)
def test_a_verifier_written_from_the_manual_agrees_with_the_hall(tmp_path, name):
    with Floor(tmp_path, "free-play", witness_key=WITNESS_KEY) as floor:
        floor.play_out(floor.sell(name))
        floor.do(caller.VoidGame(game=floor.sell(name).id, reason="A test"))
        verified = Verifier(floor.export(floor.out)).verify()
        assert verified.balances == Counter(floor.state.ledger.balances)
    assert verified.counts["stage.settled"] + verified.counts["table.settled"]


@pytest.mark.parametrize("name", TABLE_GAMES)
def test_that_verifier_replays_every_table(tmp_path, name):
    short = {"bino": {"hands": 2, "rounds": 2}} if "bino" in name else {}
    with Floor(tmp_path, "free-play", witness_key=WITNESS_KEY) as floor:
        floor.open_session(game(name, **short))
        for _ in range(1 if short else 3):
            floor.play(name)
        floor.do(manager.CloseSession())
        verified = TableVerifier(floor.export(floor.out)).verify()
        assert verified.balances == Counter(floor.state.ledger.balances)
    assert verified.counts["pot.settled"] + verified.counts["hand.scored"] >= 2
    assert not verified.paid_in


@pytest.mark.parametrize(
    ("name", "kind", "change"),
    [
        ("ten-common", tables.CardTurned, lambda e: replace(e, cards=(e.cards[0] % 52 + 1,))),
        ("sixty-six", tables.PotSettled, lambda e: replace(e, wins=())),
        ("bino-practice", tables.HandScored, lambda e: replace(e, points=(99,))),
    ],
)
def test_that_verifier_refuses_a_wrong_card_pot_or_score(tmp_path, name, kind, change):
    with Crook(tmp_path, witness_key=WITNESS_KEY) as crook:
        crook.rewrite(kind, change)
        crook.play(name)
        with pytest.raises(AssertionError):
            TableVerifier(crook.export(crook.out)).verify()


def test_that_verifier_refuses_a_wrong_prize(tmp_path):
    with Crook(tmp_path, witness_key=WITNESS_KEY) as crook:
        crook.rewrite(games.StageSettled, lambda e: replace(e, wins=(replace(e.wins[0], cents=1),)))
        crook.play()
        with pytest.raises(AssertionError):
            Verifier(crook.export(crook.out)).verify()
