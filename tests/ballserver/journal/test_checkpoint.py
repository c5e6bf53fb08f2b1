import base64
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from hypothesis import given
from hypothesis import strategies as st

from ballserver.journal.checkpoint import MAX_NOTE_BYTES, Checkpoint, Note
from ballserver.journal.keys import COSIGNS, Signer, Verifier
from ballserver.refusal import Refusal

HALL = Signer("hall.example/one", bytes(32))
WITNESS = Signer("witness.example", b"\1" * 32, COSIGNS)
CHECKPOINT = Checkpoint(HALL.verifier.name, 12, bytes(32))
NOTE = CHECKPOINT.signed_by(HALL)


def line(name, signature):
    return f"— {name} {base64.b64encode(signature).decode()}\n".encode()


def test_a_note_reads_back_and_belongs_only_to_its_signer():
    note = Note.parse(NOTE)
    assert note.checkpoint == CHECKPOINT
    assert note.is_signed_by(HALL.verifier)
    assert not note.is_signed_by(Signer(HALL.verifier.name, b"\2" * 32).verifier)
    assert not Note.parse(NOTE.replace(b"\n12\n", b"\n13\n")).is_signed_by(HALL.verifier)


def test_sixteen_large_signatures_by_strangers_are_read_and_ignored():
    note = Note.parse(NOTE + b"".join(line(f"s{n}", bytes(5000)) for n in range(16)))
    assert note.is_signed_by(HALL.verifier)
    assert note.only_from([HALL.verifier]) == NOTE


def test_a_bad_signature_in_a_known_keys_name_spoils_the_note():
    forged = line(HALL.verifier.name, HALL.verifier.key_id + bytes(64))
    assert not Note.parse(NOTE + forged).is_signed_by(HALL.verifier)


def test_a_cosignature_covers_its_time_and_any_extension_lines():
    text = CHECKPOINT.body + b"an extension\n"
    signed = text + b"\n" + line(HALL.verifier.name, HALL.verifier.key_id + HALL.sign(text))
    cosignature = Note.parse(signed).cosignature(WITNESS, 1_800_000_000)

    dash, name, encoded = cosignature.decode().split()
    raw, key = base64.b64decode(encoded), WITNESS.verifier.public_key
    assert (dash, name, len(raw)) == ("—", "witness.example", 76)
    assert raw[:4] == sha256(b"witness.example\n\4" + key).digest()[:4]
    assert int.from_bytes(raw[4:12], "big") == 1_800_000_000
    message = b"cosignature/v1\ntime 1800000000\n" + text
    Ed25519PublicKey.from_public_bytes(key).verify(raw[12:], message)

    assert Note.parse(signed + cosignature).cosigned_at_s(key) == 1_800_000_000
    assert Note.parse(NOTE + cosignature).cosigned_at_s(key) is None
    later = line(name, raw[:11] + b"\1" + raw[12:])
    assert Note.parse(signed + later).cosigned_at_s(key) is None


@pytest.mark.parametrize(
    "note",
    [
        b"",
        CHECKPOINT.body,
        CHECKPOINT.body + b"\n",
        NOTE[:-1],
        NOTE + b"\n",
        NOTE.replace(b"\n", b"\r\n"),
        NOTE.replace(b"\n12\n", b"\n012\n"),
        NOTE.replace(b"\n12\n", b"\n%d\n" % 2**63),
        NOTE.replace(b"AAA=\n", b"AAB=\n", 1),
        NOTE.replace(b"one\n", b"\xff\n"),
        NOTE.replace(b"one\n", b"o\tne\n"),
        NOTE.replace("—".encode(), b"-"),
        NOTE + line("short", bytes(4)),
        NOTE + line("a+b", bytes(68)),
        NOTE + line("many", bytes(68)) * 100,
        NOTE + line("large", bytes(MAX_NOTE_BYTES)),
    ],
    ids=range(16),
)
def test_a_malformed_note_is_refused(note):
    with pytest.raises(Refusal, match="not a signed checkpoint"):
        Note.parse(note)


@given(st.integers(0, len(CHECKPOINT.body)), st.integers(1, 255))
def test_no_changed_byte_of_the_text_passes(at, change):
    damaged = NOTE[:at] + bytes([NOTE[at] ^ change]) + NOTE[at + 1 :]
    try:
        passes = Note.parse(damaged).is_signed_by(HALL.verifier)
    except Refusal:
        passes = False
    assert not passes


@pytest.mark.parametrize("key", [HALL.verifier, WITNESS.verifier])
def test_a_verifier_key_reads_back_unless_it_is_changed(key):
    assert Verifier.parse(f"{key}\n") == key
    other_type = Verifier(key.name, key.public_key, b"\2")
    for damaged in (f"x{key}", str(key)[:-4], str(other_type), str(Verifier("a b", bytes(32))), ""):
        with pytest.raises(Refusal, match="not a verifier key"):
            Verifier.parse(damaged)
