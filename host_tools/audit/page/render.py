"""Writing the report. The hall's words are escaped, and the page may run only its own script."""

import base64
import hashlib
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime, tzinfo
from importlib import metadata, resources
from pathlib import Path
from zoneinfo import ZoneInfo

import jinja2

from ballserver.ledger.money import dollars
from ballserver.refusal import Refusal
from host_tools.audit import summary, wording
from host_tools.audit.page import charts
from host_tools.audit.page.dossier import Dossier, Selection
from host_tools.audit.page.expected import Calls, compare
from host_tools.audit.parsing import parse_time
from host_tools.audit.report import Report

_MARK = b'<meta name="generator" content="hardway audit">'
_MOST_DAYS = 62


def reporting(path: Path, selection: Selection, audit: Callable[..., Report]) -> Report:
    """Run an audit, which must take an `observer`, and write its report whatever the verdict."""
    _check_replaceable(path)
    with closing(Dossier(selection)) as dossier:
        report = audit(observer=dossier)
        _write(path, report, dossier)
    return report


def _check_replaceable(path: Path) -> None:
    """Asked before the audit starts, so that an hour's work doesn't end in a refusal."""
    if not path.parent.is_dir():
        raise Refusal("report", f"There is no folder {path.parent} to write the report in.")
    if path.exists():
        with path.open("rb") as file:
            start = file.read(400)
        if start and _MARK not in start:
            raise Refusal("exists", f"{path} holds something else. Give the report a new name.")


def _write(path: Path, report: Report, dossier: Dossier) -> None:
    zone: tzinfo = UTC
    with suppress(LookupError, ValueError, OSError):
        zone = ZoneInfo(dossier.settings.timezone)

    def local(time: str) -> str:
        when = parse_time(time)
        return f"{when.astimezone(zone):%Y-%m-%d %H:%M:%S}" if when else ""

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"dollars": dollars, "local": local, "counted": wording.counted}
    pages.globals |= {"charts": charts, "summary": summary, "mean": Calls.mean}
    script, style = _static("report.js"), _static("report.css")
    periods = _periods(dossier)
    page = pages.get_template("report.html").generate(
        report=report,
        dossier=dossier,
        zone=str(zone),
        written=f"{datetime.now(zone):%Y-%m-%d %H:%M}",
        version=metadata.version("hardway"),
        comparisons=[compare(played) for played in dossier.tally.played.values()],
        periods=periods,
        money_chart=_money_chart(periods) if periods else None,
        ball_charts=list(_ball_charts(dossier)),
        # JSON can spell "<" as an escape, and so never ends the script element that holds it.
        replays=(line.decode().replace("<", "\\u003c") for line in dossier.replays.lines()),
        script=script,
        style=style,
        policy=f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}",
    )
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as scratch:
        draft = Path(scratch) / "report"
        with draft.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
            file.writelines(page)
        draft.replace(path)


def _periods(dossier: Dossier) -> dict[str, Counter[str]]:
    """Money by day, or by month where there are too many days."""
    periods: dict[str, Counter[str]] = {}
    for day, moved in sorted(dossier.days.items()):
        name = f"{day:%Y-%m}" if len(dossier.days) > _MOST_DAYS else day.isoformat()
        periods.setdefault(name, Counter()).update(moved)
    for moved in periods.values():
        moved["sales"] = moved["purchase"] - moved["return"] - moved["refund"] - moved["unwon"]
    return periods


def _money_chart(periods: dict[str, Counter[str]]) -> charts.Chart:
    sales, prizes = (
        [min(max(moved[reason], 0), 10**15) / 100 for moved in periods.values()]
        for reason in ("sales", "prize")
    )
    return charts.bars(list(periods), sales, prizes, _short_dollars, most_labels=8)


def _short_dollars(amount: float) -> str:
    return f"${amount / 1000:,g}k" if amount >= 10_000 else f"${amount:,g}"


def _ball_charts(dossier: Dossier) -> Iterator[tuple[str, charts.Chart]]:
    for (size, source), balls in sorted(dossier.tally.balls.items()):
        numbers = range(1, size + 1)
        how = "keyed in" if source == "keyed" else "drawn"
        chart = charts.bars(
            [str(number) for number in numbers],
            [balls[number] for number in numbers],
            [balls.total() / size] * size,
            "{:,g}".format,
            most_labels=18,
        )
        yield f"{size}-ball games: {wording.counted(balls.total(), 'ball')} {how}", chart


def _static(name: str) -> str:
    return (resources.files(__package__) / "static" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
