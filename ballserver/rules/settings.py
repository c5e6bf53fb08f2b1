"""A hall's own settings. They are journalled, since money and draws depend on them."""

from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec import field

from ballserver.rules.rule import Rule


class Settings(Rule, frozen=True, omit_defaults=False):
    name: str
    timezone: str = "UTC"
    idle_ms: int = 300_000
    """A seat with no cards in play locks after this long without a press."""
    perm_cards: int = 9000
    """The size of a perm that the hall makes for itself."""
    witness_key: str = ""
    """The hex key that must sign each draw's book, if any."""
    witness_wait_ms: int = 60_000
    tax_thresholds_cents: dict[int, int] = field(
        default_factory=lambda: {2025: 120_000, 2026: 200_000}
    )
    """By year, the prize that must be reported on Form W-2G."""

    def local(self, time: datetime) -> datetime:
        return time.astimezone(ZoneInfo(self.timezone))

    def tax_threshold_cents(self, time: datetime) -> int | None:
        """A year that isn't listed takes the latest one before it, or else the first."""
        years, now = self.tax_thresholds_cents, self.local(time).year
        if not years:
            return None
        return years[max((year for year in years if year <= now), default=min(years))]
