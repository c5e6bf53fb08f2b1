"""The terminals, and the accounts that sit at them."""

from msgspec import Struct

from ballserver.journal.entries import fleet, money


class Terminal(Struct):
    serial: str
    seat: int
    public_key: str
    enabled: bool = False
    mode: fleet.Mode = "play"
    reason: str = "Not enabled yet"
    link: fleet.LinkMade | None = None
    """The latest link, whether or not it is still up."""
    linked: bool = False
    door_open: bool = False
    fault: str = ""
    account: str = ""
    locked: bool = False
    wrong_pins: int = 0
    updates: dict[fleet.Change, fleet.UpdateOrdered] = {}
    """The orders that it has yet to finish."""

    @property
    def in_service(self) -> bool:
        return self.enabled and self.mode == "play" and not self.door_open


class Account(Struct):
    terminal: str = ""
    wrong_pins: int = 0


class Fleet(Struct):
    terminals: dict[str, Terminal] = {}
    accounts: dict[str, Account] = {}
    approved_firmware: dict[str, str] = {}
    """Each approved digest, and its version."""

    def terminal_of(self, account: str) -> Terminal | None:
        known = self.accounts.get(account)
        return self.terminals.get(known.terminal) if known else None

    def forgive_terminals(self) -> None:
        for terminal in self.terminals.values():
            terminal.wrong_pins = 0

    def apply_to_account(self, entry: money.AccountEntry) -> None:
        match entry:
            case money.AccountOpened():
                self.accounts[entry.account] = Account()
            case money.PinSet():
                self.accounts[entry.account].wrong_pins = 0

    def apply(self, entry: fleet.TerminalEntry) -> None:
        terminal = self.terminals.get(entry.terminal)
        if terminal and isinstance(entry, fleet.TerminalEnrolled | fleet.TerminalRevoked):
            self._vacate(self.terminals.pop(terminal.serial))
        if isinstance(entry, fleet.TerminalEnrolled):
            self.terminals[entry.terminal] = Terminal(entry.terminal, entry.seat, entry.public_key)
        elif terminal:
            self._change(terminal, entry)

    def _change(self, terminal: Terminal, entry: fleet.TerminalEntry) -> None:
        match entry:
            case fleet.TerminalSet():
                terminal.enabled, terminal.mode = entry.enabled, entry.mode
                terminal.reason, terminal.wrong_pins = entry.reason, 0
            case fleet.LinkMade():
                # A terminal whose door is open says so again on each link.
                terminal.link, terminal.linked, terminal.door_open = entry, True, False
            case fleet.LinkLost():
                terminal.linked = False
            case fleet.TerminalReported(what="door-opened" | "door-closed"):
                terminal.door_open = entry.what == "door-opened"
            case fleet.TerminalReported(what="fault" | "fault-cleared"):
                terminal.fault = (entry.detail or "fault") if entry.what == "fault" else ""
            case fleet.UpdateOrdered():
                terminal.updates[entry.kind] = entry
            case fleet.UpdateEnded():
                terminal.updates.pop(entry.kind, None)
            case fleet.SeatTaken():
                self._vacate(terminal)
                terminal.account = entry.account
                self.accounts[entry.account] = Account(terminal.serial)
            case fleet.SeatLocked():
                terminal.locked = True
            case fleet.SeatLeft():
                self._vacate(terminal)
            case fleet.PinRefused():
                terminal.wrong_pins += 1
                if entry.account:
                    self.accounts[entry.account].wrong_pins += 1

    def _vacate(self, terminal: Terminal) -> None:
        if terminal.account:
            self.accounts[terminal.account].terminal = ""
        terminal.account, terminal.locked = "", False
