"""What a witness signs: only a checkpoint that extends the last, and only prefixes of that.

The answers and their order are those of C2SP tlog-witness v1.0.0.
"""

import logging
from http import HTTPStatus
from typing import NamedTuple

import msgspec

from ballserver.journal import handover, merkle
from ballserver.journal.checkpoint import Checkpoint, Note
from ballserver.refusal import Refusal
from ballserver.witness import wire
from host_tools.witness.register import Kind, Register

log = logging.getLogger(__name__)

_EMPTY_ROOT = merkle.root_of([])


class Reply(NamedTuple):
    status: HTTPStatus
    body: bytes
    content_type: str = "text/plain; charset=utf-8"


def saying(status: HTTPStatus, message: str) -> Reply:
    return Reply(status, f"{message}\n".encode())


_UNKNOWN = saying(HTTPStatus.NOT_FOUND, "This witness does not know that origin.")
_UNPROVEN = saying(HTTPStatus.UNPROCESSABLE_ENTITY, "The consistency proof does not verify.")


def add_checkpoint(register: Register, body: bytes, time_s: int) -> Reply:
    try:
        addition = wire.Addition.decode(body)
        note = Note.parse(addition.note)
    except Refusal as refusal:
        return saying(HTTPStatus.BAD_REQUEST, refusal.message)
    with register.transaction():
        keys = register.keys(note.checkpoint.origin)
        if not keys:
            return _UNKNOWN
        if not (signers := [key for key in keys if note.is_signed_by(key)]):
            return saying(HTTPStatus.FORBIDDEN, "No key trusted for that origin signed this.")
        signed = note.only_from(signers)
        if refused := _check_extension(register, addition, note.checkpoint, signed):
            return refused
        cosignature = register.cosign(note, time_s)
        register.accept(note.checkpoint.origin, signed + cosignature)
    return Reply(HTTPStatus.OK, cosignature)


def sign_books(register: Register, body: bytes) -> Reply:
    """No time is signed, so a book has one signature however often a hall asks for it."""
    try:
        request = msgspec.json.decode(body, type=wire.Books)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        return saying(HTTPStatus.BAD_REQUEST, f"This is not a request to sign books: {error}.")
    with register.transaction():
        if not register.keys(request.origin):
            return _UNKNOWN
        held = _held(register, request.origin)
    if request.size != held.size:
        return _conflict(held)
    books = request.books
    if not all(
        merkle.proves_consistency(b.size, b.root, held.size, held.root, b.proof) for b in books
    ):
        return _UNPROVEN
    signers = {each.verifier.public_key.hex(): each for each in register.signers}
    if (signer := signers.get(request.key) if request.key else register.signer) is None:
        return saying(HTTPStatus.BAD_REQUEST, "This witness does not hold that key.")
    signatures = [signer.sign(Checkpoint(held.origin, b.size, b.root).body) for b in books]
    return Reply(
        HTTPStatus.OK, msgspec.json.encode(wire.Signatures(signatures)), "application/json"
    )


def hand_over(register: Register, body: bytes) -> Reply:
    """A hall may change its key by itself. A change of origin is for the regulator to accept."""
    try:
        handovers = msgspec.json.decode(body, type=wire.Handovers).handovers
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        return saying(HTTPStatus.BAD_REQUEST, f"This is not a list of handovers: {error}.")
    with register.transaction():
        for each in handovers:
            is_trusted = each.origin == each.old_origin and each.old in register.keys(each.origin)
            if is_trusted and handover.is_sound(each):
                register.distrust(each.old)
                register.trust(each.new)
                log.warning("%s has changed its key to %s", each.origin, each.new)
    return saying(HTTPStatus.OK, "Each sound handover from a trusted key has been followed.")


def _check_extension(
    register: Register, addition: wire.Addition, new: Checkpoint, signed: bytes
) -> Reply | None:
    def keep(kind: Kind, detail: str) -> None:
        if register.note(kind, detail, signed):
            log.log(
                logging.CRITICAL if kind == "fork" else logging.WARNING,
                "%s: %s",
                new.origin,
                detail,
            )

    held = _held(register, new.origin)
    if addition.old_size > new.size:
        return saying(HTTPStatus.BAD_REQUEST, "The old size is above the checkpoint's.")
    if new.size == held.size and new.root != held.root:
        keep("fork", f"The hall signed two different journals of {new.size:,} lines.")
        return _conflict(held)
    if addition.old_size != held.size:
        if new.size < held.size:
            keep("behind", f"{new.size:,} lines were offered after {held.size:,} were accepted.")
        return _conflict(held)
    if not merkle.proves_consistency(held.size, held.root, new.size, new.root, addition.proof):
        keep("unproven", f"{new.size:,} lines were not shown to extend the {held.size:,} held.")
        return _UNPROVEN
    return None


def _held(register: Register, origin: str) -> Checkpoint:
    latest = register.latest(origin)
    return Note.parse(latest).checkpoint if latest else Checkpoint(origin, 0, _EMPTY_ROOT)


def _conflict(held: Checkpoint) -> Reply:
    return Reply(HTTPStatus.CONFLICT, b"%d\n" % held.size, wire.SIZE_TYPE)
