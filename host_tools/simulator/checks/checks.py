"""Brings each commit, message, answer and step to the invariants that it bears on."""

import hashlib
import sqlite3
from collections import Counter
from functools import partial

import msgspec

from ballserver.hall.hall import Hall
from ballserver.hall.requests import Answer
from firmware.storage.identity import Identity
from firmware.terminal.seat import Seat
from host_tools.simulator.checks import agreement, tally
from host_tools.simulator.checks.deals import Deals
from host_tools.simulator.checks.draws import Draws
from host_tools.simulator.checks.money import Fields, Money
from host_tools.simulator.checks.pots import Pots
from host_tools.simulator.checks.promises import Promises
from host_tools.simulator.checks.room import Room
from host_tools.simulator.checks.tap import Tap
from host_tools.simulator.world import World

_LINES = "SELECT body FROM journal WHERE line > ? ORDER BY line"
_SECRETS = "SELECT key, value FROM records WHERE kind = 'secret' ORDER BY key"
_POSTED = "SELECT account, balance_cents, max(line) FROM postings GROUP BY account"


class Checks:
    def __init__(self, world: World, database: sqlite3.Connection) -> None:
        self._world, self._database = world, database
        self.money, self.draws, self.room = Money(world), Draws(world), Room()
        self._promises, self._pots = Promises(world), Pots(world, self.money)
        self._deals = Deals(world, self.draws)
        self._lines: list[bytes] = []
        self._leaves: list[bytes] = []
        self.played: Counter[str] = Counter()
        self.attentive: set[str] = set()
        """The accounts whose players press as soon as the screen asks."""
        self._hands = 0
        self._receipted: set[str] = set()

    def committed(self) -> None:
        self.played["commits"] += 1
        self.draws.learn(self._database.execute(_SECRETS).fetchall())
        lines = [line for (line,) in self._database.execute(_LINES, (len(self._lines),))]
        for line in lines:
            self._world.note("disk", line)
            self._lines.append(line)
            self._leaves.append(hashlib.sha256(b"\0" + line).digest())
            self._read(msgspec.json.decode(line))
        self.money.check_commit()
        self._pots.check_commit()
        self.draws.keep_secret(b"\n".join(lines), "the journal")

    def stepped(self, hall: Hall) -> None:
        """Between turns, the hall's memory is exactly its disk."""
        state = hall.state
        self.money.check_shown(state.ledger.balances, "The server's memory")
        if state.tree.size != len(self._lines):
            sizes = f"{state.tree.size} lines in memory and {len(self._lines)} on the disk"
            self._world.fail("exactly-once", f"The server has {sizes}.")

    def answered(self, request: str, answer: Answer) -> None:
        self._world.note("desk", f"{request} is answered: {answer.code or answer.line}")
        self.draws.keep_secret(msgspec.json.encode(answer), "the desk")
        self._promises.answered(request, answer, self._lines)

    def tap(self, identity: Identity) -> Tap:
        return Tap(identity, partial(self._told, identity.serial))

    def agree(self, serial: str, seat: Seat) -> None:
        """The terminal has heard all that the server has to say."""
        known = self.room, self.money, self.draws
        for problem in agreement.differences(*known, serial, seat, self._deals):
            self._world.fail("agreement", f"{serial} {problem}")

    def has_played(self, hands: int) -> bool:
        return self._hands >= hands or not self.room.tables

    def is_settled(self) -> bool:
        return not any(each.hands or each.closed for each in self.room.tables.values())

    def closed(self) -> None:
        self.money.check_closed()
        posted = self._database.execute(_POSTED).fetchall()
        self.money.check_shown({name: cents for name, cents, _ in posted if cents}, "Its postings")
        if [line for (line,) in self._database.execute(_LINES, (0,))] != self._lines:
            self._world.fail("balls", "A line of the journal changed after it was committed.")
        for game, table in self.room.tables.items():
            if not table.standing:
                self._world.fail("settlement", f"Game {game} never ended.")

    def _read(self, entry: Fields) -> None:
        game = entry.get("game", "")
        table = self.room.tables.get(game)
        self.money.read(entry)
        self._pots.read(entry, table)
        self._promises.read(len(self._lines), entry)
        if table:
            self.draws.read(entry, table.numbers, self._leaves)
            if table.has_decks:
                self._deals.read(entry, table.rules)
            if entry["type"] == "game.voided" and table.hands:
                self.played["voids"] += 1
        for sleeper in entry.get("slept", ()):
            if sleeper["account"] in self.attentive:
                lost = f"{sleeper['account']} is always quick to press, and has slept in {game}."
                self._world.fail("no-lost-bingo", lost)
        for account in self.room.read(entry):
            self.money.retire_stake(game, account)
            self._hands += account.startswith("player:")
            self.played[f"hands of {table and table.name}"] += 1
        self.played.update(tally.of_entry(entry, self.room))

    def _told(self, serial: str, text: bytes) -> None:
        self._world.note(f"to {serial}", text)
        self.draws.keep_secret(text, serial)
        message = msgspec.json.decode(text)
        account = self.room.places[serial].account
        match message["type"]:
            case "table":
                self._deals.check_table(message, account, serial)
                if message["phase"] != "over":
                    table = self.room.tables[message["game"]]
                    self._pots.check_shown(message, table, account, serial)
            case "deck":
                self._deals.check_deck(message, serial)
            case "balls":
                self.draws.check_shown(message["game"], message["at"], message["balls"], serial)
            case "result":
                result = msgspec.json.decode(message["text"])
                game, balls = result["game"], result["balls"]
                if "hand" in result:
                    self._deals.check_cards(game, result["hand"], balls, account, serial)
                else:
                    self.draws.check_shown(game, 0, bytes.fromhex(balls), serial)
            case "receipt":
                receipt = msgspec.json.decode(message["text"])
                self._promises.receipted(receipt)
                if receipt["order"] in self._receipted and not receipt["cards"]:
                    self.played["moves answered again"] += 1
                self._receipted.add(receipt["order"])
            case "refused" if message["order"]:
                self._promises.refused(message["order"])
            case "player" if message["account"]:
                cents = self.money.balances.get(f"player:{message['account']}", 0)
                if message["balance_cents"] != cents:
                    shown = f"{serial} was shown {message['balance_cents']} cents"
                    self._world.fail("money", f"{shown}, where the disk has {cents}.")
