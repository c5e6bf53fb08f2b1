import pytest

from ballserver.refusal import Refusal
from hil_tests.station import Bench, Wifi, read_bench

CLEAN = """version = 1
port = "/dev/ttyUSB0"
board = "m5stack-core"

[wifi]
ssid = "Bench"
password = "correct horse"
host = "192.168.1.10"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bench_file_reads_the_same_however_it_is_saved(tmp_path, encoding):
    (tmp_path / "bench.toml").write_text(CLEAN, encoding=encoding, newline="\r\n")
    wifi = Wifi("Bench", "correct horse", "192.168.1.10")
    assert read_bench(tmp_path / "bench.toml") == Bench("/dev/ttyUSB0", "m5stack-core", wifi=wifi)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("= 1\n", "= 2\n", "version 2"),
        ("m5stack", "m6", "must be one of"),
        ("port", "prot", "port"),
    ],
)
def test_a_mistake_in_it_is_explained(tmp_path, old, new, why):
    (tmp_path / "bench.toml").write_text(CLEAN.replace(old, new))
    with pytest.raises(Refusal, match=why):
        read_bench(tmp_path / "bench.toml")
