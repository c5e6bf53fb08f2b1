"""What a whole game gives back: paytable, chips, stages and jackpots together."""

from fractions import Fraction

from msgspec import Struct

from ballserver.odds import one_card, paytable
from ballserver.odds.one_card import Card
from ballserver.odds.race import race
from ballserver.rules import wild
from ballserver.rules.game import Jackpot, Rules
from ballserver.rules.prizes import free_cents

LONG_ODDS = Fraction(1, 100_000_001)
"""100 million to one against."""


class Bet(Struct, frozen=True):
    """A chip's odds. For a range of gaps they are those of the widest, which pays best."""

    name: str
    chance: Fraction
    times: Fraction

    @property
    def paid(self) -> Fraction:
        return self.chance * self.times


class JackpotOdds(Struct, frozen=True):
    """In the long run, played once a session with the same sales each time."""

    name: str
    within: int
    chance: float
    """In a game just after it was won."""
    at_most: bool
    """The chance is a ceiling, because it is too small to be sampled."""
    games_a_win: float | None
    """None where no win was seen."""
    mean_cents: float | None
    cost_cents: float
    """For each game: its share of sales, its session sum, and its seed spread over the games."""


def bets(rules: Rules) -> list[Bet]:
    left = rules.layout.balls - rules.balls.before
    found = []
    for spot in rules.spots:
        if spot.numbers:
            found.append(Bet(spot.name, Fraction(len(spot.numbers), left), Fraction(spot.times)))
        narrowest = 1
        for gap in spot.between:
            span = f"{narrowest} to {gap.numbers}" if narrowest < gap.numbers else gap.numbers
            found.append(Bet(f"{span} between", Fraction(gap.numbers, left), Fraction(gap.times)))
            narrowest = gap.numbers + 1
    return found


def jackpot_calls(rules: Rules, jackpot: Jackpot, missed: int = 0) -> int:
    """The calls within which it is won, after being missed in that many sessions."""
    beforehand = rules.balls.before + len(wild.given_numbers(rules.balls))
    return min(max(jackpot.within + missed * jackpot.session_calls, beforehand), rules.layout.balls)


def jackpot_odds(rules: Rules, stage: int, cards: int, price_cents: int) -> JackpotOdds | None:
    jackpot = rules.stages[stage].jackpot
    if jackpot is None:
        return None
    ceilings = _ceilings(rules, stage, cards)
    within = [*ceilings, *race(rules, stage, cards).within[len(ceilings) :]]
    calls = jackpot_calls(rules, jackpot)
    rate = within[calls]
    if jackpot.session_calls:
        games, unwon = 0.0, 1.0
        for missed in range(len(within)):
            games += unwon
            unwon *= 1 - within[jackpot_calls(rules, jackpot, missed)]
        rate = 1 / games
    cost = (
        float(jackpot.sales_percent) / 100 * cards * price_cents
        + jackpot.session_cents * (1 - rate)
        + jackpot.seed_cents * rate
    )
    games_a_win, mean_cents = (1 / rate, cost / rate) if rate else (None, None)
    at_most = calls < len(ceilings)
    return JackpotOdds(jackpot.name, calls, within[calls], at_most, games_a_win, mean_cents, cost)


def _ceilings(rules: Rules, stage: int, cards: int) -> list[float]:
    """The cards' own chances added up, for the first calls, where that beats a sample's error."""
    error = race(rules, stage, cards).within_error
    if not error or rules.balls.wild or rules.balls.given:
        return []
    alone = one_card.within(Card.of(rules), rules.stages[stage].pattern.shapes)
    return [float(cards * chance) for chance in alone if cards * chance < error]


def theoretical_return(rules: Rules) -> Fraction | None:
    """The most that a game returns in the long run: with its fewest players, at its best price.

    A floor game with a fixed prize has no such figure, because that depends on who comes. Nor
    has a game for points.
    """
    if rules.bino:
        return None
    if rules.sales.schedule == "programme" and has_fixed_prizes(rules):
        return None
    sales = rules.sales
    return max(return_with(rules, sales.least_players, price) for price in sales.prices_cents)


def return_with(rules: Rules, cards: int, price_cents: int) -> Fraction:
    """Prizes as a share of sales, with nothing slept. For chips, that of the best spot."""
    if rules.at_table:
        return Fraction(bool(rules.table))  # The hall takes nothing from a pot.
    if rules.spots:
        return max(bet.paid for bet in bets(rules))
    stages = sum(_stage_cents(rules, i, cards, price_cents) for i in range(len(rules.stages)))
    return paytable.sheet(rules, price_cents).paid + Fraction(stages) / (cards * price_cents)


def has_fixed_prizes(rules: Rules) -> bool:
    """Whether any stage costs the hall something that doesn't grow with sales."""
    return bool(rules.claims.round_up_cents or rules.claims.least_share_cents) or any(
        stage.prize.cents or stage.prize.times or stage.prize.free_games or stage.jackpot
        for stage in rules.stages
    )


def _stage_cents(rules: Rules, index: int, cards: int, price_cents: int) -> Fraction:
    prize, claims = rules.stages[index].prize, rules.claims
    stakes = Fraction(prize.times) + Fraction(prize.sales_percent) / 100 * cards
    cents = prize.cents + stakes * price_cents
    # Rounding is taken at its dearest, so with it the figure is a ceiling.
    top_up = max(claims.round_up_cents - 1, claims.least_share_cents, 0)
    if each := free_cents(prize) + top_up:
        cents += each * Fraction(race(rules, index, cards).mean_winners)
    if jackpot := jackpot_odds(rules, index, cards, price_cents):
        replaced = 1 / jackpot.games_a_win if jackpot.games_a_win else 0
        cents = cents * Fraction(1 - replaced) + Fraction(jackpot.cost_cents)
    return cents


def has_long_odds(rules: Rules) -> bool:
    """Whether one card's chance of the paytable's best row, or of a jackpot, is that rare.

    Wild numbers are left out, which errs towards showing the notice.
    """
    chances: list[Fraction | float] = [
        paytable.sheet(rules, price).rows[0].chance
        for price in (rules.sales.prices_cents if rules.paytable else ())
    ]
    for index, stage in enumerate(rules.stages):
        if stage.jackpot:
            calls = jackpot_calls(rules, stage.jackpot)
            if rules.balls.given:
                chances.append(race(rules, index, 1).within[calls])
            else:
                chances.append(one_card.chance(Card.of(rules), stage.pattern.shapes, calls))
    return any(chance < LONG_ODDS for chance in chances)
