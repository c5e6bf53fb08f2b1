"""Games of playing cards: enough cards for everyone, and settings that make sense together."""

from ballserver.rules.game import Balls, Cards, Claims, Rules
from ballserver.rules.soundness import limits
from ballserver.rules.soundness.limits import check_count, check_money, check_range
from ballserver.rules.soundness.unsound import need
from ballserver.rules.table.settings import Betting, Bino, Table

MOST_PLAYERS = 120
MOST_BINO_PLAYERS = 5
MOST_HAND = 13
SEAT = Cards(kind="playing", most=1)
_MOST_WAIT_MS = 600_000


def check(rules: Rules) -> None:
    limits.check_heading(rules)
    need(
        bool(rules.table) != bool(rules.bino),
        ("bino",) if rules.bino else ("cards", "kind"),
        "a game of playing cards has one of [table] and [bino].",
    )
    of_balls = {
        "cards": rules.cards != SEAT,
        "balls": rules.balls != Balls(),
        "claims": rules.claims != Claims(),
        **{key: getattr(rules, key) for key in ("stages", "paytable", "spots", "show", "linked")},
    }
    for key, given in of_balls.items():
        need(not given, (key,), "this is for games of balls. Leave it out of a table's file.")
    ante_cents = rules.table.ante_cents if rules.table else 0
    sales = rules.sales
    need(sales.prices_cents == (ante_cents,), ("sales",), "a seat must cost the table's ante.")
    need(sales.schedule == "on-demand", ("sales",), "a table is played on demand.")
    most = MOST_PLAYERS if rules.table else MOST_BINO_PLAYERS
    check_range(sales.least_players, 2 if rules.table else 1, most, ("sales", "least_players"))
    check_range(sales.most_players, sales.least_players, most, ("sales", "most_players"))
    limits.check_waits(sales)
    if rules.table:
        _table(rules.table, sales.most_players)
    if rules.bino:
        _bino(rules.bino)


def _table(table: Table, players: int) -> None:
    check_money(table.stake_cents, ("table", "stake_cents"), least=1)
    for key, least, most in (
        ("hand", 1, MOST_HAND),
        ("packs", 1, 2),
        ("pile", 0, 52),
        ("pile_each_round", 0, 52),
        ("players_a_deck", 0, MOST_PLAYERS),
        ("penalty_stakes", 0, 10),
        ("jackpot_stakes", 0, 10),
        ("pace_ms", 0, 60_000),
        ("claim_ms", 500, _MOST_WAIT_MS),
    ):
        check_range(getattr(table, key), least, most, ("table", key))
    _deal(table, players)
    if table.betting:
        _betting(table.betting, table)
    if showdown := table.showdown:
        check_range(showdown.ace_low, 1, 15, ("table", "showdown", "ace_low"))
        check_range(showdown.ace_high, 1, 15, ("table", "showdown", "ace_high"))
    check_money(table.most_cents, ("table", "stake_cents"))


def _deal(table: Table, players: int) -> None:
    of_pile = ("pile_each_round", "beyond_pile", "replace_repeats", "redeal_fours")
    for key in (*of_pile, "jackpot_stakes", "betting", "showdown"):
        need(table.pile or not getattr(table, key), ("table", key), "this needs a pile. Set one.")
    need(
        not (table.pile and table.players_a_deck),
        ("table", "players_a_deck"),
        "everyone shares the deck that a pile comes from. Leave this out, or the pile.",
    )
    need(
        table.match == "rank" or not table.pile,
        ("table", "match"),
        'the cards in the pile are in nobody\'s hand. Set match = "rank".',
    )
    need(
        not (table.replace_repeats and table.beyond_pile),
        ("table", "beyond_pile"),
        "the undealt cards can replace repeats or follow the pile, but not both. Choose one.",
    )
    need(
        table.pile_each_round * table.hand in (0, table.pile),
        ("table", "pile_each_round"),
        f"{table.hand} rounds of this don't make a pile of {table.pile}. Change one of them.",
    )
    sharing = min(table.players_a_deck or players, players)
    dealt = table.hand * sharing + table.pile
    need(
        dealt <= table.deck_size,
        ("table", "hand"),
        f"{sharing} players with {table.hand} each take {dealt} cards in all, and the deck has "
        f"{table.deck_size}. Deal fewer, or lower most_players under [sales].",
    )


def _betting(betting: Betting, table: Table) -> None:
    path = ("table", "betting")
    check_money(betting.bet_cents, (*path, "bet_cents"), least=1)
    check_range(betting.raises, 0, 3, (*path, "raises"))
    check_range(betting.turn_ms, 1000, _MOST_WAIT_MS, (*path, "turn_ms"))
    check_count(betting.after, 1, table.pile + 1, (*path, "after"))
    limits.check_distinct(betting.after, (*path, "after"))
    for index, calls in enumerate(betting.after):
        check_range(calls, 0, table.pile, (*path, "after", index))
    need(
        not table.penalty_stakes,
        ("table", "penalty_stakes"),
        "a folded hand has no cards to pay for. Leave this out, or the betting.",
    )


def _bino(bino: Bino) -> None:
    for key, least, most in (
        ("hands", 1, 20),
        ("rounds", 1, 20),
        ("bonus", 0, 100),
        ("count_ms", 1000, _MOST_WAIT_MS),
        ("arrange_ms", 1000, _MOST_WAIT_MS),
        ("review_ms", 1000, _MOST_WAIT_MS),
    ):
        check_range(getattr(bino, key), least, most, ("bino", key))
