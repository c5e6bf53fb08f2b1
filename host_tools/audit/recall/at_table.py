"""A table, retold move by move. A face-down card is known only from its deck's reveal."""

from collections.abc import Iterator

from ballserver.game.felt import Felt
from ballserver.game.game import Game
from ballserver.journal.entries import draws, tables
from ballserver.journal.entries.base import GameEntry
from ballserver.ledger.money import dollars
from ballserver.rules.table import bino as working
from ballserver.rules.table.deck import name, names
from host_tools.audit.recall.replay import ShownHand, Story, Told
from host_tools.audit.tables import bino, hand
from host_tools.audit.wording import awards, counted, listed, parties, party

_MOVES = {
    "check": "checked",
    "bet": "bet",
    "call": "called with",
    "raise": "raised with",
    "fold": "folded",
    "bingo": "claimed a bingo",
    "slap": "slapped",
    "leave": "left the game",
}


def follow(story: Story, entry: GameEntry) -> Iterator[Told]:
    """The story's game is as the entry has left it. Moves concern everyone at the table."""
    game, replay = story.game, story.replay
    match entry:
        case tables.DeckCut() if entry.cards:
            yield "game", f"The cut was {names(entry.cards)}, so {party(entry.dealer)} deals", ()
        case tables.HandDealt():
            yield "game", f"{_deal(game)} by {party(entry.seats[-1])} to {parties(entry.seats)}", ()
        case tables.CardTurned() if game.felt:
            yield "turned", _call(game.felt, entry), ()
            replay.turned.append([*map(name, entry.cards)])
        case tables.MoveMade() if entry.move != "next":
            replay.entrants[entry.account].stake_cents += entry.cents
            cost = f" {dollars(entry.cents)}" * bool(entry.cents)
            late = ""
            if not entry.order:
                late = (
                    "was at no terminal, and so "
                    if entry.move == "leave"
                    else "ran out of time and "
                )
                story.timed_out.append(entry)
            yield "move", f"{party(entry.account)} {late}{_MOVES[entry.move]}{cost}", ()
        case draws.DrawRevealed() if entry.balls:
            story.decks[entry.draw] = entry.balls
            if game.felt and not game.draws:
                yield "game", "The decks were revealed", ()
        case tables.PotSettled():
            for penalty in entry.penalties:
                replay.entrants[penalty.account].stake_cents += penalty.cents
                paid = f"paid {dollars(penalty.cents)} for the cards that it still held"
                yield "money", f"{party(penalty.account)} {paid}", (penalty.account,)
            yield "prize", _result(entry), ()
        case tables.HandScored():
            yield from _scores(story, entry)


def _deal(game: Game) -> str:
    if game.sheet:
        return "Round {}, hand {} was dealt".format(*game.sheet.round_and_hand)
    return "Dealt again, after four of a rank," if game.felt and game.felt.deck > 1 else "Dealt"


def _call(felt: Felt, entry: tables.CardTurned) -> str:
    *repeats, card = entry.cards
    seats = zip(felt.seats, entry.covered, strict=True)
    covered = [f"{count} of {party(seat.account)}'s" for seat, count in seats if count]
    after = f" in place of {names(repeats)}" * bool(repeats)
    covering = f", covering {listed(covered)}" * bool(covered)
    return f"Call {felt.calls}: {name(card)}{after}{covering}"


def _result(settled: tables.PotSettled) -> str:
    paid = awards(settled.wins, at_table=True)
    return f"The pot paid {paid}" if settled.wins else "Nobody won the pot, so it carried"


def _scores(story: Story, entry: tables.HandScored) -> Iterator[Told]:
    if not (sheet := story.game.sheet):
        return
    hands = bino.hands(sheet.seats, story.decks.popitem()[1])
    for (account, cards), points in zip(hands.items(), entry.points, strict=True):
        what = f"held {names(cards)} and did not slap in time"
        if account in sheet.slaps:
            what = _working([cards[place] for place in sheet.slaps[account]])
        double = ", doubled" * (account == entry.doubled)
        best = f"The best possible was {working.best(cards).score}"
        yield "prize", f"{party(account)} {what}: {counted(points, 'point')}{double}. {best}", ()
    if entry.round_winners:
        bonus = f", for {sheet.rules.bonus} more" * bool(sheet.rules.bonus)
        yield "prize", f"The round went to {parties(entry.round_winners)}{bonus}", ()


def _working(laid: list[int]) -> str:
    way = working.work(laid)
    sum_ = f"{way.decimal} against {way.bits}, which is {way.binary}"
    return (
        f"laid {name(laid[0])} with {names(laid[1:])} ({sum_ if way.in_order else 'out of order'})"
    )


def show_hands(story: Story) -> None:
    """At the story's end. Without all of its decks, a hand stays face down."""
    game, replay, felt = story.game, story.replay, story.game.felt
    numbered = {d.card: story.decks[d.id] for d in game.spent if d.id in story.decks}
    if sheet := game.sheet:
        replay.rounds = sheet.rounds
        if sheet.deck in numbered:  # It was voided unscored. Other hands are in the timeline.
            for account, cards in bino.hands(sheet.seats, numbered[sheet.deck]).items():
                replay.hands.append(ShownHand(account, [*map(name, cards)], [0] * len(cards), []))
    if not felt or not numbered.keys() >= {deck for deck, used in felt.used.items() if used}:
        return
    numbered.setdefault(felt.deck, ())  # With no call made, its reveal lists no card.
    deal = hand.deal(felt.table, [seat.account for seat in felt.seats], numbered, felt.deck)
    calls = deal.calls[: felt.calls]
    replay.turned = [[*map(name, call)] for call in calls]  # A resumed audit missed the first.
    if felt.settled and not felt.bingos and len(felt.live) > 1:
        live = {seat.account: deal.hands[seat.account] for seat in felt.live}
        story.totals = hand.totals(felt.table, live, calls)
    for seat in felt.seats:
        cards = deal.hands[seat.account]
        left = [hand.held(felt.table, cards, calls[:count]) for count in range(len(calls) + 1)]
        covered_on = [next((n for n, held in enumerate(left) if c not in held), 0) for c in cards]
        wins = game.hands[seat.account].wins
        notes = [f"{title.lower()} total {own}" for title, own, _ in _totals(story, seat.account)]
        notes += [f"won {dollars(win.cents)} for “{win.title}”" for win in wins]
        notes = ["dealer"] * (seat is felt.seats[-1]) + ["folded"] * seat.folded + notes
        replay.hands.append(ShownHand(seat.account, [*map(name, cards)], covered_on, notes))


def _totals(story: Story, account: str) -> Iterator[tuple[str, int, int]]:
    """Each part of the pot, the account's total for it, and the total that won."""
    for title, totals in story.totals.items():
        if account in totals:
            yield title, totals[account], hand.BEST[title](totals.values())


def answer(story: Story, account: str) -> Iterator[str]:
    """What the account's cards were, and what came of them."""
    game, felt, entrant = story.game, story.game.felt, story.replay.entrants[account]
    if not entrant.cards:
        yield f"{party(account)} left the table before the deal, and its stake went back."
    elif game.rules.bino:
        rounds = story.replay.rounds
        yield f"{party(account)} scored {counted(sum(rounds.get(account, ())), 'point')}."
        if game.sheet and game.sheet.leaders and any(rounds.values()):
            top = sum(rounds[game.sheet.leaders[0]])
            yield f"The highest total was {top}, for {parties(game.sheet.leaders)}."
    else:
        paid = dollars(entrant.prize_cents) if entrant.prize_cents else "nothing"
        yield f"{party(account)} put in {dollars(game.hands[account].stake_cents)} and won {paid}."
    for shown in (each for each in story.replay.hands if each.account == account):
        held = [card for card, call in zip(shown.cards, shown.covered_on, strict=True) if not call]
        fate = f"{' '.join(held)} had not been called" if held else "Every card was called"
        yield f"It was dealt {' '.join(shown.cards)}.{f' {fate}.' if felt else ''}"
    for title, own, best in _totals(story, account):
        yield f"Its total for “{title}” was {own}, {'which' if own == best else f'and {best}'} won."
    if felt and account in game.hands and felt.seat(account).folded:
        late = any((each.account, each.move) == (account, "fold") for each in story.timed_out)
        yield "It had no move on record in time, so it was folded." if late else "It folded."
    if felt and felt.settled:
        yield f"{_result(felt.settled)}."
    elif felt and not story.replay.hands:
        yield "Its cards are still face down."
