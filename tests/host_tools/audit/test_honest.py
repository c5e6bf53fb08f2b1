"""An honest hall's export has no findings, whatever it played and whenever it was taken."""

import random

import pytest

from ballserver.hall.commands import caller, cashier, fleet, manager, paper, seats
from ballserver.hall.holders import Winner
from ballserver.hall.state import State
from ballserver.journal.entries import encode
from ballserver.refusal import Refusal
from host_tools.audit import Report, Trust
from host_tools.audit.auditor import Auditor
from host_tools.audit.case import Case, Memory
from host_tools.audit.register import Register
from tests.halls import CATALOGUE, game
from tests.host_tools.audit.dishonest import WITNESS_KEY, Floor


class Watched(Floor):
    """After every commit, judges the journal as an export that ends there."""

    auditor = None

    def turn(self, *requests):
        turn = super().turn(*requests)
        lines = map(encode, turn.entries)
        if self.auditor is None:
            lines = self.hall.store.lines()
            self.report = Report()
            perms, register = self.hall.situation.perms, Register()
            case = Case(Memory(State()), perms, register, Trust(), id, self.report.counts)
            self.auditor = Auditor(case, self.report, None)
        for line in lines:
            self.auditor.take(line)
        self.auditor.finish()
        assert self.report.findings == []
        return turn


def hall_for(name, path, **settings):
    profile = "free-play" if CATALOGUE.game(name).cards.kind == "words" else "unrestricted"
    return Watched(path, profile, **settings)


@pytest.mark.parametrize("name", CATALOGUE.game_names())
def test_every_shipped_game_passes_at_every_commit(tmp_path, name):
    with hall_for(name, tmp_path, witness_key=WITNESS_KEY) as hall:
        hall.play(name)
        report = hall.audit(hall=hall.hall.signer.verifier, witnesses={WITNESS_KEY})
        assert (report.ok, report.findings, report.counts.unchecked) == (True, [], {})
        assert report.counts.cards >= 1
        assert {name: cents for name, cents in report.balances.items() if cents} == (
            hall.state.ledger.balances
        )


def misbehave(hall, chance):
    """One of the things that players, staff and the power supply do to a hall."""
    lineup, player = hall.state.lineup, chance.choice(hall.players)
    if not lineup.games:
        return
    playing = lineup.games.get(lineup.playing) or chance.choice(list(lineup.games.values()))
    staked = [each for each in lineup.games.values() if each.hands] or [playing]
    offered = chance.choice(lineup.on_sale() or [playing])
    count = 6 if offered.rules.cards.strips else chance.randint(1, offered.rules.cards.most)
    card, was = chance.choice([*playing.cards] or [1]), chance.choice(playing.balls or [1])
    moves = [
        (30, lambda: hall.step(chance.choice(staked).id)),
        (25, lambda: hall.wait(11_000)),
        (8, lambda: [each.watch(playing) for each in hall.players]),
        (2 if playing.closed else 60, lambda: hall.ask(player.order(offered, min(count, 6)))),
        (4, lambda: player.claim(playing)),
        (2, lambda: player.daub(playing)),
        (2, lambda: hall.do(caller.ClaimCard(card))),
        (2, lambda: sell_paper(hall, offered, chance)),
        (2, lambda: hall.do(caller.CorrectBall(was, chance.choice([None, *playing.undrawn[:2]])))),
        (2, lambda: hall.do(seats.AssignSeat(player.number, player.serial))),
        (
            1,
            lambda: hall.do(fleet.SetTerminal(player.serial, chance.random() < 0.7, reason="Test")),
        ),
        (1, lambda: hall.do(cashier.ReleaseHandpay(player.number, WINNER))),
        (0.5, lambda: hall.do(seats.ReleaseSeat(player.number))),
        (0.5, lambda: hall.do(cashier.ReturnCards(player.number, offered.id, "Changed mind"))),
        (0.4, lambda: hall.do(caller.VoidGame(chance.choice(staked).id, "Spilt coffee"))),
        (0.2, lambda: hall.do(cashier.CashOut(f"out-{hall.next_line}", player.number, 100))),
    ]
    [move] = chance.choices([move for _, move in moves], [weight for weight, _ in moves])
    try:
        move()
    except Refusal:
        return


def sell_paper(hall, game, chance):
    card = chance.randint(1, 300)
    hall.do(paper.IssuePaper(game.rules.cards.kind, card, card))
    hall.do(paper.SellPaper(f"in-{hall.next_line}", game.rules.cards.kind, card, card))


WINNER = Winner("A Winner", "1 Main Street", "123-45-6789")
LAST_NUMBER = {"last_number": True, "for_absent": False}
TROUBLED = {
    "floor": [game("regular"), game("free-games", claims=LAST_NUMBER), game("progressive")],
    "keyed": [game("blower", claims=LAST_NUMBER), game("wild", balls={"source": "keyed"})],
    "odd-cards": [game("death"), game("horse-race"), game("last-standing"), game("u-pick-em")],
    "on-demand": [game("reels"), game("quick-shot"), game("acey-deucey"), game("scratch")],
    "sealed": [game("bonanza"), game("bonanza-odd"), game("ninety-ball")],
}


def troubled_night(path, games, seed, moves):
    chance = random.Random(seed)
    settings = {"witness_key": WITNESS_KEY * (seed % 2), "tax_thresholds_cents": {2026: 900}}
    with Watched(path, seed=seed, perm_cards=300, **settings) as hall:
        live = any(each.balls.source == "keyed" for each in games) or seed % 3 == 1
        programme = {"games": tuple(games), "caller": "live" if live else "automatic"}
        hall.do(manager.OpenSession(manager.Programme(name="night", repeat=True, **programme)))
        for _ in range(moves):
            misbehave(hall, chance)
        return hall.audit()


@pytest.mark.parametrize(("seed", "games"), [*enumerate(TROUBLED.values())], ids=TROUBLED)
def test_sleeps_voids_corrections_and_absences_are_no_findings(tmp_path, seed, games):
    report = troubled_night(tmp_path, games, seed, 200)
    assert (report.ok, report.findings) == (True, [])
    assert report.counts.purchases
