"""What several halls can play together: a plain race that needs nothing from any of them."""

from ballserver.rules.game import Balls, Rules
from ballserver.rules.soundness.limits import check_range
from ballserver.rules.soundness.unsound import need

_MOST_WAIT_MS = 120_000


def check(rules: Rules) -> None:
    if rules.linked is None:
        return
    check_range(rules.linked.member_percent, 0, 100, ("linked", "member_percent"))
    check_range(rules.linked.wait_ms, 100, _MOST_WAIT_MS, ("linked", "wait_ms"))
    sales, claims, stages = rules.sales, rules.claims, rules.stages
    plain = all(stage.wins == "first" and not stage.prize.free_games for stage in stages)
    for key, holds, what in (
        ("cards", rules.perm_kind == "75-ball", "75-ball cards that are not sealed"),
        ("sales", sales.schedule == "programme", 'schedule = "programme"'),
        ("sales", len(sales.prices_cents) == 1, "one price"),
        ("sales", not sales.most_players, "no most_players"),
        ("balls", rules.balls == Balls(pace_ms=rules.balls.pace_ms), "only pace_ms under [balls]"),
        ("claims", claims.claim == claims.daub == "automatic", 'daub and claim "automatic"'),
        ("stages", plain and not rules.paytable, "only stages, each won by the first for cash"),
        ("stages", sum(bool(stage.jackpot) for stage in stages) <= 1, "at most one jackpot"),
    ):
        need(holds, (key,), f"a linked game has {what}.")
