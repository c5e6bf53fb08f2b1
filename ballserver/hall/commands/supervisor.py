"""What those in charge sign for: the ball check, a jackpot's adjustment and the desk's rules."""

from ballserver.game.lineup import Lineup, Pool
from ballserver.hall import sign_offs, till
from ballserver.hall.commands.base import Command, text
from ballserver.hall.commands.once import Once
from ballserver.hall.situation import Decision, Situation
from ballserver.hall.state import State
from ballserver.journal.entries import desk
from ballserver.ledger import accounts
from ballserver.ledger.money import check_amount, dollars
from ballserver.refusal import Refusal
from ballserver.rules.game import Jackpot, Rules

_MOST_EXTRA_CALLS = 90


class CheckBalls(Command, frozen=True):
    """The supervisor's record that every ball is there and sound, under the hall's licence."""

    licence: str
    passed: bool = True
    note: str = ""

    def decide(self, s: Situation) -> Decision:
        lineup = s.state.lineup
        if lineup.session is None:
            raise Refusal("no-session", "No session is open. Open one, then check the balls.")
        if lineup.playing:
            raise Refusal("playing", f"Game {lineup.playing} is in play. Check between games.")
        licence = text(self.licence, "the licence number")
        note = text(self.note, "what was wrong") if self.note.strip() or not self.passed else ""
        return [desk.BallsChecked(lineup.session.session, licence, self.passed, note, by=self.by)]


class AdjustJackpot(Once, frozen=True):
    jackpot: str
    cents: int
    """Negative to take money from the pool."""
    reason: str
    calls: int = 0

    def decide(self, s: Situation) -> Decision:
        till.check_id(self.id)
        check_amount(abs(self.cents), zero=bool(self.calls))
        reason = text(self.reason, "a reason")
        adjusted = desk.JackpotAdjusted(self.jackpot, self.cents, self.calls, reason, by=self.by)
        check_adjustment(s.state, adjusted)
        return [adjusted]


class SetDeskRules(Command, frozen=True):
    rules: desk.DeskRules

    def decide(self, s: Situation) -> Decision:
        if not 0 <= self.rules.least_age <= 25:
            raise Refusal("settings", "The least age is 0 to 25 years.")
        check_amount(self.rules.two_sign_offs_above_cents, zero=True)
        check_amount(self.rules.supervisor_above_cents, zero=True)
        return [desk.DeskRulesSet(self.rules, by=self.by)]


def jackpots_of(lineup: Lineup) -> dict[str, Jackpot]:
    """Every jackpot that the hall has offered, as its latest rules have it."""
    return {
        name: each for rules in lineup.rules.values() for name, each in _jackpots(rules).items()
    }


def check_adjustment(state: State, entry: desk.JackpotAdjusted) -> None:
    """A jackpot stays as it was shown to anyone who has bought a card for it."""
    name, lineup = entry.jackpot, state.lineup
    sign_offs.check_handles_money(state, entry.by)
    if name not in jackpots_of(lineup):
        fix = "Open a session that plays for it first."
        raise Refusal("no-jackpot", f"There is no jackpot {name[:40]!r}. {fix}")
    for game in lineup.games.values():
        if game.hands and name in _jackpots(game.rules):
            sold = f"Cards are sold for game {game.id}, which plays for that jackpot."
            raise Refusal("playing", f"{sold} Adjust it after that game.")
    if -entry.cents > (pool_cents := state.ledger[accounts.jackpot(name)]):
        raise Refusal(
            "overdraft", f"The jackpot holds {dollars(pool_cents)}. Take no more than that."
        )
    extra_calls = lineup.pools.get(name, Pool()).extra_calls
    if entry.calls and not 0 <= extra_calls + entry.calls <= _MOST_EXTRA_CALLS:
        bounds = f"{-extra_calls} and {_MOST_EXTRA_CALLS - extra_calls}"
        raise Refusal("calls", f"The change to the jackpot's calls must be between {bounds}.")


def _jackpots(rules: Rules) -> dict[str, Jackpot]:
    return {stage.jackpot.name: stage.jackpot for stage in rules.stages if stage.jackpot}
