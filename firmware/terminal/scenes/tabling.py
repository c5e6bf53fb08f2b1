"""Lays a game on the table: one page of its cards or chips, and how the player stands, in words."""

from firmware.screens.table import OUT, READY, WON, Card, Chip, Outcome, Table
from firmware.terminal.hand import FAR
from firmware.terminal.scenes import reason as reason
from firmware.terminal.wording import dollars, several

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.terminal.game import Game, Result

_CARDS_A_PAGE = 3
_SPOTS_A_PAGE = 6
_MOST_AWAITED = 8


def lay(game: "Game", page: int, alone: bool) -> "tuple[Table, int, int]":
    """The table, the page it shows and how many there are. `alone` puts one card to a page."""
    table, hand = Table(game.grid, game.id, game.calls, game.wild), game.hand
    table.stage, table.prize, table.stake = game.stage, game.prize, dollars(game.stake_cents)
    if game.stage_count > 1:
        table.stage = f"{game.stage_index + 1}/{game.stage_count} {game.stage}"
    if game.grid.rows:
        order = _order(game)
        count, each = len(order), 1 if alone or game.grid.words else _CARDS_A_PAGE
    else:
        chips = _chips(game, table)
        count, each = len(chips), _SPOTS_A_PAGE
    pages = max(1, (count + each - 1) // each)
    page %= pages
    first, last = page * each, min(count, page * each + each)
    if pages > 1:
        table.paging = f"{last} of {count}" if each == 1 else f"{first + 1}-{last} of {count}"
    if game.grid.rows:
        table.cards = [_card(game, card) for card in order[first:last]]
        table.pattern, table.avoid = hand.nearest[order[first]] if order else 0, hand.avoid
    else:
        table.chips = chips[first:last]
    return table, page, pages


def readiness(game: "Game") -> str:
    hand = game.hand
    balls: list[int] = []
    for card in hand.order:
        if hand.need[card] != 1 or hand.out(card) or len(balls) > _MOST_AWAITED:
            break
        balls += [ball for ball in hand.awaited(card) if ball not in balls]
    names = " ".join(game.grid.name(ball) for ball in sorted(balls)[:_MOST_AWAITED])
    return "READY! Waiting for " + names + (" ..." if len(balls) > _MOST_AWAITED else "")


def progress(game: "Game") -> str:
    hand = game.hand
    need, count = hand.best_need(), len(hand.order)
    if game.chips:
        return several(len(game.chips), "chip") + " down"
    if hand.avoid:
        standing = sum(not hand.out(card) for card in hand.order)
        return f"Avoid the pattern: {standing} of {several(count, 'card')} still in"
    if need == FAR:
        return several(count, "card") + " in play"
    return f"{several(count, 'card')}, best needs {need}" if need else "BINGO!"


def outcome(result: "Result") -> Outcome:
    lines = [f"{title} {dollars(cents)}" for title, _, cents in result.wins] + [result.note]
    if result.void:
        return Outcome("VOID", "", (result.note, dollars(result.stake_cents) + " returned"))
    if result.prize_cents or result.wins:
        return Outcome("YOU WIN", dollars(result.prize_cents), lines)
    return Outcome("NO WIN", "", lines)


def _winners(game: "Game") -> "list[int]":
    result = game.result
    if result and result.final:
        return [number for _, numbers, _ in result.wins for number in numbers]
    return []


def _order(game: "Game") -> bytes:
    """Once the game is over, the cards that the hall paid come first."""
    hand, winners = game.hand, _winners(game)
    if not winners:
        return hand.order
    return bytes(
        card for paid in (1, 0) for card in hand.order if (hand.numbers[card] in winners) == paid
    )


def _card(game: "Game", index: int) -> Card:
    hand, need = game.hand, game.hand.need[index]
    card = Card(f"#{hand.numbers[index]}", hand.face(index), hand.called[index], hand.daubed[index])
    made = 0 if need else hand.nearest[index]
    if hand.numbers[index] in _winners(game):
        card.state, card.standing, card.squares = WON, "WINNER", made
    elif hand.out(index):
        card.state, card.standing, card.squares = OUT, "OUT", made
    elif not need and game.result and game.result.final:
        card.standing = "no prize"
    elif not need:
        card.state, card.standing, card.squares = WON, "BINGO", made
    elif need == 1 and not game.over:
        card.state, card.squares = READY, hand.missing[index]
        card.standing = "DANGER" if hand.avoid else "READY"
    elif need != FAR:
        card.standing = f"{need} away"
    return card


def _chips(game: "Game", table: Table) -> "list[Chip]":
    """The player's chips, stacked by spot."""
    stacks: dict[str, Chip] = {}
    chips, calls = [], list(game.calls)
    for spot, numbers in game.chips:
        if spot not in stacks:
            stacks[spot] = Chip(spot, 0, any(number in calls for number in numbers))
            chips.append(stacks[spot])
            table.covered += numbers
        stacks[spot].count += 1
    return chips
