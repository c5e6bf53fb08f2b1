"""Waiting for players' presses, and what is recorded when the wait runs out."""

from collections.abc import Iterable

from ballserver.game.game import Game, Hand
from ballserver.hall.situation import Decision, Situation
from ballserver.journal.entries import games


def claim(s: Situation, game: Game, cards: Iterable[int], by: str) -> Decision:
    return [
        games.ClaimMade(
            game=game.id,
            account=account,
            cards=numbers,
            call=game.call,
            seen=s.seen(game, account),
            by=by,
        )
        for account, numbers in _by_account(game, cards).items()
    ]


def awaited_cards(s: Situation, game: Game) -> set[int]:
    """Winning electronic cards that calling is held for.

    A slept card holds it only once, until another claim opens the window again for everyone.
    """
    awaited = set()
    for card in s.judge(game).claimable() - game.claims.keys():
        slept = game.slept.get(card) == game.call if game.claims else card in game.slept
        if not slept and game.hands[game.cards[card].account].electronic:
            awaited.add(card)
    return awaited


def close_claims(s: Situation, game: Game) -> Decision:
    awaited = awaited_cards(s, game)
    absent = {card for card in awaited if _is_absent(s, game, game.cards[card].account)}
    slept = tuple(
        games.Sleeper(account, cards, s.seen(game, account))
        for account, cards in _by_account(game, awaited - absent).items()
    )
    closed = games.ClaimsClosed(game=game.id, call=game.call, slept=slept)
    return [*claim(s, game, absent, games.ABSENT), closed]


def awaited_daubs(game: Game) -> list[Hand]:
    """The hands that calling is held for at a release."""
    at_release = game.closed and game.call in game.rules.balls.releases
    if not at_release or game.rules.claims.daub == "automatic" or game.daubs_closed_at == game.call:
        return []
    return [hand for hand in game.hands.values() if hand.electronic and hand.daubed_at < game.call]


def close_daubs(s: Situation, game: Game) -> Decision:
    daubs: Decision = []
    slept = []
    for hand in awaited_daubs(game):
        account = hand.account
        if _is_absent(s, game, account):
            daubs.append(
                games.DaubMade(game=game.id, account=account, call=game.call, by=games.ABSENT)
            )
        else:
            slept.append(games.Sleeper(account, tuple(hand.cards), s.seen(game, account)))
    return [*daubs, games.DaubsClosed(game=game.id, call=game.call, slept=tuple(slept))]


def _is_absent(s: Situation, game: Game, account: str) -> bool:
    return game.rules.claims.for_absent and not s.could_press(game, account)


def _by_account(game: Game, cards: Iterable[int]) -> dict[str, tuple[int, ...]]:
    grouped: dict[str, list[int]] = {}
    for card in sorted(cards):
        grouped.setdefault(game.cards[card].account, []).append(card)
    return {account: tuple(numbers) for account, numbers in grouped.items()}
