import hashlib
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from ballserver.refusal import Refusal
from ballserver.updates.release import ARCHITECTURES, NATIVE, read_release
from host_tools.emulator.flash import BLOCK_BYTES, PICO_W_BLOCKS
from host_tools.release import build, compiler


@pytest.fixture
def source(tmp_path, monkeypatch):
    """Part of the real firmware, and a cache of its own."""
    monkeypatch.setattr(compiler, "cache_folder", lambda: tmp_path / "cache")
    folder = tmp_path / "source"
    shutil.copytree(compiler.SOURCE / "crypto", folder / "crypto")
    shutil.copy(compiler.SOURCE / "loader.py", folder)
    return folder


def test_another_folder_another_time_and_other_line_ends_give_the_same_bytes(source, tmp_path):
    first = build(folder=source)
    shutil.rmtree(tmp_path / "cache")
    elsewhere = source.rename(tmp_path / "somewhere else")
    for path in elsewhere.rglob("*.py"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert build(folder=elsewhere).archive() == first.archive()
    assert first.digest == hashlib.sha256(first.manifest).hexdigest()


def test_the_digest_follows_the_code_the_version_and_the_kind_of_build(source):
    digests = {build(folder=source).digest, build(True, folder=source).digest}
    digests.add(build(folder=source, version="9.0.0").digest)
    with (source / "crypto" / "mac.py").open("a") as file:
        file.write("extra = 1\n")
    assert len({*digests, build(folder=source).digest}) == 4


def test_machine_code_is_built_for_each_processor_and_left_out_of_the_plain_image(source):
    release, viper = build(folder=source), "firmware/crypto/sha512_viper.mpy"
    assert [release.members(arch)[viper][2] >> 2 for arch in NATIVE] == [2, 4, 7, 10]
    assert viper not in release.members("plain")


def test_the_test_channel_is_only_in_test_builds(source):
    (source / "testing").mkdir()
    (source / "testing" / "channel.py").touch()
    assert b"testing" not in build(folder=source).manifest
    assert b"firmware/testing/channel.mpy" in build(True, folder=source).manifest


def test_a_second_build_compiles_nothing_unless_the_cache_is_damaged(source, tmp_path, monkeypatch):
    first = build(folder=source)
    with monkeypatch.context() as patch:
        patch.delattr(compiler, "_compile")
        assert build(folder=source) == first
    (cached,) = (tmp_path / "cache" / "firmware").iterdir()
    cached.write_bytes(cached.read_bytes()[:-30])
    assert build(folder=source) == first


def test_several_processes_can_build_into_one_empty_cache(source, tmp_path):
    code = "import sys, pathlib, host_tools.release as r\n"
    code += "print(r.build(folder=pathlib.Path(sys.argv[1])).digest)"
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "shared")}
    builds = [
        subprocess.Popen(
            [sys.executable, "-c", code, source], env=environment, stdout=subprocess.PIPE, text=True
        )
        for _ in range(3)
    ]
    assert {each.communicate()[0].strip() for each in builds} == {build(folder=source).digest}


def test_code_that_micropython_cannot_compile_is_named_with_its_line(source):
    (source / "modern.py").write_text("\nmatch 1:\n    case _: pass\n")
    with pytest.raises(Refusal, match=r'"firmware/modern\.py", line 2'):
        build(folder=source)


def test_two_images_leave_a_quarter_of_a_pico_w_free():
    release = build(test=True)
    largest = max(len(release.image(arch)) for arch in ARCHITECTURES)
    assert 2 * largest < 0.75 * PICO_W_BLOCKS * BLOCK_BYTES


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda name, data: data + b"!" if name.endswith("mac.mpy") else data, "damaged"),
        (lambda name, data: b"" if name == "manifest.txt" else data, "damaged"),
        (lambda name, data: data.replace(b"-firmware 1", b"-firmware 2"), "newer Hardway"),
        (lambda name, data: bytes(9 << 20) if name.endswith("mac.mpy") else data, "8 MiB"),
    ],
)
def test_an_altered_release_file_is_refused(source, tmp_path, change, complaint):
    good, bad = tmp_path / "good.zip", tmp_path / "bad.zip"
    good.write_bytes(build(folder=source).archive())
    with zipfile.ZipFile(good) as before, zipfile.ZipFile(bad, "w") as after:
        for name in before.namelist():
            after.writestr(name, change(name, before.read(name)))
    with pytest.raises(Refusal, match=complaint):
        read_release(bad)
