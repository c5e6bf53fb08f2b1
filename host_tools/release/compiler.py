"""The same sources and the same mpy-cross give the same digest, wherever they are built.

A module that uses viper is compiled once for each architecture and left out of the plain image,
so whoever imports one needs a fallback. Builds are cached under a hash of their inputs, and are
put there by renaming, so any number of processes can build at once.
"""

import os
import re
import subprocess
import tempfile
from hashlib import sha256
from importlib import metadata
from pathlib import Path

import firmware
from ballserver.refusal import Refusal
from ballserver.updates.release import ANY, LOADER, NATIVE, Release, read_release
from host_tools.micropython import cache_folder
from host_tools.release.folding import fold
from host_tools.release.parameters import share_parameters
from host_tools.release.shortening import hide_constants, shorten

SOURCE = Path(firmware.__file__).parent

_PACKAGING = ("manifest.py", "package.json")
_MACHINE_CODE = re.compile(rb"^\s*@micropython\.(viper|native)\b", re.MULTILINE)
_CACHED_BUILDS = 40
_LEAN, _TRACEABLE = "-O3", "-O0"


def sources(test: bool = False, folder: Path = SOURCE) -> dict[str, bytes]:
    """The firmware's modules and data, by path within its package."""
    found = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        hidden = any(part.startswith((".", "__pycache__")) for part in name.split("/"))
        left_out = name in _PACKAGING or (name.startswith("testing/") and not test)
        if path.is_file() and not (hidden or left_out or name.endswith(("~", ".md", ".txt"))):
            data = path.read_bytes()
            found[name] = data.replace(b"\r\n", b"\n") if name.endswith(".py") else data
    return dict(sorted(found.items()))


def package_version() -> str:
    """This package's version, without any suffix such as rc1."""
    return re.split(r"\.?[^\d.]", metadata.version("hardway"))[0]


def build(
    test: bool = False,
    *,
    folder: Path = SOURCE,
    version: str | None = None,
    line_numbers: bool | None = None,
) -> Release:
    """The firmware in `folder`, numbered like this package unless `version` says otherwise.

    Line numbers and private names cost heap, so by default only a test build keeps them.
    """
    level = _TRACEABLE if (test if line_numbers is None else line_numbers) else _LEAN
    version = version or package_version()
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,6}){2}", version):
        raise Refusal("version", f"{version!r} is not a version. Write one like 1.4.0.")
    kind, inputs = "test" if test else "release", sources(test, folder)
    tools = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    recipe = (metadata.version("mpy-cross"), NATIVE, level, tools)
    key = sha256(repr((recipe, version, kind, inputs)).encode()).hexdigest()
    cached = cache_folder() / "firmware" / f"{key}.zip"
    try:
        return read_release(cached)
    except (OSError, Refusal):
        inputs |= _rewritten(inputs, level == _LEAN)
        release = Release(version, kind, _compile_all(inputs, level))
    _remember(release, cached)
    return release


def _rewritten(inputs: dict[str, bytes], lean: bool) -> dict[str, bytes]:
    modules = {name: data for name, data in inputs.items() if _is_compiled(name)}
    if lean:
        modules = hide_constants(modules)
    modules = {name: fold(data) for name, data in modules.items()}
    return share_parameters(shorten(modules)) if lean else modules


def _is_compiled(name: str) -> bool:
    return name.endswith(".py") and name != "loader.py"


def _compile_all(inputs: dict[str, bytes], level: str) -> dict[tuple[str, str], bytes]:
    files = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in inputs.items():
            path = f"firmware/{name}"
            if not re.fullmatch(r"[\w./-]{1,120}", path, re.ASCII):
                raise Refusal("build", f"Rename {path}: use only letters, digits, - and _.")
            if name == "loader.py":
                files[LOADER, "main.py"] = data
            elif not _is_compiled(name):
                files[ANY, path] = data
            else:
                for arch in NATIVE if _MACHINE_CODE.search(data) else (ANY,):
                    files[arch, path[:-2] + "mpy"] = _compile(
                        path, data, arch, level, Path(scratch)
                    )
    return files


def _compile(path: str, source: bytes, arch: str, level: str, scratch: Path) -> bytes:
    import mpy_cross

    (scratch / "in.py").write_bytes(source)
    target = [] if arch == ANY else [f"-march={arch}"]
    # A board keeps both a module's source name and the path it came from, unless they are one.
    source_name = f"/slot/{path[:-2]}mpy" if level == _LEAN else path
    # Relative names keep the build folder out of the output.
    arguments = [*target, level, "-s", source_name, "-o", "out.mpy", "in.py"]
    compiler = mpy_cross.run(*arguments, cwd=scratch, stderr=subprocess.PIPE, text=True)
    complaint = compiler.communicate()[1].replace("in.py", path).strip()
    if compiler.returncode:
        raise Refusal("build", f"{path} does not compile for MicroPython:\n{complaint}")
    return (scratch / "out.mpy").read_bytes()


def _remember(release: Release, cached: Path) -> None:
    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=cached.parent, delete=False) as partial:
            partial.write(release.archive())
        Path(partial.name).replace(cached)
        for stale in sorted(cached.parent.iterdir(), key=os.path.getmtime)[:-_CACHED_BUILDS]:
            stale.unlink()
    except OSError:
        pass  # A cache that is read-only, or being pruned by another build, only costs time.
