"""The firmware's answers to questions put in hex, on whichever interpreter imports this."""

from io import BytesIO

from firmware.crypto import curve, ed25519, sha512
from firmware.crypto.comb import table_of
from firmware.crypto.ctr import Ctr
from firmware.crypto.mac import Hmac, hkdf
from firmware.crypto.sha512_plain import compress as compress_plain
from firmware.crypto.slices import finish

BASE = BytesIO(table_of(curve.BASE))


def _ctr(key, *parts):
    cipher = Ctr(key)
    return b"".join(bytes(cipher.apply(part)) for part in parts)


def _verify(key, message, *signatures):
    table = BytesIO(table_of(key))
    return bytes(finish(ed25519.verify(key, message, one, BASE, table)) for one in signatures)


FUNCTIONS = {
    "hmac": lambda key, message: Hmac(key).tag(message),
    "hkdf": lambda secret, salt, info: hkdf(secret, salt, info, 131),
    "ctr": _ctr,
    "sha512-plain": lambda message: finish(sha512.sha512(message, compress_plain)),
    "sha512": lambda message: finish(sha512.sha512(message)),
    "sign": lambda seed, key, message: finish(ed25519.sign(seed, key, message, BASE)),
    "verify": _verify,
}


def answers(name, questions):
    return [FUNCTIONS[name](*map(bytes.fromhex, question)).hex() for question in questions]


def uses_viper():
    return sha512.compress_fastest is not compress_plain
