"""A face-down card reaches only its holder, as seen in decrypted traffic and in exports."""

import hashlib
import json
from contextlib import contextmanager

import pytest

from ballserver import draw
from ballserver.hall.commands import caller, cashier, seats
from ballserver.hall.sight import OwnSight, own_sight
from ballserver.hall.situation import SECRET
from ballserver.journal.entries import draws
from ballserver.rules.table import deck
from tests.halls import PIN, TABLE_GAMES, Bench, game, open_any, refusal, sell_to_all
from tests.served import Served, eventually
from tests.tables import Stacker, dealt, sit_down

OWN, TABLE = "JC QC KC 9C 2C", "2S 10C 10D 10H 10S"
RANDOM = {"book", "chain", "signature", "text", "ms", "offer", "offers", "held"}


@contextmanager
def table_of(path, rules, players=3):
    """The peers are in order from the dealer's left."""
    with Served(path) as hall:
        hall.start()
        hall.open_session(rules)
        peers = [hall.connect(hall.seat(number)) for number in range(1, players + 1)]
        for peer in (peers[-1], *peers[:-1]):
            assert peer.buy()["type"] == "receipt"
        yield hall, peers


def hurried(name, players=3):
    """No wait for cards, and no hurry for players."""
    pace = {"table": {"pace_ms": 0}} if game(name).table else {"bino": {"count_ms": 600_000}}
    return game(name, sales={"most_players": players}, **pace)


def move(peer, name, **fields):
    peer.send("ping")
    peer.until("pong")
    while name not in [each[0] for each in peer.last("table")["moves"]]:
        peer.until("table")
    peer.send("move", **peer.move(name, **fields))
    assert peer.until("receipt", "refused")["type"] == "receipt"


def heard_before_the_end(path, monkeypatch, name, top, play):
    """All that the first player is told, short of the fields that a draw's secret makes random."""
    Stacker(monkeypatch).tops += top
    with table_of(path, hurried(name)) as (hall, peers):
        play(peers)
        peers[0].send("ask", topic="games")
        page = peers[0].until("page")
        peers[0].close()
        again = hall.connect(peers[0].identity, counter=2)
        journal = [type(each).__name__ for each in hall.entries()]
    assert "HandDealt" in journal
    assert not {"PotSettled", "HandScored"} & {*journal}
    page["lines"] = [line for line in page["lines"] if not line.startswith("From ")]
    messages = (each for each in (*peers[0].messages, *again.messages) if each["type"] != "pong")
    return [{key: each[key] for key in each.keys() - RANDOM} for each in messages]


def bet_to_the_last_round(peers):
    for _ in range(4):
        for peer in peers:
            move(peer, "check")
    move(peers[0], "bet")
    move(peers[1], "fold")


def test_a_terminal_hears_the_same_whatever_the_others_hold(tmp_path, monkeypatch):
    """So no message tells of a face-down card, in any field or encoding."""
    one = dealt(OWN, "AD 3D 4D 5D 2D", "8H 7H 6H 5H 2H", then=TABLE)
    other = dealt(OWN, "2H KS QS JS 9S", "AC 2D AH 3C 4C", then="2S 10C 10D 10H 7D 6S")
    heard = [
        heard_before_the_end(
            tmp_path / name, monkeypatch, "betting-rounds", [top], bet_to_the_last_round
        )
        for name, top in (("one", one), ("other", other))
    ]

    assert heard[0] == heard[1]
    last = heard[0][-2]
    assert deck.names(bytes.fromhex(last["hand"])) == OWN
    assert [seat[1] for seat in last["seats"]] == ["00" * 5] * 2


def test_a_bino_terminal_hears_the_same_whatever_the_others_hold(tmp_path, monkeypatch):
    def slap(peers):
        move(peers[1], "slap", places=[4, 3, 2, 1, 0])

    tops = dealt(OWN, "AD 3D 4D 5D 2D", TABLE), dealt(OWN, "8H 7H 6H 5H 2H", "AC AD AH 3C 4C")
    one, other = (
        heard_before_the_end(tmp_path / str(at), monkeypatch, "bino", ["AS 2S 3S", top], slap)
        for at, top in enumerate(tops)
    )

    assert one == other
    assert deck.names(bytes.fromhex(one[-2]["hand"])) == OWN


def proves(peer, name):
    """Whether the deck hashes back to its seal, and has the cards that were shown where told."""
    table = peer.last("table")
    about = {m["type"]: m for m in peer.messages if m.get("draw") == table[f"{name}_draw"]}
    order, link = bytes.fromhex(about["deck"]["order"]), bytes.fromhex(about["deck"]["link"])
    for card in reversed(order):
        link = hashlib.sha256(bytes([card]) + link).digest()
    found = bytes(order[place - 1] for place in bytes.fromhex(table[f"{name}_at"]))
    return link.hex() == about["seal"]["chain"] and found.hex() == table[name] != ""


@pytest.mark.parametrize("name", ["thirteen-card", "uncalled-cards", "card-jackpot"])
def test_at_the_end_the_revealed_decks_prove_the_deal(tmp_path, name):
    with table_of(tmp_path / "hall", hurried(name, 4), 4) as (_hall, peers):
        for peer in peers:
            result = peer.until("result")
            assert proves(peer, "hand")
            assert proves(peer, "shown")
            assert (result["hand"], result["balls"]) == tuple(
                map(peer.last("table").get, ("hand", "shown"))
            )
            kinds = [each["type"] for each in peer.messages]
            assert "table" not in kinds[kinds.index("deck") :]
        peer.send("ask", topic="games")
        assert (
            f"Your cards: {deck.names(bytes.fromhex(result['hand']))}"
            in peer.until("page")["lines"]
        )


def test_the_result_tells_a_player_their_own_total(tmp_path, decks):
    decks += [dealt(OWN, "AD 3D 4D 5D 2D", then=TABLE)]
    with table_of(tmp_path / "hall", hurried("betting-rounds", 2), 2) as (_hall, peers):
        for peer in 5 * peers:
            move(peer, "check")

        assert peers[1].until("result")["note"] == "High: Seat 1. You: total 23"


def test_a_void_hand_is_revealed_and_proved_too(tmp_path):
    with table_of(tmp_path / "hall", hurried("sixty-six")) as (hall, peers):
        move(peers[0], "bet")
        hall.do(caller.VoidGame("g1", "A dispute"))

        result = peers[0].until("result")
        assert (result["void"], result["note"], result["stake_cents"]) == (True, "A dispute", 50)
        assert proves(peers[0], "hand")
        assert peers[0].last("player")["last"]["stake_cents"] == 0
        (revealed,) = eventually(lambda: hall.entries(draws.DrawRevealed))
        assert len(revealed.balls) == 3 * 6 + 6


def test_only_its_holders_pin_brings_a_hand_to_another_terminal(bench):
    holder, spare = sit_down(bench, "sixty-six", 2).players[0], bench.player()
    bench.do(seats.ReleaseSeat(spare.number))
    moved = seats.AssignSeat(holder.number, spare.serial, by="manager")

    assert refusal(bench, moved) == "face-down"
    bench.do(seats.ReleaseSeat(holder.number))
    assert refusal(bench, moved) == "face-down"
    bench.ask(seats.SignIn(spare.serial, holder.number, PIN)).checked()
    bench.ask(seats.LockSeat(spare.serial)).checked()
    bench.ask(moved).checked()


def test_a_seat_given_back_in_the_turn_of_the_deal_is_shown_no_hand(bench):
    table = bench.open_session("sixty-six")
    for player in [bench.player() for _ in range(3)]:
        player.buy(table)
    bench.now_ms += table.rules.sales.gather_ms

    bench.do(cashier.ReturnCards(player.number, table.id, "Changed their mind"))

    assert len(table.felt.seats) == 2
    assert own_sight(bench.hall.situation, table, player.account) == OwnSight({})


@pytest.mark.parametrize("name", TABLE_GAMES)
def test_an_export_taken_in_mid_hand_has_no_secret_link_or_unturned_card(tmp_path, name):
    with Bench(tmp_path / "hall") as bench:
        for _ in range(4):
            bench.player()
        table = open_any(bench, name)
        sell_to_all(bench, table)
        while not (table.felt and table.felt.calls) and not (table.sheet and table.sheet.seats):
            assert bench.is_playing(table.id)
            bench.wait()
        text = (bench.export(tmp_path / "out") / "journal.jsonl").read_text()
        secrets = [bench.hall.situation.kept(SECRET, each) for each in table.draws]
        orders = [
            draw.order(s, d.book, b"", len(d.numbers))
            for s, d in zip(secrets, table.draws.values(), strict=True)
        ]

    assert secrets
    assert not any(secret.hex() in text for secret in secrets)
    assert not any(link.hex() in text for order in orders for link in order.links[1:])
    lines = [json.loads(line) for line in text.splitlines()]
    last_deal = max(at for at, line in enumerate(lines) if line["type"] == "hand.dealt")
    since = lines[last_deal:]
    assert {line["type"] for line in since} <= {
        "hand.dealt",
        "card.turned",
        "move.made",
        "transfer",
    }
    assert [card for line in since for card in line.get("cards", ())] == table.balls
