"""Checks and times the cryptography on an emulated RP2040, where a viper word is 32 bits.

    python -m tests.firmware.crypto.on_chip MICROPYTHON.uf2

It needs the `chip` extra and an official Pico image, so it is not part of `make test`.
"""

import hashlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from littlefs import LittleFS

from firmware.wire.frames import statement
from host_tools.release import Network, build, provisioned_files
from tests.firmware.hall_end import HALL_KEY, IDENTITY, TERMINAL_KEY

ORDER = '{"id":"HW-0001-257-1","account":1001,"offer":"early-bird","cards":30,"price_cents":100}'
SAMPLES = [b"", b"\xff" * 111, b"\xff" * 112, bytes(range(256)) * 3]

PROGRAM = """
import gc, json, loader, sys, time
figures = {}
def timed(name, work):
    gc.collect()
    start = last = time.ticks_us()
    longest = 0
    while True:
        try:
            next(work)
        except StopIteration as end:
            figures[name] = [time.ticks_diff(time.ticks_us(), start) // 1000, longest // 1000]
            return end.value
        finally:
            now = time.ticks_us()
            longest, last = max(longest, time.ticks_diff(now, last)), now
def once(call):
    answer = call()
    yield
    return answer

loader.mount(timed("self-check", once(loader.Boot().choose)))
gc.collect()
before = gc.mem_alloc()
from firmware.crypto import ctr, mac, sha512
from firmware.link.link import Link
from firmware.link.statements import Notary
from firmware.storage.identity import load_identity
from firmware.storage.records import Store
notary = Notary(load_identity(Store()), Store())
gc.collect()
heap = gc.mem_alloc() - before
ballast = [bytearray(4000) for _ in range(30)]  # stands for the screens and cards
gc.threshold(-1)  # as the loop does for Ed25519; the loader's threshold is only for loading

assert "firmware.crypto.sha512_viper" in sys.modules
for sample, digest in %(hashes)r:
    assert timed("sha512", sha512.sha512(sample)) == digest
assert timed("sign", notary.sign("order", %(text)r)) == %(ours)r
assert timed("verify", notary.verify("receipt", %(text)r, %(halls)r))
timed("encrypt 4 KB", once(lambda: ctr.Ctr(bytes(32)).apply(bytes(4048))))
del figures["sha512"]
print(json.dumps([figures, heap]))
"""


def main(image):
    files = provisioned_files(build(), IDENTITY, Network("usb"), "cabinet", arch="armv6m")
    files["loader.py"] = files.pop("main.py")
    flash = LittleFS(block_size=4096, block_count=352, prog_size=256)
    for name, data in files.items():
        with flash.open(name, "wb") as file:
            file.write(data)
    program = PROGRAM % {
        "hashes": [(sample, hashlib.sha512(sample).digest()) for sample in SAMPLES],
        "text": ORDER,
        "ours": TERMINAL_KEY.sign(statement("order", IDENTITY["origin"], ORDER)).hex(),
        "halls": HALL_KEY.sign(statement("receipt", IDENTITY["origin"], ORDER)).hex(),
    }
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "flash.img")
        path.write_bytes(flash.context.buffer)
        command = ["micropython", "--image", image, "--littlefs", str(path), "-c", program]
        chip = subprocess.run(
            [sys.executable, "-m", "rp2040py", *command], capture_output=True, text=True
        )
    if chip.returncode:
        sys.exit(chip.stdout + chip.stderr)
    figures, heap = json.loads(chip.stdout.splitlines()[-1])
    for name, (total_ms, longest_ms) in sorted(figures.items()):
        print(f"{name}: {total_ms} ms, longest slice {longest_ms} ms")
    print(f"heap for the link and its cryptography: {heap} bytes")


if __name__ == "__main__":
    main(sys.argv[1])
