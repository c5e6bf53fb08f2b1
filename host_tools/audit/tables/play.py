"""What the audit has seen at one table. Cards can be judged only once the decks are revealed."""

from msgspec import Struct

from host_tools.audit.tables.bino import Scores


class Turned(Struct):
    line: int
    cards: tuple[int, ...]
    covered: tuple[int, ...]
    folded: tuple[str, ...]


class Play(Struct):
    decks: dict[int, bytes] = {}
    """Those revealed, by their numbers. Of BINO's, only the latest."""
    line: int = 0
    """Of the deal, or of BINO's cut."""
    since: str = ""
    """When the wait for a bet, a claim or a slap began."""
    seats: tuple[str, ...] = ()
    called_deck: int = 0
    turned: list[Turned] = []
    bets_cents: dict[str, int] = {}
    round_cents: dict[str, int] = {}
    """From each player who has acted since the last card."""
    folded: list[str] = []
    claimed: str = ""
    misdealt: bool = False
    """The hall has said that no deck could be played."""
    carried: dict[str, dict[str, int]] = {}
    """Once settled, what each player has left in each of the table's pots."""
    cut: tuple[int, ...] = ()
    scores: Scores | None = None

    @property
    def calls(self) -> list[tuple[int, ...]]:
        return [each.cards for each in self.turned]

    @property
    def live(self) -> list[str]:
        return [seat for seat in self.seats if seat not in self.folded]
