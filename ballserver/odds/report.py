"""A pattern's or a game's odds, gathered as plain numbers for printing, charts and JSON."""

from fractions import Fraction

from msgspec import Struct

from ballserver.odds import one_card, paytable, returns
from ballserver.odds.one_card import Card
from ballserver.odds.paytable import Standing
from ballserver.odds.race import Race, race
from ballserver.refusal import Refusal
from ballserver.rules.cards import STRIP_CARDS
from ballserver.rules.game import CardKind, Cards, Pattern, Prize, Rules, Sales, Stage

_FULL_FLOOR = 100


class PatternOdds(Struct, frozen=True):
    """One card's odds, and with `race` those of many."""

    pattern: str
    shapes: int
    fewest_calls: int
    mean_calls: float
    mean_calls_exact: str
    within: list[float]
    cards: int
    race: Race | None


class StageOdds(Struct, frozen=True):
    pattern: str
    race: Race
    jackpot: returns.JackpotOdds | None


class PrizeOdds(Struct, frozen=True):
    """A row of a paytable, or a spot for a chip. `exact` is empty where there is an error."""

    name: str
    within: int | None
    prize_cents: int
    chance: float
    exact: str
    error: float
    paid: float


class GameOdds(Struct, frozen=True):
    """`paid` is the return: prizes as a share of sales."""

    game: str
    title: str
    cards: int
    price_cents: int
    stages: list[StageOdds]
    paytable: list[PrizeOdds]
    spots: list[PrizeOdds]
    hit_rate: float | None
    paytable_paid: float | None
    paid: float
    paid_error: float
    standing: Standing | None
    long_odds: bool


def of_pattern(pattern: Pattern, kind: CardKind, cards: int | None = None) -> PatternOdds:
    rules = Rules(
        name="pattern",
        title=pattern.name,
        sales=Sales(prices_cents=(1,)),
        cards=Cards(kind=kind),
        stages=(Stage(pattern=pattern, prize=Prize()),),
    )
    card = Card.of(rules)
    within = one_card.within(card, pattern.shapes)
    mean = one_card.mean_calls(within)
    return PatternOdds(
        pattern=pattern.name,
        shapes=len(pattern.shapes),
        fewest_calls=card.fewest_calls(pattern.shapes),
        mean_calls=float(mean),
        mean_calls_exact=str(mean),
        within=[float(chance) for chance in within],
        cards=cards or 1,
        race=race(rules, 0, cards) if cards else None,
    )


def of_game(rules: Rules, cards: int | None = None, price_cents: int | None = None) -> GameOdds:
    if rules.bino:
        fix = "Score a hand with `hardway bino`."
        raise Refusal("no-odds", f"{rules.name} is played for points, so it has no return. {fix}")
    cards = cards or _usual_cards(rules)
    price = price_cents or min(rules.sales.prices_cents)
    sheet = paytable.sheet(rules, price)
    standing = rules.sales.schedule == "standing"
    return GameOdds(
        game=rules.name,
        title=rules.title,
        cards=cards,
        price_cents=price,
        stages=[
            StageOdds(
                stage.pattern.name,
                race(rules, index, cards),
                returns.jackpot_odds(rules, index, cards, price),
            )
            for index, stage in enumerate(rules.stages)
        ],
        paytable=[
            _prize(
                row.award.pattern.name,
                row.award.within,
                row.prize_cents,
                price,
                row.chance,
                row.error,
            )
            for row in sheet.rows
        ],
        spots=[
            _prize(bet.name, None, int(bet.times * price), price, bet.chance, Fraction(0))
            for bet in returns.bets(rules)
        ],
        hit_rate=float(sheet.hit_rate) if sheet.rows else None,
        paytable_paid=float(sheet.paid) if sheet.rows else None,
        paid=float(returns.return_with(rules, cards, price)),
        paid_error=float(sheet.paid_error),
        standing=paytable.standing(rules, price) if standing else None,
        long_odds=rules.long_odds,
    )


def _usual_cards(rules: Rules) -> int:
    """On demand, the fewest that play, since that returns most. On the floor, a fair house."""
    if rules.sales.schedule != "programme":
        return rules.sales.least_players
    cards = min(rules.sales.most_players * rules.cards.most or _FULL_FLOOR, _FULL_FLOOR)
    return cards - cards % STRIP_CARDS if rules.cards.strips else cards


def _prize(
    name: str, within: int | None, cents: int, price_cents: int, chance: Fraction, error: Fraction
) -> PrizeOdds:
    exact = "" if error else str(chance)
    paid = float(chance * cents / price_cents)
    return PrizeOdds(name, within, cents, float(chance), exact, float(error), paid)
