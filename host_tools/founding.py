"""Making a new hall that is ready for this Hardway's terminals."""

from pathlib import Path

from ballserver import control
from ballserver.catalogue import Catalogue
from ballserver.folder import HallFolder
from ballserver.hall.commands.fleet import ApproveFirmware
from ballserver.hall.commands.manager import OpenJournal
from ballserver.rules.settings import Settings
from host_tools import release
from host_tools.author import author


def found(path: Path, settings: Settings, profile: str = "unrestricted") -> HallFolder:
    """A hall under a play-money profile, such as `free-play`, accepts any build of the firmware."""
    folder = HallFolder(path)
    folder.create(OpenJournal(settings, Catalogue(path).profile(profile), by=author()))
    approve_own_firmware(path)
    return folder


def approve_own_firmware(path: Path) -> str:
    """Returns the digest."""
    build = release.build()
    control.submit(path, ApproveFirmware(build.digest, build.version, by=author()))
    return build.digest
