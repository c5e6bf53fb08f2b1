"""On seeded inputs, both interpreters give the same bytes as OpenSSL."""

import hashlib
import hmac
from functools import partial
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from host_tools.release import host_architecture
from tests.firmware.crypto import answers
from tests.firmware.interpreter import run_micropython


@pytest.fixture(params=["cpython", "micropython"])
def agree(request):
    ask = answers.answers
    if request.param == "micropython":
        ask = partial(run_micropython, answers.__name__, "answers")

    def agree(name, questions, reference):
        found = ask(name, [[part.hex() for part in question] for question in questions])
        assert found == [reference(*question).hex() for question in questions]

    return agree


@pytest.fixture
def some():
    return Random(75).randbytes


def test_hmac_for_keys_either_side_of_a_block(agree, some):
    questions = [(some(size), some(3 * size)) for size in range(131)]
    agree("hmac", questions, lambda key, message: hmac.digest(key, message, "sha256"))


def test_hkdf(agree, some):
    questions = [(some(32), some(size), some(size // 2)) for size in range(0, 90, 7)]
    agree("hkdf", questions, lambda ikm, salt, info: HKDF(SHA256(), 131, salt, info).derive(ikm))


def test_the_counter_runs_on_from_call_to_call(agree, some):
    def reference(key, *parts):
        return Cipher(algorithms.AES(key), modes.CTR(bytes(16))).encryptor().update(b"".join(parts))

    questions = [(some(32), some(size), bytes(272), some(4048)) for size in (0, 16, 256, 4048)]
    # Text that equals the keystream makes the integer zero, which must keep its length.
    questions.append((bytes(32), reference(bytes(32), bytes(32))))
    agree("ctr", questions, reference)


@pytest.mark.parametrize("name", ["sha512", "sha512-plain"])
def test_sha512_at_every_padding_length(agree, some, name):
    questions = [(some(size),) for size in range(260)] + [(b"\xff" * 999,), (bytes(999),)]
    agree(name, questions, lambda message: hashlib.sha512(message).digest())


def test_viper_is_what_ran_wherever_the_host_has_it():
    assert run_micropython(answers.__name__, "uses_viper") or host_architecture() == "plain"


def public(seed):
    return Ed25519PrivateKey.from_private_bytes(seed).public_key().public_bytes_raw()


def sign(seed, _, message):
    return Ed25519PrivateKey.from_private_bytes(seed).sign(message)


def test_signatures_are_the_same_bytes(agree, some):
    seeds = [some(32) for _ in range(60)]
    agree("sign", [(seed, public(seed), some(seed[0])) for seed in seeds], sign)


def test_a_flipped_bit_in_any_byte_of_a_signature_fails(agree, some):
    questions = []
    for seed in (some(32), some(32)):
        message = some(200)
        good = sign(seed, None, message)
        number = int.from_bytes(good, "little")
        bad = [(number ^ 1 << 8 * at + at % 8).to_bytes(64, "little") for at in range(64)]
        questions.append((public(seed), message, good, *bad))
    agree("verify", questions, lambda *_: b"\1" + bytes(64))
