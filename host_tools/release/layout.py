"""The files on a provisioned terminal. Flashing and the emulator both write exactly these."""

import json
import platform
import sys
from collections.abc import Mapping
from functools import lru_cache

import msgspec

from ballserver.updates.network import Network
from ballserver.updates.release import LOADER, PLAIN, Release
from firmware import loader
from firmware.crypto.curve import BASE
from firmware.link.statements import BASE_TABLE, HALL_TABLE
from firmware.storage import records
from firmware.storage.network import first_record
from firmware.storage.tables import encode_table

_table = lru_cache(maxsize=8)(encode_table)


def host_architecture() -> str:
    """What the unix port runs here. It emits machine code only on x86-64 Linux and the like."""
    return "x64" if platform.machine() == "x86_64" and sys.platform == "linux" else PLAIN


def firmware_files(release: Release, arch: str) -> dict[str, bytes]:
    """Both slots hold the image, so that one can say on screen that the other is damaged."""
    state = {
        "version": 1,
        "slot": loader.SLOTS[0],
        "digest": release.digest,
        "update": "",
        "number": 0,
    }
    return {
        **dict.fromkeys(loader.SLOTS, release.image(arch)),
        loader.STATE: json.dumps(state).encode(),
        "main.py": release.files[LOADER, "main.py"],
    }


def settings_files(
    identity: object, network: Network, board: str | Mapping[str, object], counter: int = 0
) -> dict[str, bytes]:
    """`identity` is a struct or mapping of the fields in docs/protocol.md."""
    own = msgspec.to_builtins(identity)
    contents = {
        "counter": {"reserved": counter},
        "identity": own,
        "network": first_record(msgspec.to_builtins(network)),
        "board": {"name": board} if isinstance(board, str) else dict(board),
    }
    return {
        **{records.file_name(name): records.encode(fields) for name, fields in contents.items()},
        BASE_TABLE: _table(BASE),
        HALL_TABLE: _table(bytes.fromhex(own["hall_key"])),
    }


def provisioned_files(
    release: Release,
    identity: object,
    network: Network,
    board: str | Mapping[str, object],
    *,
    arch: str | None = None,
    counter: int = 0,
) -> dict[str, bytes]:
    """Everything, in the order to write it: main.py comes last, so half a set never starts.

    An identity that has been used before needs a `counter` no lower than its last hello's.
    """
    return {
        **settings_files(identity, network, board, counter),
        **firmware_files(release, arch or host_architecture()),
    }
