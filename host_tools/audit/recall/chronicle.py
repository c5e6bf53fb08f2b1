"""Turns entries into replays. It judges nothing, and needs only a game's entries and their setting.

The setting is the rules, terminals, linked halls and restarts (`SETTING`). Recall skips the rest.
"""

import copy
from collections.abc import Iterable, Iterator, Mapping

from ballserver.game.circuit import Circuit
from ballserver.game.game import Card, Game, award_title
from ballserver.hall.state import State
from ballserver.journal import entries
from ballserver.journal.entries import Entry, fleet, games, hall, linked
from ballserver.journal.entries.base import GameEntry
from ballserver.journal.entries.money import Transfer
from ballserver.journal.merkle import Tree
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.rules import plain, wild
from ballserver.rules.game import Pattern, Rules
from ballserver.rules.perm import Perm
from host_tools.audit import winners, wording
from host_tools.audit.recall import at_table, telling
from host_tools.audit.recall.replay import Entrant, Moment, MomentKind, Replay, ShownCard
from host_tools.audit.recall.replay import Story as Story

SETTING = tuple(
    kind
    for kind in entries.TYPES.values()
    if issubclass(kind, fleet.TerminalEntry | hall.RulesPublished | hall.HallStarted)
    or issubclass(kind, linked.HallPaired | linked.HallParted)
)


class Chronicle:
    """`focus` is an account whose cards are all kept, winning or not."""

    def __init__(self, perms: Mapping[str, Perm], focus: str = "") -> None:
        self._perms, self._focus = perms, focus
        self.rules: dict[str, Rules] = {}
        self.stories: dict[str, Story] = {}
        self._seated: dict[str, str] = {}
        self._circuit = Circuit()
        self._line, self._time = 0, ""

    def resume(self, state: State, time: str) -> None:
        """Begin in the middle of a journal. Games under way are told from here on."""
        self._line, self._time, self.rules = state.tree.size, time, dict(state.lineup.rules)
        self._seated = {serial: each.account for serial, each in state.fleet.terminals.items()}
        self._circuit = copy.deepcopy(state.lineup.circuit)
        for game in state.lineup.games.values():
            self._begin(copy.deepcopy(game)).entrants = {
                account: Entrant([], len(hand.cards), hand.stake_cents)
                for account, hand in game.hands.items()
                if not accounts.is_hall(account)
            }

    def see(self, line: int, entry: Entry) -> Story | None:
        """Returns the story that this entry ends, if any."""
        self._line, self._time = line, entry.time
        match entry:
            case hall.RulesPublished():
                self.rules[entry.digest] = entry.rules
            case hall.HallStarted():
                for story in self.stories.values():
                    if story.game.hands:
                        self._tell(story, "link", "The server started again")
            case fleet.TerminalEntry():
                self._see_terminal(entry)
            case Transfer():
                self._see_transfer(entry)
            case games.GameOpened():
                rules = self.rules[entry.rules]
                members = self._circuit.members() if rules.linked else {}
                game = Game(
                    entry.game, entry.session, entry.rules, rules, entry.perm, members=members
                )
                self._begin(game)
            case linked.HallPaired() | linked.HallParted():
                self._circuit.apply(entry)
            case GameEntry() if entry.game in self.stories:
                self._see_play(self.stories[entry.game], entry)
                if isinstance(entry, games.GameEnded):
                    return self._end(self.stories.pop(entry.game))
        return None

    def unfinished(self) -> Iterator[Story]:
        return map(self._end, self.stories.values())

    def _begin(self, game: Game) -> Replay:
        replay = Replay(
            game=game.id,
            title=game.rules.title,
            layout=game.rules.layout,
            words=game.rules.cards.words,
            given=tuple(wild.given_numbers(game.rules.balls)),
            line=self._line,
            started=self._time,
            ended=self._time,
            at_table=bool(game.rules.at_table),
        )
        self.stories[game.id] = Story(game, replay)
        return replay

    def _end(self, story: Story) -> Story:
        game = story.game
        self._show_bingos(story)
        if game.rules.at_table:
            at_table.show_hands(story)
        elif self._focus in game.hands:
            for card in game.cards_of(game.hands[self._focus]):
                _shown(story, card)
        story.replay.calls = game.calls
        return story

    def _see_play(self, story: Story, entry: GameEntry) -> None:
        game, replay = story.game, story.replay
        match entry:
            case games.CardsSold():
                self._see_sale(story, entry)
            case games.CardsReturned():
                replay.entrants[entry.account].cards = 0
            case linked.HostOffered():
                game.away = game.away or self._circuit.away(entry.word)
            case games.GameClosed():
                replay.started = entry.time
            case games.StageSettled():
                self._show_bingos(story, entry.wins)
            case games.TableSettled():
                self._show_table(story, entry)
            case games.GameVoided():
                replay.status = "void"
            case games.GameEnded() if not game.void:
                replay.status = "played"
        game.apply(entry, Tree())
        replay.ended = entry.time
        of_table = at_table.follow(story, entry) if game.rules.at_table else ()
        for kind, what, concerned in (*telling.of_game(replay, game, entry), *of_table):
            self._tell(story, kind, what, concerned)

    def _see_sale(self, story: Story, sale: games.CardsSold) -> None:
        game, replay = story.game, story.replay
        if not replay.entrants:
            replay.started = sale.time
        game.sell(sale, self._perms[game.perm] if game.perm else None, 0)
        entrant = replay.entrants.setdefault(sale.account, Entrant())
        entrant.cards += len(sale.cards)
        entrant.stake_cents += sale.price_cents * len(sale.cards)
        if sale.terminal and sale.terminal not in entrant.terminals:
            entrant.terminals.append(sale.terminal)

    def _see_transfer(self, transfer: Transfer) -> None:
        story, pot = self._story_of(transfer.source), accounts.kind_of(transfer.source) == "pot"
        if story and transfer.reason == "carry":
            carried = f"{dollars(transfer.cents)} carried in {wording.party(transfer.target)}"
            self._tell(story, "money", carried)
        if pot and (winning := self._story_of(transfer.target)):
            brought = f"{dollars(transfer.cents)} came from {wording.party(transfer.source)}"
            self._tell(winning, "money", brought)
        if story and (account := _payee(transfer.target)) in story.replay.entrants:
            entrant = story.replay.entrants[account]
            if transfer.reason == "prize":
                entrant.prize_cents += transfer.cents
            else:
                entrant.stake_cents -= transfer.cents
            paid = f"{dollars(transfer.cents)} paid to {wording.party(transfer.target)}"
            self._tell(story, "money", f"{paid} ({transfer.reason})", (account,))

    def _story_of(self, account: str) -> Story | None:
        kind, _, game_id = account.partition(":")
        return self.stories.get(game_id) if kind == "game" else None

    def _see_terminal(self, entry: fleet.TerminalEntry) -> None:
        if isinstance(entry, fleet.SeatTaken):
            self._seated[entry.terminal] = entry.account
        account = self._seated.get(entry.terminal, "")
        if isinstance(entry, fleet.SeatLeft | fleet.TerminalRevoked | fleet.TerminalEnrolled):
            self._seated.pop(entry.terminal, None)
        for story in self.stories.values():
            if account in story.game.hands and (what := telling.of_terminal(entry)):
                self._tell(story, "link", what, (account,))
                terminals = story.replay.entrants[account].terminals
                terminals += [entry.terminal] * (entry.terminal not in terminals)

    def _show_bingos(self, story: Story, wins: Iterable[games.Win] = ()) -> None:
        game, paid = story.game, {win.card: win for win in wins}
        if not (game.stage and game.closed):
            return
        made = winners.contenders(game, game.stage) if game.stage.wins == "first" else {}
        for number in sorted(made.keys() | paid.keys()):
            card = _shown(story, game.cards[number])
            if number in paid:
                card.notes.append(f"Won “{paid[number].title}” on call {game.call}")
            else:
                name = wording.pattern(game.stage)
                card.notes.append(f"Had {name} on call {min(made[number])}, and was not paid")
            card.squares |= _made(game, number, game.stage.pattern, game.call)

    def _show_table(self, story: Story, entry: games.TableSettled) -> None:
        game = story.game
        rows = {award_title(row.pattern.name, row.within): row for row in game.rules.paytable}
        for win in entry.wins:
            card = _shown(story, game.cards[win.card])
            card.notes.append(f"Won “{win.title}”")
            story.table_wins[win.title] += 1
            if row := rows.get(win.title):
                card.squares |= _made(game, win.card, row.pattern, row.within)
        if entry.account == self._focus:
            for each in game.cards_of(game.hands[entry.account]):
                _shown(story, each)

    def _tell(
        self, story: Story, kind: MomentKind, what: str, concerned: tuple[str, ...] = ()
    ) -> None:
        game, words = story.game, wording.sentence(what)
        balls = game.felt.calls if game.felt else len(game.calls)
        story.replay.moments.append(Moment(self._line, self._time, kind, words, balls, concerned))


def _shown(story: Story, card: Card) -> ShownCard:
    shown = ShownCard(card.number, card.account, list(card.face), card.spot)
    return story.replay.cards.setdefault(card.number, shown)


def _made(game: Game, card: int, pattern: Pattern, within: int) -> int:
    covered = plain.covered(game.cards[card].face, game.rules.layout, game.marks, within)
    squares = 0
    for shape in pattern.shapes:
        squares |= shape if shape & covered == shape else 0
    return squares


def _payee(account: str) -> str:
    """Whose money an account holds."""
    whose = account.partition(":")[2]
    return {"held": whose, "credit": whose.rpartition(":")[0]}.get(
        accounts.kind_of(account), account
    )
