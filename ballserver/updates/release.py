"""A firmware release: one manifest, and the files it lists for every architecture.

The digest is the SHA-256 of the manifest, so it covers every byte that any terminal runs.
"""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from ballserver.refusal import Refusal

ANY = "any"  # bytecode and data, the same everywhere
LOADER = "loader"  # listed for checking, but in no image
PLAIN = "plain"  # an image with no machine code, for any other processor
NATIVE = ("x64", "armv6m", "armv7emsp", "xtensawin")
ARCHITECTURES = (*NATIVE, PLAIN)

MAX_RELEASE_BYTES = 8 << 20
_MANIFEST = "manifest.txt"
_MAGIC = "hardway-firmware"
_FORMAT = "1"


@dataclass(frozen=True)
class Release:
    version: str
    build: str  # "release", or "test" for one that accepts injected presses
    files: Mapping[tuple[str, str], bytes]  # by architecture and path

    @cached_property
    def manifest(self) -> bytes:
        lines = [f"{_MAGIC} {_FORMAT} {self.version} {self.build}\n"]
        lines += [
            f"{sha256(data).hexdigest()} {len(data)} {arch} {path}\n"
            for (arch, path), data in sorted(self.files.items())
        ]
        return "".join(lines).encode()

    @cached_property
    def digest(self) -> str:
        return sha256(self.manifest).hexdigest()

    def members(self, arch: str) -> dict[str, bytes]:
        """The files of one architecture's image, in the image's order."""
        ordered = sorted(self.files.items())
        return {path: data for (owner, path), data in ordered if owner in (ANY, arch)}

    def image(self, arch: str) -> bytes:
        """What a slot holds: a 32-byte header, the manifest, then the files end to end."""
        header = f"hardway/1 {arch} {len(self.manifest)}".ljust(31) + "\n"
        return b"".join((header.encode(), self.manifest, *self.members(arch).values()))

    def archive(self) -> bytes:
        """A ZIP file whose bytes depend on nothing but the release."""
        entries = {f"{arch}/{path}": data for (arch, path), data in sorted(self.files.items())}
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in {_MANIFEST: self.manifest, **entries}.items():
                info = zipfile.ZipInfo(name)
                info.create_system, info.external_attr = 3, 0o644 << 16
                archive.writestr(info, data)
        return buffer.getvalue()


def read_release(path: Path) -> Release:
    """Read an archive, checking every file against its manifest."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(info.file_size for info in archive.infolist()) > MAX_RELEASE_BYTES:
                raise Refusal("release", f"{path} holds over 8 MiB, too much for a release.")
            manifest = archive.read(_MANIFEST)
            heading, *lines = manifest.decode().splitlines()
            if heading.split()[0] == _MAGIC and heading.split()[1] != _FORMAT:
                raise Refusal("release", f"{path} is from a newer Hardway. Upgrade to read it.")
            _, _, version, build = heading.split()
            names = [line.split()[2:] for line in lines]
            files = {(arch, name): archive.read(f"{arch}/{name}") for arch, name in names}
        release = Release(version, build, files)
        if release.manifest == manifest and all(map(str.isdecimal, version.split("."))):
            return release
    except (zipfile.BadZipFile, KeyError, IndexError, ValueError, EOFError, RuntimeError):
        pass
    raise Refusal(
        "release",
        f"{path} is damaged, or is not a firmware release. `hardway terminal build` makes one.",
    )
