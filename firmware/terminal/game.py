"""One game as the server has told it. No ball gets in unless it matches the seal."""

from hashlib import sha256

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.link.channel import Message
    from firmware.terminal.guide import Guide
    from firmware.terminal.scenes import Scene

REVEAL_MS = 600
"""After a game ends, reels take this long to stop, and the key that claimed can't buy."""


class Fault(Exception):
    """The hall said something that fails a check. The one argument says what, for the screen."""


class Result:
    def __init__(self, fields: "Message") -> None:
        self.game: str = fields["game"]
        self.account: int = fields["account"]
        self.final: bool = fields["final"]
        self.balls = bytes.fromhex(fields["balls"])
        self.stake_cents: int = fields["stake_cents"]
        self.prize_cents: int = fields["prize_cents"]
        self.held_cents: int = fields["held_cents"]
        self.wins: list[tuple[str, list[int], int]] = [
            (win["title"], win["cards"], win["cents"]) for win in fields["wins"]
        ]
        self.note: str = fields["note"]
        self.void: bool = fields["void"]
        self.show: list[str] = fields["show"]


class Game:
    """What it imports is imported late, so that it can give way to a table of playing cards."""

    def __init__(self, message: "Message") -> None:
        from firmware.screens.table import Grid
        from firmware.terminal.hand import Hand

        self.id: str = message["game"]
        self.offer: str = message["offer"]
        self.title: str = message["title"]
        names = "rows", "columns", "depth", "size", "letters", "free", "words"
        self.grid = grid = Grid(*(message[name] for name in names))
        self.daub: str = message["daub"]
        self.claim: str = message["claim"]
        self.keyed: bool = message["keyed"]
        self.stake_cents: int = message["stake_cents"]
        self.again: bool = message["again"]
        self.show: str = message["show"]
        self.hand = Hand(grid.rows * grid.columns, grid.depth)
        self.chips: list[tuple[str, bytes]] = []
        self.stage = self.prize = self.phase = self.note = ""
        self.stage_index = self.stage_count = self.left_ms = 0
        self.balls = self.calls = self.wild = b""
        self.seen = 0  # balls reported as on screen
        self.answered = False  # this daub phase
        self.claimed = ""  # "sent" or "refused", until the next ball or stage
        self.unproved_seals = 0
        self.over = False  # the final result has come, though it may not be verified yet
        self.result: Result | None = None  # the latest that is verified
        self.reveal_ms = 0
        self._numbers = self._trusted = b""
        for number in message["given"]:
            self.hand.mark(number, True)

    def scene(self, guide: "Guide") -> "Scene":
        from firmware.terminal.scenes.playing import Playing

        return Playing(guide, self)

    def moment(self) -> object:
        """Changes whenever the player should be brought back from a menu."""
        if self.hand.unscored and not self.hand.order:
            self.hand.score()  # so that the first frame has cards on it
        return self.id, self.phase, self.stage_index, self.over, self.hand.best_need() == 0

    def take_result(self, result: "Message") -> None:
        if bytes.fromhex(result["balls"]) != self.balls:
            raise Fault("The result's balls are not the balls that were shown.")

    def take_cards(self, message: "Message") -> None:
        from firmware.terminal.hand import MOST_CARDS

        for number, face, label in message["cards"]:
            if self.grid.rows:
                self.hand.add(number, bytes.fromhex(face))
            elif len(self.chips) < MOST_CARDS:
                self.chips.append((label, bytes.fromhex(face)))
            else:
                raise ValueError("too many chips")

    def take_stage(self, message: "Message") -> None:
        self.stage, self.prize = message["title"], message["prize"]
        self.stage_index, self.stage_count = message["index"], message["count"]
        self.hand.aim(message["shapes"], message["avoid"], message["barred"])
        self.claimed = ""
        self.seen = 0  # they may win this stage too, so the hall must hear that it is on screen

    def take_phase(self, message: "Message") -> None:
        self.answered = False
        if self.claimed == "refused" and self.phase != message["phase"] == "claims":
            self.claimed = ""
        self.phase, self.note, self.left_ms = message["phase"], message["note"], message["ms"]

    def take_seal(self, seal: "Message") -> None:
        if seal["game"] != self.id:
            raise Fault("The seal belongs to another game.")
        self._numbers, self._trusted = bytes.fromhex(seal["numbers"]), bytes.fromhex(seal["chain"])

    def take_balls(self, message: "Message") -> None:
        balls, passed, wild = bytes(message["balls"]), message["passed"], bytes(message["wild"])
        if message["at"] != len(self.balls):
            raise Fault("A ball came out of turn.")
        if not all(0 < ball <= self.grid.size for ball in balls + wild):
            raise Fault("A ball is not one of this game's.")
        if not self.keyed:
            self._check(balls, bytes.fromhex(message["link"]))
        self.balls += balls
        self.calls += bytes(ball for ball in balls if ball not in passed)
        self.wild += wild
        self.answered, self.claimed = False, ""
        # Balls that come before the first phase are history, as after a reconnection.
        daub = self.daub == "automatic" or not self.phase
        for ball in balls + wild:
            self.hand.mark(ball, daub)

    def _check(self, balls: bytes, newest: bytes) -> None:
        link = newest
        for at in range(len(balls) - 1, -1, -1):
            place = self._numbers.find(balls[at : at + 1]) + 1
            link = sha256(bytes((place,)) + link).digest()
            if not place:
                raise Fault("A ball is not in the sealed draw.")
        if link != self._trusted:
            raise Fault("A ball does not match the seal.")
        self._trusted = newest
