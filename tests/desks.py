"""A real hall with staff, whose commands pass the same table of roles as the console's."""

from itertools import count

from msgspec.structs import replace

from ballserver.hall import access
from ballserver.hall.commands import caller, drawers, paper, staff
from ballserver.hall.holders import Winner
from ballserver.hall.passwords import Cost, hash_password
from ballserver.journal.entries.desk import ReceiptIssued
from ballserver.rules.game import Prize
from tests.halls import game
from tests.host_tools.audit.dishonest import Crook

PASSWORD = "correct horse"
HASH = hash_password(PASSWORD, Cost(n=16, p=1))
STAFF = {
    "boss": ("manager",),
    "sue": ("supervisor", "cashier"),
    "ann": ("cashier",),
    "bob": ("cashier",),
    "cal": ("caller",),
    "tec": ("technician",),
    "aud": ("auditor",),
}
WINNER = Winner("Wanda Winner", "1 Main Street", "123 45 6789")


def blower(prize_cents):
    """A one-line game at $1 a card, whose balls the test chooses."""
    stage = replace(game("line").stages[0], prize=Prize(cents=prize_cents))
    return game("line", balls={"source": "keyed"}, stages=(stage,))


class Desk(Crook):
    """Three players with $1,000 each, and Ann at the front drawer with a $100 float."""

    def __init__(self, path, *arguments, **settings):
        super().__init__(path, *arguments, **settings)
        self._ids = count()
        self.turn(*(staff.AddStaff(n, f"{n} Smith", r, HASH, by="shell") for n, r in STAFF.items()))
        self.by("ann", drawers.OpenDrawer(self.id, "front", 10_000))

    @property
    def id(self):
        return f"id-{next(self._ids)}"

    def by(self, login, command):
        command = replace(command, by=login)
        access.permit(self.state, command)
        return self.ask(command).checked()

    def refusal(self, login, command):
        """The code with which the hall itself refuses, having written nothing."""
        size = self.state.tree.size
        answer = self.ask(replace(command, by=login))
        assert self.state.tree.size == size
        return answer.code

    def sell_paper(self, first, last):
        self.by("ann", paper.IssuePaper("75-ball", first, last))
        sold = self.by("ann", paper.SellPaper(self.id, "75-ball", first, last))
        return sold.get(ReceiptIssued).number

    def key_lines(self, game, *cards):
        """Start the game, and key in balls so that these cards' lines are made by the last."""
        self.by("cal", caller.StartGame(game.id))
        faces = [game.cards[card].face for card in cards]
        last = next(ball for ball in faces[0] if ball and all(ball in face for face in faces))
        rows = (face[face.index(last) // 5 * 5 :][:5] for face in faces)
        for ball in [*{ball for row in rows for ball in row} - {0, last}, last]:
            self.by("cal", caller.KeyBall(ball))

    def exceptions(self, kind):
        return [each.what for each in self.audit().exceptions if each.kind == kind]
