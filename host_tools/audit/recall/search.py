"""Finding a game by its id, or by who was playing and when, and gathering its story."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from ballserver.journal.entries import fleet, games, hall
from ballserver.journal.entries.base import GameEntry, stamp
from ballserver.refusal import Refusal
from host_tools.audit.perms import Perms
from host_tools.audit.recall.chronicle import SETTING, Chronicle, Story
from host_tools.audit.recall.sources import Source
from host_tools.audit.wording import party

_REACH = timedelta(days=1)
_NEARBY_GAMES = 4
_CLOCKS = ("%H:%M", "%H:%M:%S", "%I:%M%p", "%I%p")


@dataclass
class _Stay:
    """An account's time in one game."""

    game: str
    bought: str
    began: str = ""
    ended: str = ""

    def distance(self, at: datetime) -> tuple[timedelta, bool]:
        """Zero while the game was in play. Cards for later games are bought well before that."""
        first = datetime.fromisoformat(self.began or self.bought)
        last = datetime.fromisoformat(self.ended or self.bought)
        if self.began and not self.ended:
            last = max(at, first)
        return max(first - at, at - last, timedelta()), not self.began


def zone_of(source: Source) -> ZoneInfo:
    zones = [
        entry.settings.timezone
        for _, entry in source.entries(hall.HallConfigured)
        if isinstance(entry, hall.HallConfigured)
    ]
    return ZoneInfo(zones[-1])


def parse_when(typed: str, zone: tzinfo, last_time: str) -> datetime:
    """A time on the hall's own clock. With no date, it is the latest such time in the journal."""
    latest = datetime.fromisoformat(last_time).astimezone(zone)
    day, _, clock = typed.strip().upper().partition(" ")
    try:
        if "-" not in day:
            when = datetime.combine(latest.date(), _clock(day + clock), zone)
            return when - _REACH if when > latest + _REACH / 24 else when
        when = datetime.fromisoformat(day if "M" in clock else typed.strip())
        when = datetime.combine(when.date(), _clock(clock)) if "M" in clock else when
        if 2000 <= when.year < 3000 and (clock or "T" in day):
            return when if when.tzinfo else when.replace(tzinfo=zone)
    except ValueError:
        pass
    fix = "Type it like 19:45 or 2026-06-01 19:45, on the hall's own clock."
    raise Refusal("time", f"{typed[:40]!r} is not a time of day. {fix}")


def _clock(text: str) -> time:
    for form in _CLOCKS:
        try:
            return datetime.strptime(text.replace(" ", ""), form).time()
        except ValueError:
            continue
    raise ValueError(text)


def account_at(source: Source, seat: int, at: datetime) -> str:
    """Who had the seat then or last before, or else who first took it within that minute."""
    serials: set[str] = set()
    account, until, soon = "", stamp(at), stamp(at + timedelta(minutes=1))
    for _, entry in source.entries(fleet.TerminalEnrolled, fleet.SeatTaken):
        if isinstance(entry, fleet.TerminalEnrolled):
            serials = (
                serials | {entry.terminal} if entry.seat == seat else serials - {entry.terminal}
            )
        elif isinstance(entry, fleet.SeatTaken) and entry.terminal in serials:
            account = entry.account if entry.time <= (until if account else soon) else account
    if not account:
        raise Refusal("no-game", f"Nobody had sat at seat {seat} by then. Check the seat and time.")
    return account


def games_near(source: Source, account: str, at: datetime | None) -> list[str]:
    """The account's games within a day of that time, nearest first; or else its latest."""
    when = (at or datetime.fromisoformat(source.last_time)).astimezone(UTC)
    stays = list(_stays(source, account, stamp(when - _REACH), stamp(when + _REACH)))
    if not (at or any(stay.began or stay.ended for stay in stays)):
        stays = list(_stays(source, account, "", stamp(when + _REACH)))
    if not stays:
        period = " within a day of that time" if at else ""
        raise Refusal("no-game", f"No cards were sold to {party(account)}{period}. Check both.")
    if not at:  # A complaint is about a game that was played, not one that is waiting.
        stays = [stay for stay in stays if stay.began or stay.ended] or stays
    stays.sort(key=lambda stay: stay.distance(when))
    return [stay.game for stay in stays[: 1 + _NEARBY_GAMES]]


def _stays(source: Source, account: str, first: str, last: str) -> Iterator[_Stay]:
    stays: dict[str, _Stay] = {}
    kinds = (games.CardsSold, games.GameClosed, games.TableSettled, games.GameEnded)
    for _, entry in source.entries(*kinds, start=source.lines_before(first)):
        if entry.time > last:
            break
        match entry:
            case games.CardsSold() if entry.account == account and entry.time >= first:
                stays.setdefault(entry.game, _Stay(entry.game, entry.time))
            case games.GameClosed() if entry.game in stays:
                stays[entry.game].began = entry.time
            case games.TableSettled() if entry.account == account and entry.game in stays:
                stays[entry.game].ended = entry.time
            case games.GameEnded() if entry.game in stays:
                stay = stays.pop(entry.game)
                stay.ended = stay.ended or entry.time
                yield stay
    yield from stays.values()


def story_of(source: Source, game: str, focus: str) -> Story:
    bounds = [line for line, _ in source.entries(games.GameOpened, games.GameEnded, game=game)]
    if not bounds:
        fix = "An id is like g12. Or find the game with --account or --seat, and --at."
        raise Refusal("no-game", f"There is no game {game[:40]!r}. {fix}")
    chronicle = Chronicle(Perms(source.perm), focus)
    for line, entry in source.entries(*SETTING, end=bounds[0]):
        chronicle.see(line, entry)
    for line, entry in source.entries(start=bounds[0] - 1, end=bounds[-1] if bounds[1:] else None):
        ours = not isinstance(entry, GameEntry) or entry.game == game
        if ours and (story := chronicle.see(line, entry)):
            return story
    [story] = chronicle.unfinished()
    return story
