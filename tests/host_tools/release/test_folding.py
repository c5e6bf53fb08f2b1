import subprocess

from host_tools import micropython
from host_tools.release.folding import fold

SOURCE = b"""\
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
def early():
    return _LATE
_SIZE = 0x10  # bytes
_LATE = 1_000
_RATIO = 1.5
PUBLIC = 3
table = bytes.fromhex(
    "000a27"
    "225cff"
)
print(table.hex())
print(_SIZE, early(), _RATIO, PUBLIC, sorted(name for name in globals() if name.isupper()))
"""


def test_a_folded_module_does_the_same_on_the_same_lines_with_fewer_names():
    folded = fold(SOURCE)
    printed = subprocess.check_output([micropython.find(), "-c", folded], text=True)
    assert printed == "000a27225cff\n16 1000 1.5 3 ['PUBLIC', '_LATE', '_RATIO']\n"
    assert b"fromhex" not in folded
    assert folded.count(b"\n") == SOURCE.count(b"\n")


def test_the_typing_flag_stays_if_anything_else_reads_it():
    assert fold(SOURCE + b"print(not TYPE_CHECKING)\n").startswith(b"TYPE_CHECKING = False")
