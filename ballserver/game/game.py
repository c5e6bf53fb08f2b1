"""One game's state. It changes only by applying an entry, which is trusted to be in order."""

from datetime import datetime

from msgspec import Struct

from ballserver.game.circuit import NUMBERS_PER_HALL, Away, Member, place_of
from ballserver.game.draw import Draw as Draw
from ballserver.game.felt import Felt
from ballserver.game.hand import Card as Card
from ballserver.game.hand import Hand as Hand
from ballserver.game.sheet import Sheet
from ballserver.journal.checkpoint import Note
from ballserver.journal.entries import Entry, draws, games, linked, tables
from ballserver.journal.entries.base import GameEntry
from ballserver.journal.entries.draws import Decides, DrawEntry
from ballserver.journal.merkle import Tree
from ballserver.ledger import accounts
from ballserver.rules import cards, prizes, wild
from ballserver.rules.cards import Face
from ballserver.rules.game import Rules, Spot, Stage
from ballserver.rules.perm import Perm


class Game(Struct):
    id: str
    session: str
    digest: str
    rules: Rules
    perm: str
    hands: dict[str, Hand] = {}
    cards: dict[int, Card] = {}
    last_card: int = 0
    sales_cents: int = 0
    draws: dict[str, Draw] = {}
    """Committed and not yet revealed."""
    spent: list[Draw] = []
    """Revealed draws whose balls were called. Of BINO's decks, only the latest."""
    closed: bool = False
    calls: list[wild.Call] = []
    corrections: int = 0
    righted: list[int] = []
    """Numbers that corrections have marked since the last ball."""
    daubs_closed_at: int = 0
    claims: dict[int, str] = {}
    """Cards claimed for the open stage, and by whom."""
    slept: dict[int, int] = {}
    """Cards that slept the open stage, and the last call at which they did."""
    settled: list[games.StageSettled] = []
    settled_balls: int = 0
    """Balls that a paid prize rests on, and that can no longer be corrected."""
    top_won: bool = False
    void: str = ""
    """Why, if the game is void."""
    members: dict[str, Member] = {}
    """At the host of a linked game. Each member that has cards in it is one hand."""
    away: Away | None = None
    """At a member, which has only its own players' cards."""
    felt: Felt | None = None
    """At a table, once the hand is dealt."""
    sheet: Sheet | None = None
    """In BINO, once the deck is cut."""
    kept_for: tuple[str, ...] = ()
    """The players of the hand that carried money to this one."""
    kept_until: datetime | None = None

    @property
    def halls(self) -> int:
        return self.away.offer.halls if self.away else 1 + len(self.members)

    @property
    def players(self) -> int:
        """In all its halls, as far as this one knows."""
        if self.away and self.away.seal:
            return self.away.seal.players
        if not self.members:
            return len(self.hands)
        own = len(self.hands) - sum(accounts.hall(name) in self.hands for name in self.members)
        return own + sum(member.players for member in self.members.values())

    @property
    def pot_cents(self) -> int:
        """The sales of all its halls, as far as this one knows."""
        seal = self.away and self.away.seal
        return seal.cards * self.rules.sales.prices_cents[0] if seal else self.sales_cents

    def may_sell(self, face: Face) -> bool:
        place = self.away.offer.place if self.away else 0
        return self.halls == 1 or place_of(face, self.halls) == place

    @property
    def on_floor(self) -> bool:
        return self.rules.sales.schedule == "programme"

    @property
    def standing(self) -> bool:
        return self.rules.sales.schedule == "standing"

    @property
    def offer(self) -> str:
        """What an order names. An on-demand order is for whichever such game comes next."""
        interchangeable = self.rules.sales.schedule == "on-demand" and not self.rules.balls.before
        return self.digest[:16] if interchangeable else self.id

    @property
    def selling(self) -> bool:
        ready = len(self.calls) >= self.rules.balls.before
        return ready and not (self.closed or self.void or self.top_won)

    @property
    def call(self) -> int:
        """How many calls have been made."""
        return self.calls[-1].count if self.calls else len(wild.given_numbers(self.rules.balls))

    @property
    def balls(self) -> list[int]:
        return self.felt.shown if self.felt else [call.ball for call in self.calls]

    @property
    def turn(self) -> int:
        """It rises whenever the moves on offer at a table lapse."""
        return self.felt.turn if self.felt else self.sheet.deck if self.sheet else 0

    @property
    def decks(self) -> dict[int, bytes]:
        """The revealed ones that were dealt from, by their numbers."""
        return {draw.card: draw.order for draw in self.spent if draw.order}

    @property
    def marks(self) -> dict[int, int]:
        return wild.marks_of(self.rules.balls, self.calls)

    @property
    def heard(self) -> dict[int, int]:
        """`marks`, but by the call at which players learnt of each: a correction comes late."""
        return {n: self.call if n in self.righted else call for n, call in self.marks.items()}

    @property
    def undrawn(self) -> bytes:
        gone = {*self.balls, *wild.given_numbers(self.rules.balls)}
        return bytes(n for n in range(1, self.rules.layout.balls + 1) if n not in gone)

    @property
    def stage(self) -> Stage | None:
        """The stage being played for."""
        stages = self.rules.stages
        return stages[len(self.settled)] if len(self.settled) < len(stages) else None

    @property
    def barred(self) -> set[int]:
        """Cards that have already won the open stage's pattern."""
        return {
            win.card
            for earlier, settled in zip(self.rules.stages, self.settled, strict=False)
            if self.stage and earlier.pattern.shapes == self.stage.pattern.shapes
            for win in settled.wins
        }

    @property
    def release(self) -> int:
        """The last release that the calls have reached, or 0."""
        return max((count for count in self.rules.balls.releases if count <= self.call), default=0)

    @property
    def sealed_ball_draws(self) -> list[Draw]:
        draws = (*self.spent, *self.draws.values())
        return [draw for draw in draws if draw.chain and draw.decides in ("before", "balls")]

    def draw_of(self, decides: Decides) -> Draw | None:
        return next((draw for draw in self.draws.values() if draw.decides == decides), None)

    def deck(self, number: int) -> Draw:
        return {draw.card: draw for draw in (*self.spent, *self.draws.values())}[number]

    def moves(self, account: str) -> dict[tables.MoveName, int]:
        """What the player may do at the table now, and the cents that each costs."""
        if self.void:
            return {}
        if self.sheet:
            return self.sheet.moves(account, deck_open=bool(self.draws))
        return self.felt.moves(account) if self.felt and self.draws else {}

    def reserved_cents(self, account: str) -> int:
        """What the player's seat at a table may yet cost."""
        felt = self.felt
        if not self.rules.table or (felt and (felt.settled or felt.seat(account).folded)):
            return 0
        return self.rules.most_cents - self.hands[account].stake_cents

    def cards_of(self, hand: Hand) -> list[Card]:
        return [self.cards[number] for number in hand.cards]

    def spot(self, name: str) -> Spot | None:
        return next((spot for spot in self.rules.spots if spot.name == name), None)

    def leaving(self, entry: Entry) -> list[Hand]:
        """The hands for which this entry of the game's is the last word."""
        match entry:
            case games.CardsReturned() | tables.MoveMade(move="leave"):
                return [self.hands[entry.account]]
            case games.TableSettled() if self.standing:
                return [self.hands[entry.account]]
            case games.GameVoided() | games.GameEnded() if not self.void:
                return [hand for hand in self.hands.values() if not accounts.is_hall(hand.account)]
        return []

    def sell(self, sale: games.CardsSold, perm: Perm | None, balance_cents: int) -> None:
        hand = self.hands.setdefault(sale.account, Hand(sale.account, sale.time, balance_cents))
        for number in sale.cards:
            face = perm.faces[number] if perm else self._chosen_face(sale)
            self.cards[number] = Card(number, sale.account, sale.price_cents, face, sale.spot)
        hand.cards += sale.cards
        if sale.by:
            hand.sellers += (sale.by,)
        self._stake(sale.account, sale.price_cents * len(sale.cards))
        self.last_card = max(self.last_card, *sale.cards)

    def apply(self, entry: GameEntry, tree: Tree) -> None:
        match entry:
            case DrawEntry():
                self._apply_draw(entry, tree)
            case tables.TableEntry():
                self._apply_at_table(entry)
            case games.BallCalled():
                draw = self.draws[entry.draw]
                draw.called, draw.link = draw.called + 1, entry.link
                self.calls.append(wild.next_call(self.rules.balls, self.calls, entry.ball))
            case games.BallKeyed():
                self.calls.append(wild.next_call(self.rules.balls, self.calls, entry.ball))
                self.righted = []
            case games.BallCorrected():
                balls, marked = self.balls, self.marks
                balls[entry.position - 1 : entry.position] = [entry.ball] if entry.ball else []
                self.calls = wild.calls_of(self.rules.balls, balls)
                self.righted += [number for number in self.marks if number not in marked]
                self.claims, self.slept = {}, {}
                self.corrections += 1
            case games.CardsReturned():
                self.sales_cents -= self._remove(entry.account).stake_cents
            case games.CardDealt():
                self.cards[entry.card].face = bytes.fromhex(entry.face)
            case games.GameClosed():
                self.closed = True
                for member in self.members.values():
                    member.players = 0
                if self.away:
                    self.away.size, self.away.root = tree.size, tree.root()
            case games.DaubMade():
                self.hands[entry.account].daubed_at = entry.call
            case games.DaubsClosed():
                self.daubs_closed_at = entry.call
            case games.ClaimMade():
                self.claims |= dict.fromkeys(entry.cards, entry.by)
                self.hands[entry.account].daubed_at = entry.call
            case games.ClaimRefused():
                self.hands[entry.account].refused_at = entry.call
            case games.ClaimsClosed():
                self.slept |= {card: entry.call for each in entry.slept for card in each.cards}
            case games.StageSettled():
                self._award(entry.wins)
                self.settled.append(entry)
                self.claims, self.slept, self.settled_balls = {}, {}, len(self.calls)
            case games.TableSettled():
                self._settle_table(entry)
            case games.GameVoided():
                self.void = entry.reason
            case linked.MemberAsked():
                self.members[entry.word.member].players = entry.word.players
            case linked.MemberEntered():
                self._enter(entry)
            case _ if self.away:
                self._hear(self.away, entry)

    def _enter(self, entry: linked.MemberEntered) -> None:
        word, size = entry.word, self.rules.layout.face_bytes
        member, account = self.members[word.member], accounts.hall(word.member)
        faces, price_cents = bytes.fromhex(word.faces), self.rules.sales.prices_cents[0]
        member.players = word.players
        member.root = Note.parse(word.checkpoint.encode()).checkpoint.root.hex()
        numbers = [member.place * NUMBERS_PER_HALL + card for card in word.cards]
        for at, number in enumerate(numbers):
            self.cards[number] = Card(
                number, account, price_cents, faces[at * size : (at + 1) * size]
            )
        if numbers:
            self.hands[account] = Hand(account, entry.time, 0, numbers, price_cents * len(numbers))
            self.sales_cents += price_cents * len(numbers)

    def _hear(self, away: Away, entry: GameEntry) -> None:
        match entry:
            case linked.HostSealed():
                away.seal, draw = entry.word, sealed_away(self, entry.word)
                self.draws[draw.id] = draw
            case linked.HostJudged():
                away.verdicts.append(entry.word)
            case linked.HostEnded():
                away.ending, self.spent, self.draws = entry.word, [*self.draws.values()], {}

    def _apply_draw(self, entry: DrawEntry, tree: Tree) -> None:
        if isinstance(entry, draws.DrawCommitted):
            of_balls = entry.decides in ("before", "balls")
            self.draws[entry.draw] = Draw(
                entry.draw,
                entry.decides,
                entry.card,
                entry.commitment,
                entry.witness_key,
                self.undrawn if of_balls else bytes(range(1, entry.size + 1)),
                first_ball=len(self.calls),
            )
            return
        draw = self.draws[entry.draw]
        draw.apply(entry, tree)
        if isinstance(entry, draws.DrawRevealed | draws.DrawAbandoned):
            del self.draws[draw.id]
            if draw.called:
                self.spent = [draw] if self.sheet else [*self.spent, draw]

    def _apply_at_table(self, entry: tables.TableEntry) -> None:
        rules = self.rules
        if isinstance(entry, tables.DeckCut) and rules.bino:
            rounds: dict[str, list[int]] = {account: [] for account in self.hands}
            least = rules.sales.least_players
            self.sheet = Sheet(rules.bino, least, rounds, entry.dealer, entry.cards)
        elif isinstance(entry, tables.HandDealt) and rules.table:
            self.felt = Felt.dealt(rules.table, entry)
        elif play := self.felt or self.sheet:
            play.apply(entry)
        match entry:
            case tables.MoveMade(move="leave"):
                self._remove(entry.account)
            case tables.MoveMade():
                self._stake(entry.account, entry.cents)
            case tables.PotSettled():
                for penalty in entry.penalties:
                    self._stake(penalty.account, penalty.cents)
                self._award(entry.wins)
        if play := self.felt or self.sheet:
            used = play.used
            for draw in self.draws.values():
                draw.called = used.get(draw.card, 0)

    def _stake(self, account: str, cents: int) -> None:
        self.hands[account].stake_cents += cents
        self.sales_cents += cents

    def _chosen_face(self, sale: games.CardsSold) -> Face:
        if sale.picks:
            return cards.picked_face(self.rules.layout, sale.picks)
        spot = self.spot(sale.spot)
        terms = spot and prizes.spot_terms(spot, self.balls)
        return bytes(terms[0]) if terms else b""

    def _award(self, wins: tuple[games.Win, ...]) -> None:
        for win in wins:
            self.hands[win.account].wins.append(win)

    def _settle_table(self, entry: games.TableSettled) -> None:
        self._award(entry.wins)
        self.hands[entry.account].table_settled = True
        if self.standing:  # It may stand for days, so it keeps no card that has been paid.
            top = {
                award_title(row.pattern.name, row.within) for row in self.rules.paytable if row.top
            }
            self.top_won |= any(win.title in top for win in entry.wins)
            self._remove(entry.account)

    def _remove(self, account: str) -> Hand:
        hand = self.hands.pop(account)
        for number in hand.cards:
            del self.cards[number]
        return hand


def sealed_away(game: Game, seal: linked.Seal) -> Draw:
    """The host's draw, as a member follows it."""
    draw = Draw(f"{game.id}-balls", "balls", 0, seal.commitment, "", game.undrawn)
    draw.book, draw.book_size, draw.witness = bytes.fromhex(seal.book), seal.book_size, seal.witness
    draw.chain = draw.link = seal.chain
    return draw


def award_title(pattern: str, within: int) -> str:
    return f"{pattern} in {within}"
