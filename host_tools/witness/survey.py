"""What a witness holds for each hall, for the regulator to read."""

from collections.abc import Iterator
from datetime import UTC, datetime

from msgspec import Struct

from ballserver.journal.checkpoint import Note
from ballserver.journal.entries.base import stamp
from host_tools.witness.register import Incident, Register


class Watched(Struct, frozen=True):
    origin: str
    keys: list[str]
    lines: int
    cosigned_at: str
    incidents: list[Incident]

    @property
    def forked(self) -> bool:
        """Only a fork is proof, since anyone can replay a checkpoint. A restore answers for it."""
        kinds = [each.kind for each in self.incidents if each.kind in ("fork", "restored")]
        return kinds[-1:] == ["fork"]


class Survey(Struct, frozen=True):
    ok: bool
    key: str
    halls: list[Watched]


def survey(register: Register) -> Survey:
    halls = [_watched(register, origin) for origin in register.origins()]
    return Survey(not any(hall.forked for hall in halls), str(register.signer.verifier), halls)


def describe(found: Survey) -> Iterator[str]:
    yield f"Witness {found.key}"
    if not found.halls:
        yield "It trusts no hall yet. Add one with: hardway witness trust DIR hall.vkey"
    for hall in found.halls:
        yield f"\n{hall.origin}{'' if hall.keys else ' (no key is trusted)'}"
        seen = f"{hall.lines:,} lines, cosigned at {hall.cosigned_at}"
        yield f"  {seen if hall.cosigned_at else 'No checkpoint yet'}"
        for incident in hall.incidents:
            yield f"  {incident.kind.upper()} at {incident.time}: {incident.detail}"


def _watched(register: Register, origin: str) -> Watched:
    lines, cosigned_at = 0, ""
    if latest := register.latest(origin):
        note = Note.parse(latest)
        time_s = max(note.cosigned_at_s(each.verifier.public_key) or 0 for each in register.signers)
        lines, cosigned_at = note.checkpoint.size, stamp(datetime.fromtimestamp(time_s, UTC))
    keys = [str(key) for key in register.keys(origin)]
    return Watched(origin, keys, lines, cosigned_at, register.incidents(origin))
