"""Compiles the firmware into a release, and lays out a terminal's files."""

from ballserver.updates.network import Network
from ballserver.updates.release import Release
from host_tools.release.compiler import build
from host_tools.release.layout import firmware_files, host_architecture, provisioned_files

__all__ = [
    "Network",
    "Release",
    "build",
    "firmware_files",
    "host_architecture",
    "provisioned_files",
]
