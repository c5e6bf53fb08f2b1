"""Whatever a manager or auditor should look at twice, in the order that it happened."""

from collections import Counter
from typing import NamedTuple

from ballserver.journal.entries import Entry, desk, draws, fleet, games, hall, money, staff, tables
from ballserver.ledger.accounts import spoken
from ballserver.ledger.money import dollars
from ballserver.reports.books import Books, holder
from ballserver.reports.document import Body, Cell, Column, Table, Tie
from ballserver.reports.play import Play
from ballserver.reports.posted import HOLDERS
from ballserver.reports.pots import pot_name

_EVENTS = (
    Column("Time"),
    Column("Line", "number"),
    *map(Column, ("What", "Where", "Detail", "By")),
    Column("Amount", "balance"),
)
_TALLY = (Column("What"), Column("Times", "count"), Column("Amount", "balance"))
_KINDS = (
    *(games.GameVoided, games.CardsReturned, games.BallCorrected, games.ClaimRefused),
    *(games.ClaimsClosed, games.DaubsClosed, draws.DrawAbandoned),
    *(tables.MoveMade, tables.PotReturned),
    *(desk.SaleVoided, desk.DrawerClosed, desk.DrawerCounted, desk.BallsChecked),
    *(desk.JackpotAdjusted, desk.DeskRulesSet, desk.HallRestored, hall.KeyChanged),
    *(money.AccountAdjusted, money.AccountExcluded, money.ExclusionLifted),
    *(fleet.TerminalReported, fleet.TerminalSet, fleet.TerminalRevoked, fleet.UpdateEnded),
    *(fleet.LinkRefused, fleet.PinRefused, staff.PasswordRefused, staff.StaffChanged),
    *(hall.HallStarted, hall.HallConfigured, hall.ProfileSet),
)
_ACCOUNT, _VARIANCE = "Account adjusted", "Cash over or short"


class Event(NamedTuple):
    what: str
    where: str = ""
    detail: str = ""
    by: str = ""
    cents: int | None = None


def exceptions(books: Books) -> Body:
    voided = {game.id: game.void_cents for game in Play(books).figures}
    rows: list[tuple[Cell, ...]] = []
    times, cents = Counter[str](), Counter[str]()
    first_counts: dict[str, desk.DrawerCounted] = {}
    for line, entry in books.entries(*_KINDS):
        if isinstance(entry, desk.DrawerCounted):
            event = _of_count(entry, first_counts)
        else:
            event = _of_play(entry, voided) or _of_desk(entry) or _of_equipment(entry)
        if event:
            rows.append((books.local(entry.time), line, *event))
            times[event.what] += 1
            cents[event.what] += event.cents or 0
    tally = ((what, count, cents[what] or None) for what, count in times.most_common())
    posted = books.posted
    return Body(
        [Table.of("By kind", _TALLY, tally), Table.of("Events", _EVENTS, rows)],
        [
            Tie("Accounts adjusted", cents[_ACCOUNT], posted.net(["house"], HOLDERS)),
            Tie(_VARIANCE, cents[_VARIANCE], posted.net(["cash"], ["house"])),
        ],
        sign_offs=("Reviewed by",),
    )


def _of_count(count: desk.DrawerCounted, firsts: dict[str, desk.DrawerCounted]) -> Event | None:
    first = firsts.pop(count.drawer, None)
    if first is None:
        firsts[count.drawer] = count
    elif first.cents != count.cents:
        detail = f"{dollars(first.cents)}, then {dollars(count.cents)}"
        return Event("Counts differed", f"Drawer {count.drawer}", detail, f"{first.by}, {count.by}")
    return None


def _of_play(e: Entry, voided: dict[str, int]) -> Event | None:
    match e:
        case games.GameVoided() if e.game in voided:
            return Event("Game voided", f"Game {e.game}", e.reason, e.by, voided[e.game])
        case games.CardsReturned():
            return Event(
                "Cards returned", f"Game {e.game}", f"{holder(e.account)}: {e.reason}", e.by
            )
        case games.BallCorrected():
            change = f"became {e.ball}" if e.ball else "was taken back"
            return Event("Ball corrected", f"Game {e.game}", f"{e.was} {change}", e.by)
        case games.ClaimRefused():
            return Event(
                "Claim refused", f"Game {e.game}", f"{holder(e.account)}: {e.reason}", e.by
            )
        case games.ClaimsClosed() | games.DaubsClosed() if e.slept:
            who = ", ".join(spoken(sleeper.account) for sleeper in e.slept)
            return Event("Slept", f"Game {e.game}", f"On call {e.call}: {who}")
        case draws.DrawAbandoned():
            return Event("Draw abandoned", f"Game {e.game}", f"Draw {e.draw}")
        case tables.MoveMade(move="fold", order=""):
            return Event("Folded, out of time", f"Game {e.game}", holder(e.account))
        case tables.PotReturned():
            who = ", ".join(spoken(share.account) for share in e.shares)
            cents = sum(share.cents for share in e.shares)
            return Event("Pot returned", pot_name(e.pot), f"To {who}", "", cents)
    return None


def _of_desk(e: Entry) -> Event | None:
    match e:
        case desk.SaleVoided():
            by = f"{e.by}, {e.authoriser}"
            return Event("Sale voided", holder(e.account), e.reason, by, e.cents)
        case desk.DrawerClosed() if e.variance_cents:
            counted = f"Counted {dollars(e.cents)}"
            return Event(_VARIANCE, f"Drawer {e.drawer}", counted, e.by, e.variance_cents)
        case desk.BallsChecked() if not e.passed:
            return Event("Ball check failed", f"Session {e.session}", e.note, e.by)
        case desk.JackpotAdjusted():
            calls = f" ({e.calls:+} calls)" if e.calls else ""
            return Event("Jackpot adjusted", e.jackpot, e.reason + calls, e.by, e.cents)
        case money.AccountAdjusted():
            by = ", ".join(dict.fromkeys((e.by, *e.sign_offs)))
            return Event(_ACCOUNT, holder(e.account), e.reason, by, e.cents)
        case money.AccountExcluded():
            length = f"For {e.days} days" if e.days else "For life"
            return Event("Player excluded", holder(e.account), length, e.by)
        case money.ExclusionLifted():
            by = f"{e.by}, {e.authoriser}"
            return Event("Exclusion lifted", holder(e.account), e.reason, by)
        case staff.PasswordRefused():
            return Event("Wrong password", e.login, f"At {e.purpose}")
        case staff.StaffChanged():
            roles = ", ".join(e.roles) if e.enabled else "Disabled"
            return Event("Staff changed", e.login, roles, e.by)
        case desk.DeskRulesSet() | hall.HallConfigured() | hall.ProfileSet():
            part = "Profile" if isinstance(e, hall.ProfileSet) else "Hall"
            return Event(
                "Settings made", "Desk" if isinstance(e, desk.DeskEntry) else part, "", e.by
            )
    return None


def _of_equipment(e: Entry) -> Event | None:
    match e:
        case fleet.TerminalReported():
            return Event(f"Terminal: {e.what.replace('-', ' ')}", e.terminal, e.detail)
        case fleet.TerminalSet() if not e.enabled or e.mode != "play":
            what = f"Terminal put in {e.mode} mode" if e.enabled else "Terminal disabled"
            return Event(what, e.terminal, e.reason, e.by)
        case fleet.TerminalRevoked():
            return Event("Terminal revoked", e.terminal, "", e.by)
        case fleet.UpdateEnded() if not e.ok:
            return Event("Update failed", e.terminal, e.detail)
        case fleet.LinkRefused():
            return Event("Link refused", e.terminal, e.reason)
        case fleet.PinRefused():
            return Event("Wrong PIN", e.terminal, e.account and holder(e.account))
        case hall.HallStarted():
            return Event("Server started", "", e.software)
        case hall.KeyChanged():
            what = "key" if e.origin == e.old_origin else "origin"
            return Event(f"Hall's {what} changed", "", str(e.new), e.by)
        case desk.HallRestored():
            return Event("Restored from a backup", "", f"Made at {e.backed_up}", e.by)
    return None
