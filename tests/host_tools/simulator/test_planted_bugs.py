"""Each test plants one bug in the production code, and the simulator must name what it breaks."""

from itertools import count

import pytest
from msgspec.structs import replace

from ballserver.hall import dealer, dealing, dues, hall, pots, sight
from ballserver.hall.commands.table import MakeMove
from ballserver.hall.situation import Situation
from ballserver.journal.entries import games, tables
from ballserver.ledger import accounts
from ballserver.link import outgoing
from ballserver.rules.table import deal
from ballserver.store.store import Store
from firmware.terminal.seat import Seat
from firmware.terminal.table.sitting import Sitting
from host_tools.simulator.run import run_seed
from tests.host_tools.simulator.seeds import seeds_of

MOST_SEEDS = 150
BUGS = {}


def breaks(invariant, first=0, at=None):
    """The search is kept short by starting near a seed that meets the bug, or `at` one game."""
    seeds = seeds_of(at, MOST_SEEDS) if at else range(first, first + MOST_SEEDS)
    return lambda plant: BUGS.setdefault(plant.__name__, (plant, invariant, seeds))


@breaks("exactly-once")
def a_repeated_request_is_carried_out_again(patch):
    patch(Store, "answers", lambda *_: {})
    commit = Store.commit
    patch(Store, "commit", lambda self, batch: batch.answers.clear() or commit(self, batch))


@breaks("exactly-once")
def a_failed_commit_is_taken_for_done(patch):
    commit = hall.Hall._commit

    def hopeful(self):
        try:
            commit(self)
        except Exception as error:
            if "full" not in str(error):
                raise

    patch(hall.Hall, "_commit", hopeful)


@breaks("money")
def a_void_refunds_a_cent_too_little(patch):
    owed = dues._dues

    def short(state, entry):
        cut = isinstance(entry, games.GameVoided)
        return (due._replace(cents=due.cents - cut) for due in owed(state, entry))

    patch(dues, "_dues", short)


@breaks("overdraft")
def nothing_stops_a_player_from_overspending(patch):
    patch(accounts, "may_be_negative", lambda _: True)
    patch("ballserver.hall.commands.sales.check_funds", lambda *_: None)


@breaks("balls", first=9)
def a_restart_draws_a_new_order(patch):
    order = Situation.order

    def rehashed(self, draw):
        stale = draw.called and draw.id not in self._orders
        return order(self, replace(draw, witness="00") if stale else draw)

    patch(Situation, "order", rehashed)


@breaks("secrecy")
def the_next_ball_is_sent_with_the_last(patch):
    balls = outgoing.balls

    def eager(game, start, end, link):
        ahead = replace(game, calls=[*game.calls, replace(game.calls[-1], ball=game.undrawn[0])])
        return balls(ahead, start, end + 1, link)

    patch(outgoing, "balls", eager)


@breaks("secrecy")
def a_secret_slips_into_the_journal(patch):
    commit = dealing.commit

    def careless(*arguments):
        keep, committed = commit(*arguments)
        return [keep, replace(committed, witness_key=keep.value.hex())]

    patch(dealing, "commit", careless)


@breaks("agreement", first=1)
def nobody_is_told_of_a_failed_commit_that_reached_the_disk(patch):
    patch(hall.Hall, "_review_failure", lambda *_: None)


@breaks("settlement")
def a_terminal_does_not_send_an_unanswered_order_again(patch):
    ready = Seat._take_ready

    def forgetful(self, message):
        if self.order:
            self.order.message = None
        ready(self, message)

    patch(Seat, "_take_ready", forgetful)


@breaks("no-lost-bingo", first=1)
def a_claim_is_dropped_without_a_word(patch):
    patch("ballserver.hall.commands.play.Claim.decide", lambda *_: [])


@breaks("audit", first=1)
def a_stage_is_paid_to_a_card_that_has_not_won(patch):
    patch("ballserver.game.judge.Judge.claimable", lambda self: set(self._faces))
    patch("ballserver.hall.claims.awaited_cards", lambda *_: set())


@breaks("secrecy", at="sixty-six")
def a_face_down_hand_is_shown_to_the_table(patch):
    player = sight._player

    def open_handed(s, game, felt, seat, decks):
        cards = felt.hand(seat.account).cards(decks)
        return player(s, game, felt, seat, decks)._replace(cards=cards)

    patch(sight, "_player", open_handed)


@breaks("secrecy", at="bino")
def a_terminal_is_sent_its_neighbours_hand(patch):
    def mistaken(s, game, account):
        neighbour = next((each for each in game.hands if each != account), account)
        return sight.own_sight(s, game, neighbour)

    patch("ballserver.link.table.own_sight", mistaken)


@breaks("secrecy", at="ten-common")
def the_next_card_of_the_pile_is_sent_with_the_last(patch):
    shown = sight._shown
    patch(sight, "_shown", lambda felt, decks: shown(replace(felt, calls=felt.calls + 1), decks))


@breaks("balls", at="ten-common")
def the_pile_is_turned_from_the_bottom(patch):
    calls = deal.calls
    patch(deal, "calls", lambda *arguments: calls(*arguments)[::-1])


@breaks("exactly-once", at="betting-rounds")
def a_repeated_move_is_judged_afresh(patch):
    ids = count()
    patch(MakeMove, "request_id", property(lambda _: f"move/{next(ids)}"))


@breaks("exactly-once", at="bino")
def a_move_is_taken_twice(patch):
    decide = MakeMove.decide
    patch(MakeMove, "decide", lambda self, s: [*decide(self, s)] * 2)


@breaks("money", at="betting-rounds")
def a_bet_costs_nothing(patch):
    owed = dues._dues
    patch(dues, "_dues", lambda state, e: () if isinstance(e, tables.MoveMade) else owed(state, e))


@breaks("overdraft", at="uncalled-cards")
def the_cashier_pays_out_what_a_hand_may_yet_cost(patch):
    patch(accounts, "may_be_negative", lambda _: True)
    patch("ballserver.hall.state.State.reserved_cents", lambda *_: 0)


@breaks("pots", at="high-low")
def a_split_pot_drops_its_odd_cent(patch):
    patch(pots, "_split", lambda cents, between: [cents // len(between) for _ in between])


@breaks("pots", at="ten-common")
def a_closing_table_gives_its_carried_pot_to_one_player(patch):
    returns = pots.returns

    def to_the_first(pot):
        whole = replace(pot.shares[0], cents=sum(share.cents for share in pot.shares))
        return replace(pot, shares=(whole,))

    patch(pots, "returns", lambda lineup: [*map(to_the_first, returns(lineup))])


@breaks("settlement", at="ten-common")
def a_closing_table_keeps_its_carried_pot(patch):
    patch(pots, "returns", lambda _: [])


@breaks("settlement", at="sixty-six")
def a_table_waits_for_ever_for_a_stalled_player(patch):
    step = dealer.Step
    patch(dealer, "Step", lambda what, do, ms: step(what, do, 10**9 if what == "bet" else ms))


@breaks("agreement", at="sixty-six")
def a_terminal_never_forgets_that_it_has_moved(patch):
    take_table = Sitting.take_table

    def stuck(self, message):
        answered = self.answered
        take_table(self, message)
        self.answered = answered

    patch(Sitting, "take_table", stuck)


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_caught(bug, premises, monkeypatch):
    plant, invariant, seeds = BUGS[bug]
    plant(lambda *where: monkeypatch.setattr(*where))

    violations = filter(None, (run_seed(seed, premises).violation for seed in seeds))

    # On some seeds another invariant, or the audit, gets there first.
    assert invariant in (violation.invariant for violation in violations)
