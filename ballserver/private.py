"""Files that only their owner may read."""

import os
import tempfile
from pathlib import Path


def write_private(path: Path, data: bytes) -> None:
    """Replace the file whole. It is private from its first byte, and on disk before it is named."""
    descriptor, scratch = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        rename_durably(Path(scratch), path)
    finally:
        Path(scratch).unlink(missing_ok=True)


def rename_durably(source: Path, path: Path) -> None:
    """A power cut can undo a rename until its folder is on disk. Windows can't open a folder."""
    source.replace(path)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
