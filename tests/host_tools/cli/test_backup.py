"""What `hardway backup` and `hardway restore` say of an operator's slips."""

from tests.halls import Bench
from tests.tools import hardway


def test_a_backup_on_the_halls_own_disk_and_a_restore_from_a_folder_are_pointed_out(tmp_path):
    with Bench(tmp_path / "hall") as bench:
        (stick := tmp_path / "stick").mkdir()

    assert "the hall's own disk" in hardway("backup", bench.folder.path, stick).stdout

    [made] = stick.iterdir()
    refused = hardway("restore", stick, tmp_path / "new")
    assert (refused.returncode, f"Its latest backup is {made}." in refused.stderr) == (1, True)
