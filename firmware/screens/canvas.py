"""A 4-bit frame buffer that knows which of its pixels the display has not been sent.

Only `clear` marks pixels as changed. Every painter clears a box and then draws inside it, so the
cost of tracking is paid once a box instead of once a stroke.
"""

import framebuf

from firmware.screens.colours import PALETTE

_MOST_BOXES = 16


class Canvas(framebuf.FrameBuffer):  # type: ignore[misc]
    """`buffer` is GS4_HMSB: two pixels a byte, the left one high. `palette` is 16 of 0xRRGGBB."""

    palette = PALETTE

    def __init__(self, width: int, height: int) -> None:
        if width < 320 or height < 240 or width % 2:
            raise ValueError("the display must be at least 320x240, and of even width")
        self.width = width
        self.height = height
        self.buffer = bytearray(width * height // 2)
        self._changed: list[tuple[int, int, int, int]] = []
        super().__init__(self.buffer, width, height, framebuf.GS4_HMSB)

    def clear(self, x: int, y: int, width: int, height: int, colour: int) -> None:
        self.fill_rect(x, y, width, height, colour)
        left, top = max(x, 0) & ~1, max(y, 0)
        right, bottom = min(x + width + 1, self.width) & ~1, min(y + height, self.height)
        if right <= left or bottom <= top:
            return
        changed = self._changed
        for box in changed:
            if box[0] <= left and box[1] <= top and box[2] >= right and box[3] >= bottom:
                return
        if len(changed) == _MOST_BOXES:
            for box in changed:
                left, top = min(left, box[0]), min(top, box[1])
                right, bottom = max(right, box[2]), max(bottom, box[3])
            changed.clear()
        changed.append((left, top, right, bottom))

    def take_dirty(self) -> "list[tuple[int, int, int, int]]":
        """Boxes changed since the last call, as x, y, width, height. Both x and width are even."""
        boxes = [(x, y, right - x, bottom - y) for x, y, right, bottom in self._changed]
        self._changed.clear()
        return boxes
