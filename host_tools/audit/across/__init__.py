"""Several linked halls' exports, each audited and then held against the others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from ballserver.ledger.money import dollars
from host_tools.audit import caveats, summary
from host_tools.audit.across.comparison import Link, compare
from host_tools.audit.across.dealings import Dealings
from host_tools.audit.exported import Progress
from host_tools.audit.report import Report
from host_tools.audit.run import audit
from host_tools.audit.trust import Trust
from host_tools.audit.wording import counted, printable


class Joint(Struct):
    ok: bool
    halls: list[Report]
    links: list[Link]
    problems: list[str]
    """With the choice of exports, rather than with any one of them."""


def audit_across(
    folders: Sequence[Path], trust: Trust | None = None, progress: Progress | None = None
) -> Joint:
    """Any one of the halls may have the trusted key. Each pairing vouches for the next."""
    trust = trust or Trust()
    halls = [Dealings() for _ in folders]
    reports = [
        audit(folder, replace(trust, hall=None), progress=progress, observer=hall)
        for folder, hall in zip(folders, halls, strict=True)
    ]
    pairs = [(host, member) for host in halls for member in halls if host.is_host_of(member)]
    problems = [
        f"{folder} is not linked with any of the other halls, by the keys in their journals."
        for folder, hall in zip(folders, halls, strict=True)
        if not any(hall in pair for pair in pairs)
    ]
    if len({report.origin for report in reports} - {""}) == 1 and not pairs:
        problems.append(
            "Several exports are for linked halls. To hold one hall's export against an earlier "
            "one, give that with --checkpoint."
        )
    if trust.hall and not any(str(trust.hall) in hall.keys for hall in halls):
        problems.append("None of these halls has the key that you gave.")
    links = [compare(*pair) for pair in pairs]
    for hall, report in zip(halls, reports, strict=True):
        met = {other.own_name for pair in pairs if hall in pair for other in pair}
        if met >= hall.peers.keys():
            settled = set(caveats.of_linked_play(report))
            report.caveats = [caveat for caveat in report.caveats if caveat not in settled]
    ok = all(each.ok for each in reports) and not any(link.disagreements for link in links)
    return Joint(ok and not problems, reports, links, problems)


def text(joint: Joint) -> Iterator[str]:
    count = len(joint.halls)
    yield f"PASSED: the {count} halls agree" if joint.ok else "FAILED"
    yield from map(summary.item, joint.problems)
    for link in joint.links:
        owes = (link.host, link.member) if link.owed_cents > 0 else (link.member, link.host)
        yield ""
        yield printable(
            f"{link.host} and {link.member}: {counted(link.games, 'game')} compared. "
            f"{owes[0]} owes {owes[1]} {dollars(abs(link.owed_cents))} for them."
        )
        yield from map(summary.item, link.disagreements)
        if link.unfinished:
            games = counted(link.unfinished, "more game")
            yield summary.item(f"Unfinished in one export or both, and so left for later: {games}.")
    for report in joint.halls:
        yield f"\n{'─' * 40}"
        yield from summary.text(report)
