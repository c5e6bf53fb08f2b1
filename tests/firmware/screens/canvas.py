"""A glass that keeps its picture, and the boxes that it was sent."""

import framebuf


class Canvas(framebuf.FrameBuffer):
    def __init__(self, width, height):
        self.width, self.height = width, height
        self.buffer, self._sent = bytearray(width * height // 2), []
        super().__init__(self.buffer, width, height, framebuf.GS4_HMSB)

    def send(self, x, y, width, height, pixels):
        self.blit((pixels, width, height, framebuf.GS4_HMSB), x, y)
        self._sent.append((x, y, width, height))

    def take_dirty(self):
        boxes, self._sent = self._sent, []
        return boxes
