"""Handovers: how whoever trusts one of a hall's keys comes to trust the next (docs/keys.md).

A handover says nothing of the journal, so a terminal or a witness can check it alone, and a hall
that is restored from an older backup can record it again.
"""

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from ballserver.journal.entries.hall import KeyChanged
from ballserver.journal.keys import Signer, Verifier, is_signed
from firmware.wire.frames import statement

KIND = "key"


def handover_text(old: Verifier, new: Verifier) -> str:
    fields = {"old_key": old.public_key.hex(), "origin": new.name, "hall_key": new.public_key.hex()}
    return msgspec.json.encode(fields).decode()


def signed_bytes(old: Verifier, new: Verifier) -> bytes:
    return statement(KIND, old.name, handover_text(old, new))


def hand_over(old: Signer, new: Signer, by: str) -> KeyChanged:
    was, will_be = old.verifier, new.verifier
    keys = (was.name, was.public_key.hex(), will_be.name, will_be.public_key.hex())
    signed = signed_bytes(was, will_be)
    return KeyChanged(*keys, old.sign(signed).hex(), new.sign(signed).hex(), by)


def is_sound(handover: KeyChanged) -> bool:
    old, new = handover.old, handover.new
    signed = signed_bytes(old, new)
    signatures = ((old, handover.old_signature), (new, handover.signature))
    return all(is_signed(key.public_key, signed, bytes.fromhex(each)) for key, each in signatures)


def lineage(key: Verifier, handovers: Iterable[KeyChanged]) -> list[Verifier]:
    """The keys from which sound handovers lead to `key`, oldest first and ending with it."""
    keys, leading_to = [key], {each.new: each for each in handovers if is_sound(each)}
    while handover := leading_to.pop(keys[0], None):
        keys.insert(0, handover.old)
    return keys


def undated(handover: KeyChanged) -> KeyChanged:
    return replace(handover, time="")
