"""All that the hall knows, as a fold over its journal. The server and the audit share it."""

from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct, field

from ballserver.game.lineup import Lineup
from ballserver.hall.desk import Desk
from ballserver.hall.fleet import Fleet
from ballserver.hall.meters import Meters
from ballserver.hall.restraint import Restraint
from ballserver.hall.staff import Staff
from ballserver.journal.entries import Entry, desk, fleet, games, hall, linked, money, staff
from ballserver.journal.entries.base import GameEntry
from ballserver.journal.keys import Verifier
from ballserver.journal.merkle import Node, Tree
from ballserver.ledger import accounts
from ballserver.ledger.ledger import Ledger
from ballserver.rules.perm import Perm
from ballserver.rules.profile import Profile
from ballserver.rules.settings import Settings


class State(Struct):
    tree: Tree = field(default_factory=Tree)
    origin: str = ""
    hall_key: str = ""
    handovers: list[hall.KeyChanged] = []
    settings: Settings = field(default_factory=lambda: Settings(name=""))
    profile: Profile | None = None
    ledger: Ledger = field(default_factory=Ledger)
    fleet: Fleet = field(default_factory=Fleet)
    lineup: Lineup = field(default_factory=Lineup)
    staff: Staff = field(default_factory=Staff)
    desk: Desk = field(default_factory=Desk)
    meters: Meters = field(default_factory=Meters)
    credits: dict[str, list[str]] = {}
    """For each account, the games that it has won cards for."""

    @property
    def play_money(self) -> bool:
        return self.profile is not None and self.profile.play_money

    @property
    def awaits_ball_check(self) -> bool:
        check = self.desk.ball_check
        return bool(self.profile and self.profile.ball_check and not (check and check.passed))

    @property
    def keys(self) -> list[Verifier]:
        """Every key that the hall has had, ending with today's."""
        present = Verifier(self.origin, bytes.fromhex(self.hall_key))
        return [*(handover.old for handover in self.handovers), present]

    def tax_threshold_cents(self, time: datetime) -> int | None:
        return None if self.play_money else self.settings.tax_threshold_cents(time)

    def credits_of(self, account: str) -> dict[str, int]:
        """The cents of unplayed games that the account has won, by the name of the game."""
        names = self.credits.get(account, ())
        return {name: self.ledger[accounts.credit(account, name)] for name in names}

    def reserved_cents(self, account: str) -> int:
        """What a seat at a table may yet cost. Nothing else may take it from the balance."""
        return sum(game.reserved_cents(account) for game in self.lineup.games_of(account))

    def apply(self, entry: Entry, line: bytes, perms: Mapping[str, Perm]) -> list[Node]:
        """Take the next entry, whose bytes are `line`. Returns the tree nodes that it completes."""
        nodes = self.tree.append(line)
        self.meters.apply(entry)
        match entry:
            case money.Transfer():
                self.ledger.post(entry.source, entry.target, entry.cents)
                self.desk.note_transfer(entry)
            case games.CardsSold():
                self.lineup.sell(entry, perms, self.ledger[entry.account])
            case games.GameOpened():
                self.lineup.open(entry)
            case GameEntry():
                self.lineup.play(entry, self.tree)
                self._note_credits(entry)
            case fleet.TerminalEntry():
                self.fleet.apply(entry)
            case money.CreditsReturned():
                self.credits.pop(entry.account, None)
            case money.AccountExcluded() | money.ExclusionLifted() | money.LimitsSet():
                self.desk.restraints.setdefault(entry.account, Restraint()).apply(entry)
            case money.AccountEntry():
                self.fleet.apply_to_account(entry)
            case hall.LineupEntry():
                self.lineup.apply(entry)
                if isinstance(entry, hall.SessionOpened):
                    self.fleet.forgive_terminals()
                elif isinstance(entry, hall.SessionClosed):
                    self.desk.close_session()
            case desk.DeskEntry():
                self.desk.apply(entry, self.lineup, perms)
            case staff.StaffEntry():
                self.staff.apply(entry)
            case linked.PeerEntry():
                self.lineup.circuit.apply(entry)
            case hall.HallStarted():
                self.lineup.circuit.forget_contact()
            case fleet.FirmwareApproved():
                self.fleet.approved_firmware[entry.digest] = entry.version
            case hall.HallConfigured():
                self.settings = entry.settings
            case hall.ProfileSet():
                self.profile = entry.profile
            case hall.JournalOpened():
                self.origin, self.hall_key = entry.origin, entry.hall_key
            case hall.KeyChanged():
                self.origin, self.hall_key = entry.origin, entry.hall_key
                self.handovers.append(entry)
        return nodes

    def _note_credits(self, entry: GameEntry) -> None:
        if isinstance(entry, games.StageSettled | games.TableSettled):
            for win in entry.wins:
                if win.free_game and win.free_game not in self.credits.get(win.account, ()):
                    self.credits.setdefault(win.account, []).append(win.free_game)
