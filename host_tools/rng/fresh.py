"""Fresh outcomes from the code that a hall runs, each from a new secret.

The book is held at zero and there is no witness. That is the hardest case, since whatever
variety the outcomes have must then come from the secret alone.
"""

import os
from collections.abc import Iterator

from ballserver import draw

_BOOK = bytes(32)


def orders(count: int, size: int) -> Iterator[tuple[int, ...]]:
    for _ in range(count):
        yield draw.order(os.urandom(draw.SECRET_BYTES), _BOOK, b"", size).balls


def raw(count_bytes: int) -> Iterator[bytes]:
    """The streams that orders are read from, before any scaling, one after another."""
    while count_bytes > 0:
        stream = draw.stream(os.urandom(draw.SECRET_BYTES), _BOOK, b"")[:count_bytes]
        count_bytes -= len(stream)
        yield stream
