"""Puts firmware, keys and settings straight into an emulated board's flash, skipping the REPL."""

from firmware.storage import records
from host_tools.emulator import flash
from host_tools.emulator.terminal import EmulatedTerminal
from host_tools.release import Network, Release, build, provisioned_files

_COUNTER = records.file_name("counter")


def wifi(host: str, port: int) -> Network:
    """Settings that reach a server through the emulator's access point."""
    return Network("wifi", host, port, "emulator", "emulated-passphrase")


def provision(
    terminal: EmulatedTerminal, identity: object, network: Network, release: Release | None = None
) -> None:
    """Call it before each start. Everything is replaced but the hello counter, which goes on.

    `identity` is what enrolment gave, and the default `release` is a build of the sources.
    """
    wanted = provisioned_files(
        release or build(),
        identity,
        network,
        terminal.board,
        arch=terminal.architecture,
    )
    with flash.claimed(terminal.flash):
        flash.make(terminal.flash, terminal.flash_blocks)
        with flash.mounted(terminal.flash) as files:
            if _COUNTER in files.listdir("/"):
                del wanted[_COUNTER]
            for name, content in wanted.items():
                with files.open(name, "wb") as file:
                    file.write(content)
