"""The answer to "I had bingo and it didn't pay": what the cards had, and what came of it."""

from collections.abc import Iterator

from ballserver.game.game import Game
from ballserver.hall import payouts
from ballserver.ledger.money import dollars
from ballserver.rules import plain
from ballserver.rules.game import Stage
from host_tools.audit import winners, wording
from host_tools.audit.recall import at_table
from host_tools.audit.recall.chronicle import Story
from host_tools.audit.wording import awards, counted, party


def answer(story: Story, account: str) -> list[str]:
    game, entrant = story.game, story.replay.entrants.get(account)
    if entrant is None:
        return [wording.sentence(f"{party(account)} bought no cards in game {game.id}.")]
    said = [*(at_table.answer if game.rules.at_table else _of_cards)(story, account)]
    if any(win.held for hand in game.hands.values() for win in hand.wins if win.account == account):
        said.append("The prize had to be reported for tax, so it was held for the cashier to pay.")
    if game.void:
        said.append(f"The game was voided ({game.void}), and stakes went back.")
    moments = story.replay.moments
    if drops := sum(each.kind == "link" and account in each.accounts for each in moments):
        said.append(f"The timeline has {counted(drops, 'event')} at its terminal, marked with !.")
    return [wording.sentence(each) for each in said]


def _of_cards(story: Story, account: str) -> Iterator[str]:
    game, entrant = story.game, story.replay.entrants[account]
    paid = dollars(entrant.prize_cents) if entrant.prize_cents else "no prize"
    yield f"{party(account)} played {counted(entrant.cards, 'card')} and was paid {paid}."
    if account in game.hands and game.closed:
        yield from _of_stages(story, account)
        hand = game.hands[account]
        if hand.table_settled and payouts.slept_table(game, hand):
            lost = awards(payouts.table_wins(game, hand))
            yield f"It never daubed. Had it, the table would have paid {lost}."


def _of_stages(story: Story, account: str) -> Iterator[str]:
    game = story.game
    for place, stage in enumerate(game.rules.stages[: len(game.settled) + 1]):
        settled = game.settled[place] if place < len(game.settled) else None
        call, wins = (settled.call, settled.wins) if settled else (game.call, ())
        name = wording.pattern(stage)
        went = f"{name} went to {winners.named(game, (win.card for win in wins))} on call {call}"
        went = went if wins else f"{name} had not been won by call {call}"
        made = winners.completed(game, stage, game.hands[account].cards)
        made = {card: calls for card, calls in made.items() if min(calls) <= call}
        if own := [win for win in wins if win.account == account]:
            shared = f", shared between {len(wins)} cards" * (len(wins) > 1)
            yield f"It won {name} on call {call}{shared}: {awards(own)}."
        elif stage.wins != "first":
            yield f"A card that makes the pattern is out, and {went}."
        elif made:
            first = min(map(min, made.values()))
            yield f"It did have {name}: {wording.cards(made)}, on call {first}."
            yield from _presses(story, account, first, call)
            if game.rules.claims.last_number and first < call:
                yield "In this game a bingo is lost once the next ball is called."
            yield f"Then {went}." if wins else f"The prize for {name} has not been paid."
        elif game.calls:
            yield f"It did not have bingo: {went}. {_nearest(story, account, stage, call)}"


def _presses(story: Story, account: str, first: int, last: int) -> list[str]:
    counts = [len(story.replay.given), *(call.count for call in story.game.calls)]
    return [
        f"{moment.what} (line {moment.line})."
        for moment in story.replay.moments
        if moment.kind == "claim"
        and account in moment.accounts
        and first <= counts[min(moment.balls, len(counts) - 1)] <= last
    ] or ["No claim for it is on record."]


def _nearest(story: Story, account: str, stage: Stage, call: int) -> str:
    game = story.game
    missing, card = min(
        (
            (_missing(game, card, shape, call), card)
            for card in game.hands[account].cards
            for shape in stage.pattern.shapes
        ),
        key=lambda each: len(each[0]),
    )
    if not missing:
        return "Its cards had not been dealt."
    needed = wording.listed(map(story.replay.ball_name, missing))
    return f"Its nearest was card {card}, which still needed {needed}."


def _missing(game: Game, card: int, shape: int, call: int) -> list[int]:
    face, layout = game.cards[card].face, game.rules.layout
    wanted = shape & ~plain.covered(face, layout, game.marks, call)
    return sorted(n for square, n in enumerate(face[:: layout.depth]) if wanted >> square & 1)
