"""`hardway odds`: a pattern's odds, or a game's odds sheet."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ballserver.refusal import Refusal
from host_tools.cli.games import OwnFolder, open_catalogue
from host_tools.cli.output import AsJson, print_json, print_table

if TYPE_CHECKING:
    from ballserver.catalogue import Catalogue
    from ballserver.catalogue.drawings import Drawn
    from ballserver.odds.race import Race
    from ballserver.odds.report import GameOdds, PatternOdds, PrizeOdds
    from ballserver.odds.returns import JackpotOdds
    from ballserver.rules.game import Rules

app = typer.Typer()


class Kind(StrEnum):
    AMERICAN = "75-ball"
    DOUBLE_ACTION = "double-action"
    BRITISH = "90-ball"


@app.command()
def odds(
    name: Annotated[str, typer.Argument(help="A pattern or a game, by name or as a file.")],
    game: Annotated[
        bool, typer.Option("--game", help="The game, if a pattern shares its name.")
    ] = False,
    cards: Annotated[int | None, typer.Option(min=1, help="How many cards are in play.")] = None,
    kind: Annotated[Kind | None, typer.Option(help="The cards that a pattern is on.")] = None,
    price: Annotated[str | None, typer.Option(help="Which of a game's prices to use.")] = None,
    chart: Annotated[Path | None, typer.Option(help="Also draw a chart, as an .svg file.")] = None,
    folder: OwnFolder = None,
    as_json: AsJson = False,
) -> None:
    """Work out a pattern's odds, or a game's length, winners, jackpots and return."""
    from ballserver.catalogue.drawings import Drawn
    from ballserver.odds import chart as charts
    from ballserver.odds import report

    if chart and chart.suffix.lower() != ".svg":
        raise typer.BadParameter("a chart is an SVG picture, so end its name with .svg.")
    subject = _find(open_catalogue(folder), name, game)
    found: PatternOdds | GameOdds
    if isinstance(subject, Drawn):
        if price:
            raise typer.BadParameter("a pattern has no price. For a game, add --game.")
        if kind and (kind == Kind.BRITISH) != (subject.cards == "90-ball"):
            raise Refusal("bad-pattern", f"{name} is drawn for {subject.cards} cards, not {kind}.")
        found = report.of_pattern(subject.pattern, kind.value if kind else subject.cards, cards)
        picture = charts.of_pattern(found)
    else:
        if kind:
            raise typer.BadParameter("a game sets its own cards, so leave out --kind.")
        if subject.table and (cards or chart):
            same = "a card table's return is the same for any number of players, and has no chart."
            raise typer.BadParameter(f"{same} Leave out --cards and --chart.")
        found = report.of_game(subject, cards, _price_cents(subject, price))
        picture = charts.of_game(found) if chart else ""
    if chart:
        chart.write_text(picture, encoding="utf-8")
    if as_json:
        print_json(found)
    elif isinstance(found, report.PatternOdds):
        _print_pattern(found)
    elif not isinstance(subject, Drawn) and subject.table:
        _print_card_table(found, subject.most_cents)
    else:
        _print_game(found)


def _find(catalogue: "Catalogue", name: str, game: bool) -> "Drawn | Rules":
    from ballserver.catalogue.document import slug, suggestion
    from ballserver.catalogue.files import kind_of

    if game:
        return catalogue.game(name)
    if name.lower().endswith(".toml"):
        if kind_of(catalogue, Path(name)) != "pattern":
            return catalogue.game(name)
        if len(drawn := catalogue.patterns_in(Path(name))) != 1:
            raise Refusal(
                "bad-file",
                f"{name} holds {len(drawn)} patterns. Put it in a hall's patterns folder, then "
                "name one, with --hall.",
            )
        return drawn[0]
    try:
        return catalogue.drawn(name)
    except Refusal as refusal:
        if refusal.code != "unknown-pattern":
            raise
    if slug(name) in (games := catalogue.game_names()):
        return catalogue.game(name)
    hint = suggestion(slug(name), games + catalogue.pattern_names(), "See `hardway games`.")
    raise Refusal("unknown-pattern", f"No pattern or game is called '{name[:40]}'. {hint}")


def _price_cents(rules: "Rules", price: str | None) -> int | None:
    from ballserver.catalogue import wording
    from ballserver.ledger.money import parse_amount

    if price is None:
        return None
    if (cents := parse_amount(price)) not in rules.sales.prices_cents:
        raise Refusal("price", f"{rules.name} is played at {wording.prices(rules)}. Choose one.")
    return cents


def _print_pattern(found: "PatternOdds") -> None:
    from ballserver.odds.chart import one_in

    print(
        f"{found.pattern}: one card takes {found.mean_calls:.4f} calls on average, "
        f"and at least {found.fewest_calls}.\n"
    )
    headings = ["Within", "One card", "That is"]
    rows = [[n, _percent(chance), one_in(chance)] for n, chance in enumerate(found.within)]
    if race := found.race:
        headings.append(f"{found.cards:,} cards")
        rows = [[*row, _percent(chance)] for row, chance in zip(rows, race.within, strict=True)]
    shown = [row for n, row in enumerate(rows) if n == found.fewest_calls or n % 5 == 0]
    print_table(headings, [row for row in shown if row[2] != "never"], right=headings)
    if race:
        calls, winners = _means(race)
        print(f"\nWith {found.cards:,} cards a game takes {calls} calls and has {winners} winners.")
        _print_method([race])


def _print_game(found: "GameOdds") -> None:
    from ballserver.ledger.money import dollars
    from ballserver.odds.chart import one_in

    playing = f", with {found.cards:,} cards in play" if found.stages else ""
    print(f"{found.title} at {dollars(found.price_cents)}{playing}\n")
    if prizes := found.paytable or found.spots:
        _print_prizes(prizes)
    if found.hit_rate:
        print(
            f"\nThe paytable hits {found.hit_rate:.4%} of cards ({one_in(found.hit_rate)}) "
            f"and returns {found.paytable_paid:.4%}.\n"
        )
    if found.stages:
        rows = [(stage.pattern, *_means(stage.race)) for stage in found.stages]
        print_table(
            ("Stage", "Mean calls", "Mean winners"), rows, right=("Mean calls", "Mean winners")
        )
        _print_method([stage.race for stage in found.stages])
        print()
    for stage in found.stages:
        if stage.jackpot:
            _print_jackpot(stage.jackpot, stage.race)
    if found.standing:
        print(
            "Players see the balls before they buy. The balls favour them in "
            f"{_percent(found.standing.over_par)} of draws,\n"
            f"and leave no top prize to win in {_percent(found.standing.stuck)}.\n"
        )
    error = f" ± {found.paid_error:.4%}" if found.paid_error else ""
    print(f"\nBest return: {found.paid:.4%}" if found.spots else f"Return: {found.paid:.4%}{error}")
    if found.long_odds:
        print("The top prize is rarer than 100 million to one, and terminals say so.")


def _print_card_table(found: "GameOdds", most_cents: int) -> None:
    from ballserver.ledger.money import dollars

    print(
        f"{found.title} at {dollars(found.price_cents)}, and at most {dollars(most_cents)} a hand\n"
        "\nThe hall takes nothing: every pot is won, or goes back to those who paid it.\n"
        f"\nReturn: {found.paid:.4%}, to the players together"
    )


def _print_prizes(prizes: list["PrizeOdds"]) -> None:
    from ballserver.ledger.money import dollars
    from ballserver.odds.chart import one_in

    headings = ("For", "Prize", "Chance", "That is", "Return")
    rows = [
        (
            f"{prize.name} in {prize.within}" if prize.within else prize.name,
            dollars(prize.prize_cents),
            _percent(prize.chance) + (f" ± {prize.error * 100:.2g}" if prize.error else ""),
            one_in(prize.chance),
            f"{prize.paid:.4%}",
        )
        for prize in prizes
    ]
    print_table(headings, rows, right=headings[1:])


def _print_jackpot(jackpot: "JackpotOdds", race: "Race") -> None:
    from ballserver.ledger.money import dollars

    chance = _percent(jackpot.chance)
    if jackpot.at_most:
        chance = f"at most {chance}"
    elif race.games:
        chance += f" ± {race.within_error:.2%}"
    print(f"Jackpot {jackpot.name}: {chance} within {jackpot.within} calls.")
    if jackpot.games_a_win and jackpot.mean_cents:
        mean = dollars(round(jackpot.mean_cents))
        print(f"It falls once in {jackpot.games_a_win:,.1f} games, at {mean} on average.")
    print(f"It costs {dollars(round(jackpot.cost_cents))} a game.\n")


def _means(race: "Race") -> tuple[str, str]:
    if not race.games:
        return f"{race.mean_calls:.4f}", f"{race.mean_winners:.4f}"
    return (
        f"{race.mean_calls:.2f} ± {race.calls_error:.2f}",
        f"{race.mean_winners:.3f} ± {race.winners_error:.3f}",
    )


def _print_method(races: list["Race"]) -> None:
    if race := next((race for race in races if race.games), None):
        print(
            f"± marks a 99% bound from {race.games:,} sampled games, whose chances are good to "
            f"{race.within_error:.2%}."
        )


def _percent(chance: float) -> str:
    return f"{chance:.4%}" if chance >= 1e-4 or not chance else f"{chance * 100:.3g}%"
