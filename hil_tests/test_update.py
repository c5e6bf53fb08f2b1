"""Firmware sent over the link, and what becomes of firmware that doesn't come up."""

import shutil

from hil_tests.station import SERIAL
from host_tools.flash import orders
from host_tools.release import build
from host_tools.release.compiler import SOURCE


def update(station, release):
    """How the hall heard that the update ended."""
    hall = station.hall.folder.path
    ordered = orders.order_firmware(hall, release, [SERIAL])
    return orders.follow(hall, ordered, 5 * station.bench.patience_s)[0]


def running_digest(station):
    station.relay.state = "cut"
    station.box.restart()
    digest = station.showing("connecting")["status"].split()[-1]
    station.relay.state = "up"
    return digest


def test_an_update_outlasts_a_reset_and_one_that_fails_rolls_back_to_it(station, tmp_path):
    newer = build(test=True, version="900.0.0")
    assert update(station, newer).state == "done"

    broken = shutil.copytree(SOURCE, tmp_path / "firmware")
    (broken / "main.py").write_text("raise RuntimeError('this build does not start')\n")
    ending = update(station, build(test=True, folder=broken, version="901.0.0"))
    assert ending.state == "failed"
    assert "rolled back" in ending.detail
    assert running_digest(station) == newer.digest[:16]
