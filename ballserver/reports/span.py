"""Which lines of the journal a report covers.

Spans of neighbouring sessions or days meet exactly, so every cent is in one report and no other.
Finding one takes a few index look-ups, however long the journal is.
"""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import TypeVar
from zoneinfo import ZoneInfo

from msgspec import Struct

from ballserver.journal.entries import Entry, desk, hall
from ballserver.journal.entries.base import stamp
from ballserver.refusal import Refusal
from ballserver.rules.settings import Settings
from ballserver.store.store import Store

MOST_DAYS = 366

E = TypeVar("E", bound=Entry)


class Span(Struct, frozen=True):
    start: int
    """The last line before it."""
    end: int
    covers: str
    label: str
    """For file names."""


class Session(Struct, frozen=True):
    id: str
    programme: str
    opened: str
    closed: str
    """Empty while it is open."""


def forwards(store: Store, kind: type[E], start: int, end: int | None) -> Iterator[tuple[int, E]]:
    found = store.entries(kind, start=start, end=end)
    return ((line, entry) for line, entry in found if isinstance(entry, kind))


def backwards(store: Store, kind: type[E], end: int) -> Iterator[tuple[int, E]]:
    return ((line, entry) for line, entry in store.backwards(kind, end) if isinstance(entry, kind))


def settings_of(store: Store) -> Settings:
    return next(backwards(store, hall.HallConfigured, store.size()))[1].settings


def local(settings: Settings, utc_stamp: str) -> str:
    """With the zone's name, since an hour comes twice on the night that the clocks go back."""
    return f"{settings.local(datetime.fromisoformat(utc_stamp)):%Y-%m-%d %H:%M %Z}"


def sessions(store: Store, most: int = 50) -> list[Session]:
    """Newest first."""
    size, settings = store.size(), settings_of(store)
    closed = {
        entry.session: local(settings, entry.time)
        for _, entry in islice(backwards(store, hall.SessionClosed, size), most)
    }
    return [
        Session(e.session, e.programme, local(settings, e.time), closed.get(e.session, ""))
        for _, e in islice(backwards(store, hall.SessionOpened, size), most)
    ]


def session_span(store: Store, session: str = "") -> Span:
    """A session, or the latest, with the desk's work before and after it."""
    size, settings, wanted = store.size(), settings_of(store), session.strip().lower()
    every = backwards(store, hall.SessionOpened, size)
    named = ((n, e) for n, e in every if wanted in ("", e.session, e.session.removeprefix("s")))
    line, opened = next(named, (0, None))
    if opened is None:
        if not wanted:
            raise Refusal("no-session", "No session has been opened yet. Report on a period.")
        fix = "The sessions are numbered s1, s2 and so on."
        raise Refusal("no-session", f"There is no session {session[:40]!r}. {fix}")
    before = next(backwards(store, hall.SessionClosed, line), None)
    after = next(forwards(store, hall.SessionClosed, line, size), None)
    until = f"to {local(settings, after[1].time)}" if after else "and still open"
    return Span(
        start=_handover(store, before[0], size) if before else 0,
        end=_handover(store, after[0], size) if after else size,
        covers=f"Session {opened.session}, from {local(settings, opened.time)} {until}",
        label=opened.session,
    )


def _handover(store: Store, closed: int, size: int) -> int:
    """The last line of the session that closed there.

    Its books stay open for cash-outs and counts, until the desk starts on the next session.
    """
    following = next(forwards(store, hall.SessionOpened, closed, size), None)
    end = following[0] - 1 if following else size
    first_of_next, new_drawers = None, set()
    for line, receipt in forwards(store, desk.ReceiptIssued, closed, end):
        if receipt.kind == "float":
            new_drawers.add(receipt.drawer)
        if receipt.kind in ("float", "deposit"):
            first_of_next = first_of_next or line
        elif receipt.kind == "close" and receipt.drawer not in new_drawers:
            first_of_next = None
    return first_of_next - 1 if first_of_next else end


def parse_day(typed: str) -> date:
    try:
        return datetime.strptime(typed.strip().replace("/", "-"), "%Y-%m-%d").date()
    except ValueError:
        fix = "Type the year first, like 2026-06-01."
        raise Refusal("date", f"{typed[:40]!r} can't be read as a date. {fix}") from None


def period_span(store: Store, first: date, last: date, day_starts: int = 0) -> Span:
    """Whole days in the hall's time zone, each from the hour `day_starts` to that hour again."""
    if first > last:
        raise Refusal("period", f"{first} is after {last}. Give the earlier day first.")
    if (last - first).days >= MOST_DAYS:
        raise Refusal("period", f"A period is at most {MOST_DAYS} days. Report a year at a time.")
    if first.year < 2000 or last.year > 2999:
        raise Refusal("period", "A period lies between the years 2000 and 2999. Check the dates.")
    settings, size = settings_of(store), store.size()
    opens, closes = (
        stamp(datetime.combine(day, time(day_starts), ZoneInfo(settings.timezone)))
        for day in (first, last + timedelta(days=1))
    )
    return Span(
        start=_lines_before(store, opens, size),
        end=_lines_before(store, closes, size),
        covers=f"From {local(settings, opens)} up to {local(settings, closes)}",
        label=str(first) if first == last else f"{first}-to-{last}",
    )


def _lines_before(store: Store, utc_stamp: str, size: int) -> int:
    """A binary search whose probes don't move as the journal grows.

    So even where the server's clock was set back, a day's report stays the same later on.
    """
    count = 0
    for bit in reversed(range(size.bit_length())):
        line = count | 1 << bit
        if line <= size and next(store.entries(start=line - 1, end=line))[1].time < utc_stamp:
            count = line
    return count
