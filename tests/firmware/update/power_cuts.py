"""On MicroPython: changes firmware and network on real littlefs, then replays it cut short.

Every program and erase that reaches the flash is recorded. A power cut is the flash after some
of them, with the next either not begun or half done.
"""

import os
from binascii import b2a_base64

import vfs

from firmware.link.statements import Notary
from firmware.loader import Boot
from firmware.storage.counter import Counter
from firmware.storage.identity import load_identity
from firmware.storage.network import start_network
from firmware.storage.records import Store
from firmware.update.updater import Updater

BLOCK_BYTES, BLOCKS = 4096, 32


class Flash:
    def __init__(self, data):
        self.data, self.writes = bytearray(data), []

    def readblocks(self, block, buffer, offset):
        at = block * BLOCK_BYTES + offset
        buffer[:] = memoryview(self.data)[at : at + len(buffer)]

    def writeblocks(self, block, data, offset):
        at = block * BLOCK_BYTES + offset
        self.data[at : at + len(data)] = data
        self.writes.append((at, bytes(data)))

    def ioctl(self, request, block):
        if request == 6:
            self.writeblocks(block, b"\xff" * BLOCK_BYTES, 0)
        return {4: BLOCKS, 5: BLOCK_BYTES}.get(request, 0)

    def __enter__(self):
        vfs.mount(vfs.VfsLfs2(self, progsize=256), "/flash")

    def __exit__(self, *_):
        vfs.umount("/flash")


def start(offers, image):
    """One run of the terminal, until it restarts or has nothing to do."""
    boot, store, sent, events = Boot("/flash/"), Store("/flash"), [], []
    boot.choose()
    transport = start_network(store).transport
    identity = load_identity(store)
    counter = Counter(store).take()
    notary = Notary(identity, store)
    updater = Updater(boot, store, notary, identity.serial, sent.append)
    for offer in offers:
        updater.receive(offer)
    for now_ms in range(0, 30_000, 100):
        updater.tick(now_ms, True)
        while sent:
            message = sent.pop(0)
            if message["type"] == "event":
                events.append(message["what"])
            else:
                data = b2a_base64(image[message["at"] : message["at"] + 1536])
                updater.receive(dict(message, type="piece", size=len(image), data=data))
        if updater.restart:
            break
    return boot.version + boot.problem, transport, counter, events


def cut_everywhere(files, offers, again, image):
    """For each cut: what starts next, and what is running after the hall has ordered again."""
    image = bytes.fromhex(image)
    flash = Flash(b"\xff" * (BLOCKS * BLOCK_BYTES))
    vfs.VfsLfs2.mkfs(flash, progsize=256)
    with flash:
        for name, data in files.items():
            with open("/flash/" + name, "wb") as file:
                file.write(bytes.fromhex(data))
    cut, used = bytearray(flash.data), []
    flash.writes.clear()
    for _ in range(2):
        with flash:
            counter = start(offers, image)[2]
        used.append((len(flash.writes), counter))

    outcomes = []
    for done, (at, data) in enumerate(flash.writes + [(0, b"")]):
        for torn in (0, len(data) // 2):
            cut[at : at + torn] = data[:torn]
            runs, after = [], Flash(cut)
            for orders in ([], again, again, []):
                with after:
                    runs.append(start(orders, image))
                    names = os.listdir("/flash")
            fresh = all(runs[0][2] > counter for end, counter in used if end <= done)
            outcomes.append([runs[0][:2], runs[-1][:2], fresh, "incoming.image" in names])
        cut[at : at + len(data)] = data
    return outcomes
