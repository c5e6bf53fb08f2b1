"""The published vectors: RFC 4231, RFC 5869, FIPS 180-4 and RFC 8032."""

from io import BytesIO

from firmware.crypto import curve, ed25519
from firmware.crypto.comb import table_of
from firmware.crypto.mac import Hmac, hkdf
from firmware.crypto.sha512 import compress_fastest, sha512
from firmware.crypto.sha512_plain import compress as compress_plain
from firmware.crypto.slices import finish
from tests.firmware.portable import raises

ON_MICROPYTHON = True

BASE = BytesIO(table_of(curve.BASE))
ORDER = 2**252 + 27742317777372353535851937790883648493

# Seed, public key, message, signature.
RFC_8032 = [
    [bytes.fromhex(field) for field in vector]
    for vector in (
        (
            "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
            "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
            "",
            "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
            "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
        ),
        (
            "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
            "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
            "72",
            "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da"
            "085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00",
        ),
        (
            "c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7",
            "fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025",
            "af82",
            "6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac"
            "18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a",
        ),
    )
]


def test_hmac_with_a_short_key_and_a_long_one():
    short = Hmac(b"Jefe").tag(b"what do ya want for nothing?")
    assert short.hex() == "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
    long = Hmac(b"\xaa" * 131).tag(b"Test Using Larger Than Block-Size Key - Hash Key First")
    assert long.hex() == "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54"


def test_hkdf_with_and_without_a_salt():
    assert hkdf(b"\x0b" * 22, bytes(range(13)), bytes(range(0xF0, 0xFA)), 42).hex() == (
        "3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf34007208d5b887185865"
    )
    assert hkdf(b"\x0b" * 22, b"", b"", 42).hex() == (
        "8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d9d201395faa4b61a96c8"
    )


def test_sha512_of_abc():
    for compress in (compress_plain, compress_fastest):
        assert finish(sha512(b"abc", compress)).hex() == (
            "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a"
            "2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"
        )


def test_ed25519_signs_and_verifies():
    for seed, public, message, signature in RFC_8032:
        assert finish(ed25519.sign(seed, public, message, BASE)) == signature
        table = BytesIO(table_of(public))
        assert finish(ed25519.verify(public, message, signature, BASE, table))
        assert not finish(ed25519.verify(public, message + b"!", signature, BASE, table))


def test_a_signature_has_only_one_spelling():
    _, public, message, signature = RFC_8032[1]
    table = BytesIO(table_of(public))
    unreduced = (int.from_bytes(signature[32:], "little") + ORDER).to_bytes(32, "little")
    for other in (signature[:32] + unreduced, signature + b"\0", signature[:-1], b""):
        assert not finish(ed25519.verify(public, message, other, BASE, table))


def test_a_key_that_is_not_on_the_curve_gets_no_table():
    for encoded in (b"\x02" + bytes(31), b"\xff" * 32, curve.BASE[:-1]):
        with raises(ValueError, "not an Ed25519 public key"):
            table_of(encoded)
