"""Where a host's journal and a member's disagree. Either export may be the later one."""

from collections.abc import Iterator

from msgspec import Struct

from ballserver.ledger.money import dollars
from host_tools.audit import wording
from host_tools.audit.across.dealings import Dealings, Side
from host_tools.audit.report import MOST_FINDINGS


class Link(Struct):
    host: str
    member: str
    games: int = 0
    """Finished in both exports."""
    unfinished: int = 0
    owed_cents: int = 0
    """By the host to the member for the finished games, according to the host."""
    disagreements: list[str] = []


def compare(host: Dealings, member: Dealings) -> Link:
    link = Link(host.own_name, member.own_name)
    own = (key for key in member.joined if member.hosts[key] == host.own_name)
    for key in dict.fromkeys([*(key for key in host.hosted if key[0] == member.own_name), *own]):
        ours, theirs = host.hosted.get(key), member.joined.get(key)
        problem = next(_differences(ours, theirs, key[1] in host.ended, member.lines), "")
        if problem and len(link.disagreements) < MOST_FINDINGS:
            sides = ((ours, link.host), (theirs, link.member))
            named = ", ".join(f"{side.game} at {name}" for side, name in sides if side)
            link.disagreements.append(wording.printable(f"Game {named}: {problem}."))
        if theirs and theirs.over and (ours.over if ours else theirs.seal is None):
            link.games += 1
            link.owed_cents += ours.cents if ours else 0
        else:
            link.unfinished += 1
    if not member.peers.get(host.own_name, set()) & host.keys:
        link.disagreements.append("The member's journal never names this host's key.")
    return link


def _differences(
    host: Side | None, member: Side | None, host_ended: bool, member_lines: int
) -> Iterator[str]:
    if host and member:
        yield from _of_sales(host, member)
        yield from _of_play(host, member)
    elif host and host.size <= member_lines:
        yield (
            f"the member signed a checkpoint of {host.size:,} lines that closes its sales, and its "
            "export has no such close. It has two histories"
        )
    elif member and member.seal and host_ended:
        yield "the member was told that it made the close, but the host has none of its cards"


def _of_sales(host: Side, member: Side) -> Iterator[str]:
    if (host.size, host.root) != (member.size, member.root):
        yield (
            f"the member's checkpoint of {host.size:,} lines, which the host recorded, is not of "
            "the journal that the member exported. It has two histories"
        )
    if odd := {card for card, _ in host.cards.items() ^ member.cards.items()}:
        yield f"what the member sold and what the host played differ in {wording.cards(odd)}"


def _of_play(host: Side, member: Side) -> Iterator[str]:
    for call, (ours, theirs) in enumerate(zip(host.balls, member.balls, strict=False), 1):
        if ours != theirs:
            yield f"call {call} was ball {ours} at the host and ball {theirs} at the member"
    if host.seal != member.seal and _comparable(host, member, host.seal, member.seal):
        yield "the halls did not play under the same seal"
    if host.over and member.over and host.cents != -member.cents:
        yield (
            f"the host has {dollars(host.cents)} due to the member, and the member has "
            f"{dollars(-member.cents)}"
        )
    for stage in range(max(len(host.verdicts), len(member.verdicts))):
        told, heard = (side.verdicts[stage : stage + 1] for side in (host, member))
        if told != heard and _comparable(host, member, told, heard):
            yield f"stage {stage + 1} was not settled alike"
    if host.over and member.over and (host.void, host.balls) != (member.void, member.balls):
        yield "it did not end alike"


def _comparable(host: Side, member: Side, ours: object, theirs: object) -> bool:
    """What one hall lacks may be still to come, unless its game is over."""
    return bool((ours or host.over) and (theirs or member.over))
