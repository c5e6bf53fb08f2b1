"""A report in words and figures, for the terminal and for the printed report alike."""

import textwrap
from collections.abc import Iterator

from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from host_tools.audit.report import Report
from host_tools.audit.wording import counted, printable

_WIDTH = 100
_SHOWN_EXCEPTIONS = 10
_MOVED = {
    "deposit": "Cash taken in",
    "cash-out": "Cash paid out",
    "purchase": "Cards sold",
    "return": "Unplayed cards returned",
    "refund": "Refunded in void games",
    "prize": "Prizes",
}
_SELDOM = {
    "unwon": "Unwon pots given back",
    "adjustment": "Adjustments, either way",
    "variance": "Drawers over or short",
}
_HELD = {
    "player": "Players' accounts",
    "paper": "Owed to walk-ins",
    "held": "Prizes held for tax",
    "credit": "Free games not yet played",
    "game": "Stakes in open games",
    "jackpot": "Jackpots",
    "pot": "Pots carried at tables",
    "hall": "Owed to linked halls",
    accounts.HOUSE: "The house's result",
}


def money_moved(report: Report) -> list[tuple[str, int]]:
    moved = report.moved_cents
    labels = _MOVED | {reason: label for reason, label in _SELDOM.items() if reason in moved}
    if report.counts.hands:
        labels["purchase"] = "Cards sold, seats and bets"
    return [(label, moved.get(reason, 0)) for reason, label in labels.items()]


def money_held(report: Report) -> list[tuple[str, int]]:
    """Whose the cash is at the end. It adds up to all cash taken in, less all paid out, give or
    take the drawers' variances."""
    held = {_HELD["player"]: 0}
    for account, cents in report.balances.items():
        if (kind := accounts.kind_of(account)) != "cash":
            label = _HELD.get(kind, "Other accounts")
            held[label] = held.get(label, 0) + cents
    return list(held.items())


def checked(report: Report) -> str:
    counts = report.counts
    hands = f"{counted(counts.hands, 'hand')} at tables, " * bool(counts.hands)
    return (
        f"{counted(counts.games, 'game')} played and {counts.voids:,} voided, {hands}"
        f"{counted(counts.draws, 'draw')}, {counted(counts.cards, 'card')}, "
        f"{counted(counts.transfers, 'transfer')} and {counted(counts.signatures, 'signature')}"
    )


def text(report: Report) -> Iterator[str]:
    yield report.verdict.upper() if report.ok else report.verdict.replace("Failed", "FAILED")
    if report.findings:
        yield ""
    for finding in report.findings:
        again = f" (And {counted(finding.repeats, 'later line')} like it.)" * bool(finding.repeats)
        yield item(finding.problem + again, finding.line)
    if not report.counts.lines and not report.ok:
        return
    yield f"\n{report.hall} ({report.origin})"
    if report.counts.lines:
        period = f"{report.first_time[:19]}Z to {report.last_time[:19]}Z"
        yield f"  Lines {report.first_line:,} to {report.last_line:,}, {period}"
    yield textwrap.fill(checked(report), _WIDTH, initial_indent="  ", subsequent_indent="  ")
    yield "\nPlay money" if report.play_money else "\nMoney"
    for label, cents in (*money_moved(report), *money_held(report)):
        yield f"  {label:<28}{dollars(cents):>16}"
    if count := report.counts.exceptions:
        yield f"\n{counted(count, 'exception')}: possible in honest play, but worth a look"
        for exception in report.exceptions[:_SHOWN_EXCEPTIONS]:
            yield item(exception.what, exception.line)
        if count > _SHOWN_EXCEPTIONS:
            yield f"  …and {count - _SHOWN_EXCEPTIONS:,} more. --report FILE lists them all."
    if report.caveats:
        yield "\nTaken on trust"
        yield from map(item, report.caveats)


def item(words: str, line: int | None = None) -> str:
    words = printable(f"Line {line}: {words}" if line else words)
    return textwrap.fill(
        words, _WIDTH, initial_indent="  - ", subsequent_indent="    ", break_on_hyphens=False
    )
