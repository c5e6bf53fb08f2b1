import os

from firmware.crypto.curve import BASE
from firmware.storage import records
from firmware.storage.counter import BLOCK, Counter
from firmware.storage.network import first_record, start_network
from firmware.storage.records import Damaged, Store
from firmware.storage.tables import encode_table, open_table
from tests.firmware.portable import raises

ON_MICROPYTHON = True

OLD = {"transport": "wifi", "host": "a", "port": 1, "ssid": "Café", "password": "x", "baud": 9600}


def test_a_record_reads_back_as_written():
    Store().write("network", OLD)
    assert Store().read("network") == dict(OLD, version=1)
    assert os.listdir(".") == ["network.record"]


def test_any_changed_or_missing_byte_is_damage():
    record = records.encode({"reserved": 512})
    for at in range(len(record)):
        for other in (record[:at], record[:at] + bytes([record[at] ^ 1]) + record[at + 1 :]):
            with raises(Damaged, "The counter record is damaged."):
                records.decode("counter", other)


def test_a_record_from_newer_firmware_is_refused():
    records.VERSION = 2
    try:
        newer = records.encode({})
    finally:
        records.VERSION = 1
    with raises(Damaged, "newer firmware"):
        records.decode("identity", newer)


def test_a_lost_counter_does_not_start_again():
    with raises(Damaged, "The counter record is missing."):
        Counter(Store())


def test_a_counter_value_is_on_flash_before_it_is_used_and_never_repeats():
    Store().write("counter", {"reserved": 0})
    taken, reservations = [], set()
    for run in (1, BLOCK, BLOCK + 1, 2):
        counter = Counter(Store())
        for _ in range(run):
            taken.append(counter.take())
            reserved = Store().read("counter")["reserved"]
            assert taken[-1] <= reserved
            reservations.add(reserved)
    assert taken[0] == 1
    assert taken == sorted(set(taken))
    assert len(reservations) == 5


def test_a_counter_that_cannot_be_written_is_not_used():
    Store().write("counter", {"reserved": 0})
    os.mkdir("counter.record.new")
    with raises(Damaged, "can't be written"):
        Counter(Store()).take()


def test_new_network_settings_get_one_start():
    Store().write("network", dict(first_record(OLD), change=dict(OLD, host="b"), state="ready"))
    assert [start_network(Store()).host for _ in range(3)] == ["b", "a", "a"]


def test_a_missing_or_damaged_table_is_worked_out_again():
    good = encode_table(BASE)
    for damaged in (None, good[:5000], b"\2" + good[1:]):
        if damaged:
            with open("base.table", "wb") as file:
                file.write(damaged)
        with open_table(BASE, "base.table") as table:
            assert table.read() == good
