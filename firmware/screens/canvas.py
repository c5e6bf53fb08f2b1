"""A glass that keeps its picture, and knows which boxes of it have changed."""

import framebuf

from firmware.screens.colours import PALETTE


class Canvas(framebuf.FrameBuffer):  # type: ignore[misc]
    """`buffer` is GS4_HMSB: two pixels a byte, the left one high. `palette` is 16 of 0xRRGGBB."""

    palette = PALETTE

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.buffer = bytearray(width * height // 2)
        self._changed: list[tuple[int, int, int, int]] = []
        super().__init__(self.buffer, width, height, framebuf.GS4_HMSB)

    def send(self, x: int, y: int, width: int, height: int, pixels: bytearray) -> None:
        self.blit((pixels, width, height, framebuf.GS4_HMSB), x, y)
        self._changed.append((x & ~1, y, (x + width + 1 & ~1) - (x & ~1), height))

    def take_dirty(self) -> "list[tuple[int, int, int, int]]":
        """Boxes changed since the last call, as x, y, width, height. Both x and width are even."""
        boxes, self._changed = self._changed, []
        return boxes
