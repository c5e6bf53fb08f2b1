"""Amounts as people read and type them."""

import re
import unicodedata

from ballserver.refusal import Refusal

MAX_AMOUNT_CENTS = 100_000_000
_MAX_TYPED_CHARACTERS = 32
_AMOUNT = re.compile(r"(?P<dollars>[1-9]\d{0,2}(,\d{3})+|\d*)(\.(?P<cents>\d{0,2}))?", re.ASCII)


def dollars(cents: int) -> str:
    whole, part = divmod(abs(cents), 100)
    return f"{'-' if cents < 0 else ''}${whole:,}.{part:02}"


def parse_amount(typed: str, *, zero: bool = False) -> int:
    """Cents from `20`, `$20.00` or `1,000.50`. Anything that reads two ways is asked about."""
    if len(typed) > _MAX_TYPED_CHARACTERS:
        raise Refusal("amount", "That is too long for an amount. Type it like 20 or 20.50.")
    text = unicodedata.normalize("NFKC", typed).strip().strip("$").strip()
    if european := re.fullmatch(r"(\d+),(\d{1,2})", text):
        raise _ambiguous(typed, f"{european[1]}.{european[2]:0<2}", european[1] + european[2])
    if grouped := re.fullmatch(r"([1-9]\d{0,2})\.(\d{3})", text):
        raise _ambiguous(typed, f"{grouped[1]}.{grouped[2][:2]}", f"{grouped[1]},{grouped[2]}")
    match = _AMOUNT.fullmatch(text)
    if not match or not text.strip("."):
        raise Refusal("amount", f"{typed!r} is not an amount. Type it like 20 or 1,000.50.")
    whole = int(match["dollars"].replace(",", "") or 0)
    return check_amount(whole * 100 + int((match["cents"] or "").ljust(2, "0")), zero=zero)


def check_amount(cents: int, *, zero: bool = False) -> int:
    least = 0 if zero else 1
    if not least <= cents <= MAX_AMOUNT_CENTS:
        bounds = f"{dollars(least)} and {dollars(MAX_AMOUNT_CENTS)}"
        raise Refusal("amount", f"An amount must be between {bounds}, not {dollars(cents)}.")
    return cents


def _ambiguous(typed: str, one: str, other: str) -> Refusal:
    question = f"Does {typed!r} mean ${one} or ${other}? Type it again as one of those."
    return Refusal("ambiguous-amount", question)
