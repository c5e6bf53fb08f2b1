"""Frame boundaries on a byte stream: SLIP (RFC 1055) with a size limit.

The end byte never occurs inside a frame, so after any noise the next one restores the framing.
Escaping is two `bytes.replace` calls, which run at C speed on both interpreters.
"""

MAX_FRAME_BYTES = 4096

_END = b"\xc0"
_ESCAPE = b"\xdb"
_ESCAPED_END = b"\xdb\xdc"
_ESCAPED_ESCAPE = b"\xdb\xdd"


def enframe(frame: bytes) -> bytes:
    """The bytes that carry `frame`. The leading end byte cuts it off from any noise before it."""
    return _END + frame.replace(_ESCAPE, _ESCAPED_ESCAPE).replace(_END, _ESCAPED_END) + _END


class Deframer:
    """Splits a stream into frames, holding at most one escaped frame's worth of bytes."""

    def __init__(self) -> None:
        self._partial = b""
        self._skipping = False

    def feed(self, data: bytes) -> "list[bytes | None]":
        """The frames that `data` completes. None stands for one that was over the limit."""
        frames: list[bytes | None] = []
        pieces = (self._partial + data).split(_END)
        self._partial = pieces.pop()
        for piece in pieces:
            if self._skipping:
                self._skipping = False
            elif piece:
                frame = piece.replace(_ESCAPED_END, _END).replace(_ESCAPED_ESCAPE, _ESCAPE)
                frames.append(frame if len(frame) <= MAX_FRAME_BYTES else None)
        if len(self._partial) > 2 * MAX_FRAME_BYTES and not self._skipping:
            self._skipping = True
            frames.append(None)
        if self._skipping:
            self._partial = b""
        return frames
