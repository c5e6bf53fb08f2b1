"""An emulated board's filesystem: a littlefs image laid out as MicroPython's rp2 port does."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from littlefs import LittleFS, LittleFSError, UserContext

from ballserver.refusal import Refusal

BLOCK_BYTES = 4096
PICO_W_BLOCKS = 212  # The smallest filesystem among the boards: 848 KiB.


@contextmanager
def claimed(image: Path) -> Iterator[None]:
    """Two users of one image would wreck it, and clone a terminal."""
    image.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(image.with_suffix(".lock"), thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise Refusal(
            "in-use", f"A terminal is already running in {image.parent}. Stop it, or use another."
        ) from None
    try:
        yield
    finally:
        lock.release()


def make(image: Path, blocks: int = PICO_W_BLOCKS) -> None:
    """An empty filesystem, unless there is an image already."""
    if not image.exists():
        with mounted(image, blocks):
            pass


@contextmanager
def mounted(image: Path, blocks: int = PICO_W_BLOCKS) -> Iterator[LittleFS]:
    """The image's files, to read or change while the board is off. A missing image is made."""
    before = image.read_bytes() if image.exists() else b""
    blocks = len(before) // BLOCK_BYTES or blocks
    context = UserContext(buffer=bytearray(before.ljust(blocks * BLOCK_BYTES, b"\xff")))
    # With `mount`, an image that won't mount is formatted, as the board itself would do.
    files = LittleFS(context, mount=True, block_size=BLOCK_BYTES, block_count=blocks, prog_size=256)
    try:
        yield files
    except LittleFSError as error:
        raise Refusal(
            "flash", f"{image} is full or damaged ({error.name}). Delete it to start afresh."
        ) from error
    files.unmount()
    if context.buffer != before:
        draft = image.with_suffix(".new")
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(context.buffer)  # It holds the terminal's keys.
        draft.replace(image)
