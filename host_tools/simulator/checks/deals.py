"""Who holds which playing card, worked out from the decks' secrets, and who is shown it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from host_tools.simulator.checks.draws import Draws
from host_tools.simulator.checks.money import Fields
from host_tools.simulator.world import World

_BINO_HAND = 5
_JUDGED = {"type", "game", "phase", "note", "ms", "moves", "turn", "players", "seats", "bino"}
_JUDGED |= {"stake_cents", "pot_cents", "jackpot_cents", "covered", "face_down"}
_JUDGED |= {"hand", "hand_draw", "hand_at", "shown", "shown_draw", "shown_at"}


@dataclass
class Deal:
    """The latest at one table."""

    deck: str = ""
    """The draw that is called, or that BINO's hands come from."""
    hands: dict[str, bytes] = field(default_factory=dict)
    face_up: bool = False
    stock: list[int] = field(default_factory=list)
    """The cards of that deck that are in no hand and not yet turned."""
    shown: bytes = b""
    replaced: int = 0
    turn: int = 0
    moved: set[tuple[str, int, str]] = field(default_factory=set)
    points: Counter[str] = field(default_factory=Counter)


class Deals:
    def __init__(self, world: World, draws: Draws) -> None:
        self._world, self._draws = world, draws
        self.latest: defaultdict[str, Deal] = defaultdict(Deal)

    def read(self, entry: Fields, rules: Fields) -> None:
        deal = self.latest[entry["game"]]
        match entry["type"]:
            case "hand.dealt":
                self._deal(deal, entry, rules)
            case "card.turned":
                self._check_in_play(deal)
                self._turn(deal, entry["cards"], rules["table"])
            case "move.made":
                self._move(deal, entry, in_bino="bino" in rules)
            case "hand.scored":
                deal.points.update(dict(zip(deal.hands, entry["points"], strict=True)))
                bonus = rules["bino"].get("bonus", 10)
                deal.points.update(dict.fromkeys(entry["round_winners"], bonus))

    def check_table(self, shown: Fields, account: str, whom: str) -> None:
        """`account` is that of the player whom the disk has at the terminal."""
        deal = self.latest[shown["game"]]
        if strange := sorted(shown.keys() - _JUDGED):
            self._leak(f"{whom} was sent {strange} of a table, which this check can't judge.")
        self.check_cards(shown["game"], shown["hand"], shown["shown"], account, whom)
        others = [hand for holder, hand in deal.hands.items() if holder != account]
        over = deal.deck in self._draws.revealed
        for name, text, covered, *_ in shown["seats"]:
            cards = bytes.fromhex(text)
            if any(cards) and not (deal.face_up or over):
                self._leak(f"{whom} was shown {[*cards]}, which {name} holds face down.")
            elif any(cards) and cards not in others:
                self._world.fail("balls", f"{whom} was shown {[*cards]}, which nobody was dealt.")
            elif not any(cards) and covered & (covered + 1):
                self._leak(f"{whom} was told which of the face-down cards of {name} are covered.")
        for working in filter(None, map(shown.get("bino", {}).get, ("working", "best"))):
            own = sorted(bytes.fromhex(working["cards"])) == sorted(deal.hands.get(account, b""))
            if not (own and over):
                self._leak(f"{whom} was shown the working {working}, early or of another's hand.")

    def check_cards(self, game: str, hand: str, shown: str, account: str, whom: str) -> None:
        deal = self.latest[game]
        for what, text, due in (
            ("its hand", hand, deal.hands.get(account, b"")),
            ("the table's cards", shown, deal.shown),
        ):
            if (cards := bytes.fromhex(text)) != due:
                told = f"{whom} was shown {[*cards]} as {what} in {game}, where {[*due]} is due."
                self._world.fail("secrecy" if {*cards} - {*due} else "balls", told)

    def check_deck(self, message: Fields, whom: str) -> None:
        if message["draw"] not in self._draws.revealed:
            self._leak(f"{whom} was sent the whole of {message['draw']} before its hand ended.")

    def _deal(self, deal: Deal, entry: Fields, rules: Fields) -> None:
        """One card at a time, from the dealer's left (docs/tables.md)."""
        table, seats, number = rules.get("table"), entry["seats"], entry["deck"]
        settings = table or {"hand": _BINO_HAND}
        own_decks = bool(table) and not settings.get("pile")
        size = settings.get("players_a_deck") or len(seats)
        deal.deck, deal.hands = f"{entry['game']}-deck{number}", {}
        deal.face_up, deal.turn = settings.get("face_up", False), 0 if table else number
        for group, first in enumerate(range(0, len(seats), size)):
            players = seats[first : first + size]
            order = self._draws.decks[f"{entry['game']}-deck{2 + group if own_decks else number}"]
            step = len(players) + settings.get("pile_each_round", 0)
            for at, account in enumerate(players):
                deal.hands[account] = bytes(order[at::step][: settings.get("hand", 5)])
        held = b"" if own_decks else b"".join(deal.hands.values())
        deal.stock = [card for card in self._draws.decks[deal.deck] if card not in held]

    def _turn(self, deal: Deal, cards: list[int], table: Fields) -> None:
        """A call is the next of the stock. What replaces a repeat comes from under the pile."""
        calls = len(deal.shown) - deal.replaced
        due = [deal.stock.pop(0)]
        due += [deal.stock.pop(table["pile"] - calls - 1) for _ in cards[1:]]
        if cards != due:
            self._world.fail("balls", f"{deal.deck} turned {cards}, and had sealed {due}.")
        deal.shown += bytes(cards)
        deal.replaced += len(cards) - 1
        deal.turn += 1

    def _move(self, deal: Deal, entry: Fields, in_bino: bool) -> None:
        account, turn, move = made = entry["account"], entry["turn"], entry["move"]
        if turn != deal.turn or made in deal.moved:
            late = f"{account} made its {move} of turn {turn} again, or at turn {deal.turn}."
            self._world.fail("exactly-once", late)
        if move not in ("next", "leave"):
            self._check_in_play(deal)
        deal.moved.add(made)
        deal.turn += not in_bino

    def _check_in_play(self, deal: Deal) -> None:
        if deal.deck in self._draws.revealed:
            self._leak(f"Play went on after {deal.deck} was revealed.")

    def _leak(self, problem: str) -> None:
        self._world.fail("secrecy", problem)
