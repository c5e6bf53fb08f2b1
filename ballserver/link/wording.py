"""Games and prizes in the few words that a small screen has room for."""

import re

from ballserver.game.game import Game
from ballserver.hall import payouts, pots
from ballserver.hall.state import State
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.rules import prizes
from ballserver.rules.game import Jackpot, Prize, Rules


def is_instant(rules: Rules) -> bool:
    """Whether a purchase starts play. Chips gather on the table first."""
    return rules.sales.schedule != "programme" and not rules.spots


def title_of(pattern_name: str) -> str:
    """A spot's name may come this way too, so a run such as 19-36 keeps its hyphen."""
    words = re.sub(r"(?<!\d)-|-(?!\d)", " ", pattern_name.removeprefix("90-"))
    words = re.sub(r"(?<=letter )\w\b", lambda letter: letter[0].upper(), words)
    return words[:1].upper() + words[1:]


def pattern(rules: Rules, index: int = 0) -> str:
    if rules.at_table:
        least, most = rules.sales.least_players, rules.sales.most_players
        return f"{least}-{most} players" if least < most else f"{most} player{'s' * (most > 1)}"
    if rules.stages:
        return title_of(rules.stages[index].pattern.name)
    return "Place your chips" if rules.spots else "Prize table"


def terms(prize: Prize) -> str:
    """A prize as it is advertised, before sales are known."""
    free = prize.free_games
    parts = (
        dollars(prize.cents) if prize.cents else "",
        f"{prize.sales_percent.normalize():f}% of sales" if prize.sales_percent else "",
        f"{prize.times.normalize():,f}x stake" if prize.times else "",
        f"{free.cards} free card{'s' * (free.cards > 1)}" if free else "",
    )
    return " + ".join(filter(None, parts))


def jackpot(state: State, game: Game, pool: Jackpot) -> str:
    calls = state.lineup.jackpot_calls(pool, game.rules)
    return f"{dollars(payouts.jackpot_cents(state, game, pool))} in {calls}"


def prize(state: State, game: Game, index: int, stake_cents: int = 0) -> str:
    """What is being played for: a table's top prize, a jackpot still in reach, or a stage's own."""
    rules = game.rules
    if rules.at_table:
        carried_cents = sum(pots.carried(state, game))
        pot = f"{dollars(carried_cents)} carried" if carried_cents else "For the pot"
        return pot if rules.table else "For points"
    if rules.spots:
        before = game.balls[: rules.balls.before]
        bets = {bet[1] for spot in rules.spots if (bet := prizes.spot_terms(spot, before))}
        return f"{'Up to' if len(bets) > 1 else 'Pays'} {max(bets).normalize():f}x" if bets else ""
    if rules.paytable:
        at_cents = stake_cents or max(rules.sales.prices_cents)
        best = max(
            (row.prize for row in rules.paytable), key=lambda p: prizes.prize_cents(p, at_cents)
        )
        top = dollars(prizes.prize_cents(best, stake_cents)) if stake_cents else terms(best)
        return f"Up to {top}"
    stage = rules.stages[index]
    if stage.jackpot and game.call <= state.lineup.jackpot_calls(stage.jackpot, rules):
        return jackpot(state, game, stage.jackpot)
    if game.closed and stake_cents and not stage.prize.free_games:
        return dollars(prizes.prize_cents(stage.prize, stake_cents, game.pot_cents))
    return terms(stage.prize)


def last_stage(game: Game) -> str:
    """Who won the stage that was settled last."""
    if not game.settled:
        return ""
    settled = game.settled[-1]
    how, wins = game.rules.stages[settled.stage].wins, settled.wins
    name = pattern(game.rules, settled.stage) if how == "first" else title_of(how)
    count = game.away.verdicts[settled.stage].winners if game.away else len(wins)
    if not count:
        return f"{name}: no card left to win"
    winners = f"card {wins[0].card}" if wins and count == 1 else f"{count} cards"
    if all(accounts.is_hall(win.account) for win in wins):
        winners = "another hall"
    return f"{name}: {winners} on call {settled.call}"
