"""Rewrites a module so that mpy-cross leaves out what a board would only carry around.

Every name costs a board heap for as long as it runs. The source stays ordinary Python, and the
rewritten module does the same, with every line still at its number.
"""

import re

_TYPING_FLAG = re.compile(rb"^TYPE_CHECKING = False$", re.MULTILINE)
_TYPING_BLOCK = re.compile(rb"^if TYPE_CHECKING:$", re.MULTILINE)
_PRIVATE_NUMBER = re.compile(
    rb"^(_[A-Z][A-Z0-9_]*) = (0x[0-9A-Fa-f]{1,7}|[0-9_]{1,9})(?= *(#|$))", re.MULTILINE
)
_HEX_TABLE = re.compile(rb'bytes\.fromhex(\((?:\s+"[0-9a-f]+")+\s+\))')
_HEX_LINE = re.compile(rb'"([0-9a-f]+)"')


def fold(source: bytes) -> bytes:
    def inlined(definition: re.Match[bytes]) -> bytes:
        # `const` replaces only the uses that follow it, and leaves no private global behind.
        used_earlier = definition[1] in source[: definition.start()]
        return definition[0] if used_earlier else b"%s = const(%s)" % definition.group(1, 2)

    def as_bytes(table: re.Match[bytes]) -> bytes:
        # Otherwise the text stays on the heap beside the bytes, at twice their size.
        return _HEX_LINE.sub(lambda line: b"%r" % bytes.fromhex(line[1].decode()), table[1])

    source = _HEX_TABLE.sub(as_bytes, source)
    folded = _TYPING_BLOCK.sub(b"if False:", _PRIVATE_NUMBER.sub(inlined, source))
    return _TYPING_FLAG.sub(b"", folded) if folded.count(b"TYPE_CHECKING") == 1 else folded
