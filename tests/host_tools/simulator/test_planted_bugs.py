"""Each test plants one bug in the production code, and the simulator must name what it breaks."""

import pytest
from msgspec.structs import replace

from ballserver.hall import dealing, dues, hall
from ballserver.hall.situation import Situation
from ballserver.journal.entries import games
from ballserver.ledger import accounts
from ballserver.link import outgoing
from ballserver.store.store import Store
from firmware.terminal.seat import Seat
from host_tools.simulator.run import run_seed

MOST_SEEDS = 150
BUGS = {}


def breaks(invariant, first=0):
    """`first` is a seed near one that meets the bug, which keeps the search short."""
    return lambda plant: BUGS.setdefault(plant.__name__, (plant, invariant, first))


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


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_caught(bug, premises, monkeypatch):
    plant, invariant, first = BUGS[bug]
    plant(lambda *where: monkeypatch.setattr(*where))

    seeds = range(first, first + MOST_SEEDS)
    violations = filter(None, (run_seed(seed, premises).violation for seed in seeds))

    # On some seeds another invariant, or the audit, gets there first.
    assert invariant in (violation.invariant for violation in violations)
