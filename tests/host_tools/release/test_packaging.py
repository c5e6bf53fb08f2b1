"""The two other ways on to a board: micropython-lib's mip, and freezing."""

import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

from host_tools.emulator.flash import mounted
from host_tools.emulator.terminal import EmulatedTerminal
from host_tools.emulator.unix_port import Conditions
from host_tools.flash.flasher import Plan, flash
from host_tools.release import Network
from host_tools.release.compiler import SOURCE, sources
from host_tools.release.listing import LISTING, listing
from tests.firmware.hall_end import IDENTITY
from tests.firmware.interpreter import micropython_path


def test_the_listing_is_up_to_date():
    assert LISTING.read_text() == listing(), "run: python -m host_tools.release.listing"


def test_what_mip_installs_starts_as_a_terminal(tmp_path):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=SOURCE)) as site:
        threading.Thread(target=site.serve_forever, args=(0.05,)).start()
        url = f"http://127.0.0.1:{site.server_port}/package.json"
        command = [micropython_path(), "-m", "mip", "install", "--target", tmp_path / "lib", url]
        try:
            subprocess.run(command, check=True, capture_output=True, timeout=120)
        finally:
            site.shutdown()
    installed = sources(folder=tmp_path / "lib" / "firmware")
    assert installed == sources()

    files = {f"lib/firmware/{name}": data for name, data in installed.items()}
    files["main.py"] = b"import firmware.loader\nfirmware.loader.start(in_slots=False)\n"
    board = EmulatedTerminal(tmp_path / "board", conditions=Conditions(heap_kib=1024))
    board.folder.mkdir()
    with mounted(board.flash) as flash_files:
        for name, data in files.items():
            flash_files.makedirs("/" + name.rpartition("/")[0], exist_ok=True)
            with flash_files.open(name, "wb") as file:
                file.write(data)
    with board:
        board.wait_for(lambda view: "identity record is missing" in str(view))
        flash(str(board.usb), Plan(None, "cabinet", Network("uart")), lambda _: IDENTITY)
        board.wait_for(lambda view: view["screen"] == "connecting")


def test_the_freeze_manifest_names_every_module(monkeypatch):
    frozen, required = [], []

    def package(name, files, base_path):
        frozen.extend((SOURCE / base_path / name / file).resolve() for file in files)

    monkeypatch.chdir(SOURCE)  # as MicroPython's build does
    functions = {"include": str, "require": required.append, "package": package}
    exec((SOURCE / "manifest.py").read_text(), functions)
    assert frozen == [(SOURCE / name).resolve() for name in sources()]
    assert {path.suffix for path in frozen} == {".py"}, "data files can't be frozen"
    assert required == ["neopixel"]
