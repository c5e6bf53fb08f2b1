"""What a hall keeps for its terminals to fetch: releases, and settings that hold a password.

Neither is in the journal, which names a release by its digest and settings by a random label.
"""

import re
import secrets
from pathlib import Path

import msgspec

from ballserver.private import write_private
from ballserver.refusal import Refusal
from ballserver.updates.network import Network
from ballserver.updates.release import Release, read_release
from ballserver.versions import read_versioned

_MAX_SETTINGS_BYTES = 16_384


class _SettingsFile(msgspec.Struct):
    version: int
    settings: Network


class Shelf:
    def __init__(self, hall_dir: Path) -> None:
        self._folder = hall_dir / "updates"

    def put_release(self, release: Release) -> None:
        self._put(f"{release.digest}.zip", release.archive())

    def put_network(self, network: Network) -> str:
        """Returns the label. A hash would let anyone with the journal guess at the password."""
        label = secrets.token_hex(16)
        self._put(f"{label}.json", msgspec.json.encode(_SettingsFile(1, network)))
        return label

    def release(self, digest: str) -> Release:
        release = read_release(self._find(digest, ".zip"))
        if release.digest != digest:
            raise Refusal("update", f"{self._folder} holds another release as {digest}.")
        return release

    def network(self, label: str) -> Network:
        path = self._find(label, ".json")
        if kept := read_versioned(path, _SettingsFile, 1, _MAX_SETTINGS_BYTES):
            return kept.settings
        raise Refusal("update", f"{path} is damaged. Order the change again.")

    def _put(self, name: str, data: bytes) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        write_private(self._folder / name, data)

    def _find(self, name: str, suffix: str) -> Path:
        path = self._folder / f"{name}{suffix}"
        if not (re.fullmatch(r"[0-9a-f]{32,64}", name) and path.is_file()):
            raise Refusal("update", f"{path} is missing. Order the change again.")
        return path
