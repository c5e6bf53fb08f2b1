"""The first thing that a hall does after it is restored from a backup."""

from ballserver.hall import conductor
from ballserver.hall.commands.base import Command
from ballserver.hall.situation import SECRET, Decision, Situation
from ballserver.journal.entries import desk, draws, fleet
from ballserver.refusal import Refusal


class Resume(Command, frozen=True):
    """Void every game that had begun, since its secrets are gone and it may have been played.

    Everyone is signed out, because someone else may be in their seat by now.
    """

    backed_up: str
    lines: int
    witnessed: str

    def decide(self, s: Situation) -> Decision:
        restored = desk.HallRestored(self.backed_up, self.lines, self.witnessed, by=self.by)
        decision: Decision = [restored]
        for game in s.state.lineup.games.values():
            if game.away and game.closed:  # Its draw is the host's, who will say how it went.
                continue
            if any(s.kept(SECRET, draw) for draw in game.draws):
                raise Refusal("secret", "This hall has its secrets, so it is not from a backup.")
            if not game.void and (game.hands or game.draws or game.calls):
                decision += conductor.void(game, "The hall was restored from a backup", self.by)
            decision += [draws.DrawAbandoned(game=game.id, draw=draw) for draw in game.draws]
        for terminal in s.state.fleet.terminals.values():
            if terminal.account:
                decision.append(fleet.SeatLeft(terminal.account, self.by, terminal=terminal.serial))
        return decision
