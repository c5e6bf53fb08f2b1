"""Who is paid what, once it is known which cards won. The server and the audit share this."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from msgspec.structs import replace

from ballserver.game.game import Card, Game, Hand, award_title
from ballserver.hall.state import State
from ballserver.journal.entries.games import StageSettled, TableSettled, Win
from ballserver.ledger import accounts
from ballserver.rules import prizes
from ballserver.rules.game import Jackpot, Prize


def contribution_cents(game: Game, jackpot: Jackpot) -> int:
    """The share of sales that joins the pool as its stage settles, so a void takes none."""
    return prizes.percent_of(game.pot_cents, jackpot.sales_percent)


def commission_cents(game: Game, sales_cents: int) -> int:
    """What a member hall keeps of its own sales for a linked game."""
    linked = game.rules.linked
    return prizes.percent_of(sales_cents, linked.member_percent) if linked and not game.void else 0


def jackpot_cents(state: State, game: Game, jackpot: Jackpot) -> int:
    """What the jackpot would pay if this game won it."""
    away = game.away
    pool_cents = away.offer.pool_cents if away else state.ledger[accounts.jackpot(jackpot.name)]
    return max(pool_cents, jackpot.seed_cents) + contribution_cents(game, jackpot)


def settle_stage(state: State, game: Game, time: datetime, by: str) -> StageSettled:
    """The open stage, shared between the cards that claimed it, or as the host has shared it."""
    stage = game.rules.stages[len(game.settled)]
    prize, title, jackpot_won = stage.prize, stage.pattern.name, False
    jackpot = stage.jackpot
    verdict = game.away.verdicts[len(game.settled)] if game.away else None
    in_time = jackpot and game.call <= state.lineup.jackpot_calls(jackpot, game.rules)
    if jackpot and (verdict.jackpot if verdict else game.claims and in_time):
        prize = Prize(cents=jackpot_cents(state, game, jackpot))
        title, jackpot_won = f"{title} jackpot", True
    wins = []
    for place, number in enumerate(sorted(game.claims)):
        card = game.cards[number]
        whole_cents = prizes.prize_cents(prize, card.price_cents, game.sales_cents)
        cents = prizes.share_cents(whole_cents, place, len(game.claims), game.rules.claims)
        wins.append(_win(card, title, verdict.cents[place] if verdict else cents, prize))
    return StageSettled(
        game=game.id,
        stage=len(game.settled),
        call=game.call,
        jackpot=jackpot_won,
        wins=hold_for_tax(state, game, wins, time),
        by=by,
    )


def settle_table(state: State, game: Game, hand: Hand, time: datetime) -> TableSettled:
    wins = (
        () if slept_table(game, hand) else hold_for_tax(state, game, table_wins(game, hand), time)
    )
    return TableSettled(game=game.id, account=hand.account, wins=wins)


def slept_table(game: Game, hand: Hand) -> bool:
    """Whether the player had to press to claim the paytable's prizes, and never did."""
    claims = game.rules.claims
    needed = claims.claim == "press" and claims.daub != "automatic" and game.rules.balls.releases
    return bool(needed and game.rules.paytable and not hand.daubed_at)


def table_wins(game: Game, hand: Hand) -> list[Win]:
    marks, balls, before = game.marks, game.balls, game.rules.balls.before
    wins = []
    for card in game.cards_of(hand):
        if spot := game.spot(card.spot):
            terms = prizes.spot_terms(spot, balls[:before])
            if terms and not set(terms[0]).isdisjoint(balls[before:]):
                wins.append(_win(card, spot.name, int(card.price_cents * terms[1]), Prize()))
        elif award := prizes.best_award(game.rules, card.face, card.price_cents, marks):
            cents = prizes.prize_cents(award.prize, card.price_cents)
            wins.append(
                _win(card, award_title(award.pattern.name, award.within), cents, award.prize)
            )
    return wins


def _win(card: Card, title: str, cents: int, prize: Prize) -> Win:
    free_cents = prizes.free_cents(prize)
    if prize.free_games and accounts.is_player(card.account):
        return Win(card.number, card.account, title, cents, prize.free_games.game, free_cents)
    # A walk-in has no account to hold games in, and takes their price instead.
    return Win(card.number, card.account, title, cents + free_cents)


def hold_for_tax(state: State, game: Game, wins: Iterable[Win], time: datetime) -> tuple[Win, ...]:
    """Hold the prizes of anyone whose total in this game now reaches the reporting threshold."""
    wins, threshold_cents = tuple(wins), state.tax_threshold_cents(time)
    if threshold_cents is None:
        return wins
    totals: Counter[str] = Counter()
    earlier = [win for account in {win.account for win in wins} for win in game.hands[account].wins]
    for win in (*earlier, *wins):
        if not accounts.is_hall(win.account):  # A member holds its own players' prizes.
            totals[win.account] += win.cents
    return tuple(replace(win, held=totals[win.account] >= threshold_cents) for win in wins)
