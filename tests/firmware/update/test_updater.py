"""The terminal's Updater against the server's Courier, over a folder and a list."""

import base64
import json
from dataclasses import replace

import pytest

from ballserver.journal.entries.fleet import UpdateOrdered
from ballserver.journal.keys import Signer
from ballserver.updates.courier import Courier
from ballserver.updates.shelf import Shelf
from firmware.link.statements import Notary
from firmware.loader import Boot
from firmware.storage.identity import load_identity
from firmware.storage.network import start_network
from firmware.storage.records import Store
from firmware.update.updater import TRIAL_MS, Updater
from firmware.wire.frames import MAX_MESSAGE_BYTES
from host_tools.release import Network, provisioned_files
from tests.firmware.hall_end import HALL_KEY, IDENTITY, TERMINAL_KEY, signed
from tests.firmware.update.releases import small_release

OLD, NEW = small_release("1.9.0"), small_release("1.10.0")
ROUTER = Network("wifi", "10.0.0.2", 7420, "Hall Café", 'new "secret" \\')


class Bench:
    def __init__(self, folder):
        self.flash = folder / "flash"
        self.flash.mkdir()
        files = provisioned_files(OLD, IDENTITY, Network("usb"), "cabinet", arch="armv6m")
        for name, data in files.items():
            (self.flash / name).write_bytes(data)
        self.shelf = Shelf(folder)
        self.courier = Courier(folder, Signer(IDENTITY["origin"], HALL_KEY.private_bytes_raw()))
        self.meddle = lambda piece: piece
        self.start()

    def start(self):
        self.boot, store = Boot(f"{self.flash}/"), Store(str(self.flash))
        assert self.boot.choose() and not self.boot.problem  # noqa: PT018
        self.network = start_network(store)
        self.sent, self.now_ms = [], 2**30 - 200
        notary = Notary(load_identity(store), store)
        self.updater = Updater(self.boot, store, notary, IDENTITY["serial"], self.sent.append)
        return self

    def offer(self, change, number=1, serial=IDENTITY["serial"]):
        if isinstance(change, Network):
            kind, subject = "network", self.shelf.put_network(change)
        else:
            kind, subject = "update", change.digest
            self.shelf.put_release(change)
        return self.courier.offer(UpdateOrdered(number, kind, subject, "", "", terminal=serial))

    def run(self, offer=None, ms=2000, between_games=True):
        """The events that the terminal reports in that time."""
        if offer:
            self.updater.receive(offer)
        events = []
        for _ in range(ms // 50):
            self.now_ms = (self.now_ms + 50) % 2**30
            self.updater.tick(self.now_ms, between_games)
            while self.updater.busy:
                self.updater.tick(self.now_ms, between_games)
            while self.sent:
                message = self.sent.pop(0)
                if message["type"] == "event":
                    events.append(message["what"])
                    self.detail = message["detail"]
                    continue
                piece = self.courier.piece(message["digest"], message["arch"], message["at"])
                assert len(json.dumps(piece)) < MAX_MESSAGE_BYTES
                if piece := self.meddle(piece):
                    self.updater.receive(piece)
        return events


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def test_an_update_is_kept_once_the_server_has_been_heard_from_it(bench):
    offer = bench.offer(NEW)
    assert bench.run(offer) == ["update-started", "update-ready"]
    assert bench.updater.restart
    assert bench.start().run(offer) == ["update-done"]
    bench.run(ms=TRIAL_MS + 1000)
    assert not bench.updater.restart
    assert bench.start().boot.digest == NEW.digest
    assert bench.run(offer) == ["update-done"], "a report that was lost is made again"


def test_updates_take_the_slots_in_turn(bench):
    for number, version in enumerate(("2.0.0", "2.0.1", "2.1.0"), 1):
        offer = bench.offer(small_release(version), number)
        bench.run(offer)
        bench.start().run(offer)
        assert bench.start().boot.version == version
        assert bench.boot.state["slot"] == "ab"[number % 2] + ".slot"


def test_an_update_that_never_reaches_the_server_is_rolled_back_and_not_tried_again(bench):
    offer = bench.offer(NEW)
    bench.run(offer)
    assert bench.start().boot.digest == NEW.digest
    bench.run(ms=TRIAL_MS - 1000)
    assert not bench.updater.restart
    bench.run(ms=2000)
    assert bench.updater.restart
    assert bench.start().boot.digest == OLD.digest
    assert bench.run(offer) == ["update-failed"]
    assert "rolled back" in bench.detail
    assert bench.run(bench.offer(NEW, 2)) == ["update-started", "update-ready"]


def test_nothing_is_fetched_or_restarted_during_a_game(bench):
    assert bench.run(bench.offer(NEW), between_games=False) == []
    assert bench.run(ms=50) == ["update-started"]
    bench.run(between_games=False)
    assert not (bench.flash / "incoming.image").exists()
    assert bench.run() == ["update-ready"]
    bench.run(between_games=False)
    assert not bench.updater.restart
    assert bench.start().run(bench.offer(NEW), between_games=False) == ["update-done"]


def test_lost_and_repeated_pieces_do_no_harm(bench):
    seen = []

    def meddle(piece):
        seen.append(piece)
        return {2: None, 4: seen[0]}.get(len(seen), piece)

    bench.meddle = meddle
    assert bench.run(bench.offer(NEW), ms=15_000) == ["update-started", "update-ready"]


def flipped(piece):
    data = base64.b64decode(piece["data"])
    return piece | {"data": base64.b64encode(data[:-1] + bytes([data[-1] ^ 1])).decode()}


def replaced_by(image):
    def meddle(piece):
        data = image[piece["at"] : piece["at"] + 1536]
        return piece | {"data": base64.b64encode(data).decode(), "size": len(image)}

    return meddle


@pytest.mark.parametrize(
    "meddle",
    [
        flipped,
        lambda piece: piece | {"size": 2000},
        lambda piece: piece | {"size": 1 << 30},
        lambda piece: piece | {"data": ""},
        replaced_by(small_release("1.10.0", "print('other')").image("armv6m")),
        replaced_by(NEW.image("x64")),
    ],
    ids=["flipped", "cut short", "endless", "empty", "another release", "another processor"],
)
def test_an_image_that_is_not_the_signed_one_never_runs(bench, meddle):
    bench.meddle = meddle
    assert bench.run(bench.offer(NEW)) == ["update-started", "update-failed"]
    assert not bench.updater.restart
    assert not (bench.flash / "incoming.image").exists()
    assert bench.start().boot.digest == OLD.digest


def test_an_image_damaged_after_its_check_never_runs(bench):
    bench.run(bench.offer(NEW))
    slot = bench.flash / "b.slot"
    slot.write_bytes(slot.read_bytes()[:-1] + b"?")
    assert bench.start().boot.digest == OLD.digest


def test_a_full_flash_fails_the_update_and_nothing_else(bench):
    (bench.flash / "incoming.image").mkdir()
    assert bench.run(bench.offer(NEW)) == ["update-started", "update-failed"]
    assert "could not be stored" in bench.detail


def test_an_older_version_is_refused_even_under_a_newer_number(bench):
    older = small_release("1.8.99")
    assert bench.run(bench.offer(older)) == ["update-failed"]
    assert "older than 1.9.0" in bench.detail
    relabelled = json.loads(bench.offer(older, 2)["text"]) | {"version": "3.0.0"}
    assert bench.run(signed("update", relabelled)) == ["update-started", "update-failed"]


@pytest.mark.parametrize("change", [NEW, ROUTER], ids=["update", "network"])
def test_only_the_hall_can_order_and_only_for_this_terminal(bench, change):
    good = bench.offer(change)
    for bad in (
        signed(good["type"], json.loads(good["text"]), TERMINAL_KEY),
        good | {"text": good["text"].replace('"number":1', '"number":2')},
        {"type": good["type"]},
        bench.offer(change, serial="HW-0002"),
    ):
        assert bench.run(bad) == [good["type"] + "-failed"]
        assert not bench.updater.restart


def test_an_old_order_cannot_be_played_again(bench):
    first = bench.offer(replace(NEW, build="test"), 1), bench.offer(Network("uart"), 1)
    for change in (NEW, ROUTER):
        offer = bench.offer(change, 2)
        bench.run(offer)
        bench.start().run(offer)
    assert bench.run(first[0]) + bench.run(first[1]) == ["update-failed", "network-failed"]


def test_new_network_settings_are_kept_once_they_connect(bench):
    offer = bench.offer(ROUTER)
    assert bench.run(offer) == []
    assert bench.updater.restart
    assert bench.start().run(offer) == ["network-changed"]
    assert vars(bench.start().network).items() >= {("password", ROUTER.password)}
    assert bench.network.ssid == "Hall Café"


def test_network_settings_that_do_not_connect_are_dropped(bench):
    offer = bench.offer(ROUTER)
    bench.run(offer)
    assert bench.start().network.transport == "wifi"
    bench.run(ms=TRIAL_MS + 1000)
    assert bench.updater.restart
    assert bench.start().network.transport == "usb"
    assert bench.run(offer) == ["network-failed"]
    assert not bench.updater.restart


@pytest.mark.parametrize(("signer", "followed"), [(HALL_KEY, True), (TERMINAL_KEY, False)])
def test_only_the_trusted_key_can_name_its_heir(tmp_path, signer, followed):
    bench, heir = Bench(tmp_path), {"origin": "heir", "hall_key": IDENTITY["public_key"]}

    bench.run(signed("key", heir, signer), between_games=False)

    assert bench.updater.restart == followed
    assert Store(str(bench.flash)).read("identity") == IDENTITY | (heir if followed else {})
