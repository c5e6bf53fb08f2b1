"""A dishonest hall: the real server, with its real keys, and a hand on what it writes."""

from contextlib import nullcontext, suppress
from unittest import mock

from msgspec.structs import replace

from ballserver.hall import dues
from ballserver.hall.commands.base import Command
from ballserver.hall.commands.witness import SealDraw
from ballserver.journal.checkpoint import Checkpoint
from ballserver.journal.keys import Signer
from ballserver.refusal import Refusal
from host_tools.audit import Trust, audit
from tests.halls import Bench, open_any, sell_to_all
from tests.halls import game as rules_of
from tests.tables import Hand

WITNESS = Signer("witness.example", bytes(range(32)))
WITNESS_KEY = WITNESS.verifier.public_key.hex()


class Write(Command, frozen=True):
    decision: tuple

    def decide(self, s):
        return list(self.decision)


class Floor(Bench):
    """An honest hall with three players, and a witness that answers if it has one."""

    witness = WITNESS

    def __init__(self, path, *arguments, **settings):
        super().__init__(path / "hall", *arguments, **{"perm_cards": 60} | settings)
        self.out = path / "export"
        while len(self.state.fleet.accounts) < 3:
            self.player()

    @property
    def next_line(self):
        return self.state.tree.size + 1

    def write(self, *decision):
        self.turn(Write(decision))

    def on_sale(self):
        """Balls drawn beforehand wait for the witness, and only then is their game on sale."""
        while self.answer_witness():
            continue
        return super().on_sale()

    def sell(self, name="line", **settings):
        if self.state.lineup.session is None:
            open_any(self, name, **{"repeat": True} | settings)
        game = next(each for each in self.state.lineup.on_sale() if each.rules.name == name)
        while len(self.players) < game.rules.sales.least_players:
            self.player()
        # A standing game's top prize may be won before everyone has bought.
        with suppress(Refusal) if game.standing else nullcontext():
            sell_to_all(self, game)
        return game

    def play(self, name="line"):
        game = self.sell(name)
        self.play_out(game)
        return game

    def deal(self, name, **table):
        """A hand for the first three players. Account 1 is on the dealer's left."""
        if self.state.lineup.session is None:
            self.open_session(rules_of(name, **{"table": table} if table else {}))
        return Hand(self, self.players[:3])

    def play_to_ball(self, game, count):
        while len(game.calls) < count:
            self.step(game.id)

    def step(self, game_id):
        if not self.answer_witness():
            super().step(game_id)

    def answer_witness(self):
        waiting = [
            SealDraw(game.id, draw.id, self.witness.sign(self.book(draw).body))
            for game in self.state.lineup.games.values()
            for draw in game.draws.values()
            if draw.witness_key and draw.book and not draw.chain
        ]
        return waiting and self.turn(*waiting)

    def book(self, draw):
        return Checkpoint(self.state.origin, draw.book_size, draw.book)

    def audit(self, **trust):
        return audit(self.export(self.out), Trust(**trust))


class Crook(Floor):
    """`lie` is the line at which it cheated."""

    lie = None

    def forge(self, *decision):
        self.lie = self.next_line
        self.write(*decision)

    def rewrite(self, kind, change, when=lambda entry: True):
        """The next such entry is written as `change` has it: as one entry, several or none."""
        record = self.hall._record_entry

        def crooked(entry):
            if not (isinstance(entry, kind) and when(entry)):
                return record(entry)
            self.hall._record_entry, self.lie = record, self.next_line
            changed = change(entry)
            for each in changed if isinstance(changed, list) else [changed]:
                record(replace(each, time=entry.time))
            return None

        self.hall._record_entry = crooked

    def alter(self, kind, **fields):
        self.rewrite(kind, lambda entry: replace(entry, **fields))

    def divert(self, reason, change):
        """The next transfer for this reason is made as `change` has it, or not at all."""

        def crooked(state, entry):
            due = dues.transfers_due(state, entry)
            at = next((at for at, each in enumerate(due) if each.reason == reason), None)
            if at is not None and self.lie is None:
                changed = change(due[at])
                self.lie = self.next_line + (at + 1 if changed else 0)
                due[at : at + 1] = [changed] if changed else []
            return due

        self.patch("ballserver.hall.hall.transfers_due", crooked)

    def patch(self, name, replacement):
        self._open.enter_context(mock.patch(name, replacement))

    def line_of(self, kind, **where):
        return next(self.hall.store.entries(kind, **where))[0]

    def caught(self, words, **trust):
        """The audit has one finding: on the lie's line, and with these words."""
        report = self.audit(**trust)
        assert not report.ok
        assert [finding.line for finding in report.findings] == [self.lie], report.findings
        assert words in report.findings[0].problem
        return report
