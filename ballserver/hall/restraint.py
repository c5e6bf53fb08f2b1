"""What a player has asked the hall to hold them to: an exclusion, and limits for any 24 hours."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from msgspec import Struct

from ballserver.journal.entries import money
from ballserver.journal.entries.base import stamp

DAY = timedelta(hours=24)
FOR_LIFE = "9999-01-01T00:00:00.000Z"

Limited = Literal["deposit", "spend"]


class Limits(NamedTuple):
    deposit_cents: int | None = None
    spend_cents: int | None = None


class Restraint(Struct):
    excluded_until: str = ""
    limits: Limits = Limits()
    eased: Limits | None = None
    """Looser limits, which wait out a day so that they can't be raised in the heat of a loss."""
    eased_from: str = ""
    used: dict[Limited, dict[str, int]] = {}
    """Cents by the hour, so that a day of fast play is at most 25 figures."""

    def excludes(self, now: datetime) -> bool:
        return stamp(now) < self.excluded_until

    def limits_at(self, now: datetime) -> Limits:
        return self.eased if self.eased and stamp(now) >= self.eased_from else self.limits

    def left_cents(self, what: Limited, now: datetime) -> int | None:
        limits = self.limits_at(now)
        limit_cents = limits.deposit_cents if what == "deposit" else limits.spend_cents
        if limit_cents is None:
            return None
        return max(limit_cents - sum(self._recent(what, now).values()), 0)

    def use(self, what: Limited, cents: int, time: str) -> None:
        now = datetime.fromisoformat(time)
        hours = self.used[what] = self._recent(what, now)
        hours[_hour(now)] = hours.get(_hour(now), 0) + cents

    def refund(self, cents: int) -> None:
        """A stake that came back was never spent."""
        hours = self.used.get("spend", {})
        for hour in sorted(hours, reverse=True):
            taken_cents = min(cents, hours[hour])
            hours[hour], cents = hours[hour] - taken_cents, cents - taken_cents

    def apply(self, entry: money.AccountEntry) -> None:
        now = datetime.fromisoformat(entry.time)
        match entry:
            case money.AccountExcluded():
                self.excluded_until = max(self.excluded_until, exclusion_end(now, entry.days))
            case money.ExclusionLifted():
                self.excluded_until = ""
            case money.LimitsSet():
                asked = Limits(entry.deposit_cents, entry.spend_cents)
                self.limits = Limits(*map(_stricter, self.limits_at(now), asked))
                self.eased = None if asked == self.limits else asked
                self.eased_from = stamp(now + DAY)

    def _recent(self, what: Limited, now: datetime) -> dict[str, int]:
        since = _hour(now - DAY)
        return {hour: cents for hour, cents in self.used.get(what, {}).items() if hour >= since}


def exclusion_end(now: datetime, days: int | None) -> str:
    return FOR_LIFE if days is None else stamp(now + timedelta(days=days))


def _hour(time: datetime) -> str:
    return stamp(time)[: len("2026-01-01T00")]


def _stricter(one: int | None, other: int | None) -> int | None:
    return min((cents for cents in (one, other) if cents is not None), default=None)
