import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from ballserver.refusal import Refusal
from host_tools import micropython
from tests.tools import hardway


@pytest.fixture
def real():
    return micropython.find()


@pytest.fixture
def bare(real, tmp_path, monkeypatch):
    """A user with no setting, nothing on PATH and nothing installed. Lists the installs."""
    installs = []

    def install(prefix):
        installs.append(prefix)
        (prefix / "bin").mkdir(parents=True)
        (prefix / "bin" / "micropython").symlink_to(real)

    monkeypatch.delenv(micropython.SETTING, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(micropython, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(micropython, "_install", install)
    return installs


def too_old(folder):
    program = folder / "micropython"
    program.write_text("#!/bin/sh\necho 6.1\n")
    program.chmod(0o755)
    return program


def test_setup_names_an_interpreter_that_runs():
    program = hardway("setup").stdout.split()[-1]
    asked = [program, "-c", "import sys; print(sys.implementation.name)"]
    assert subprocess.check_output(asked, text=True) == "micropython\n"


def test_the_setting_comes_first_then_path(real, bare, tmp_path, monkeypatch):
    (tmp_path / "micropython").symlink_to(real)
    assert micropython.find() == tmp_path / "micropython"
    monkeypatch.setenv(micropython.SETTING, str(real))
    assert micropython.find() == real
    assert bare == []


def test_a_setting_that_wont_do_is_refused_not_passed_over(bare, tmp_path, monkeypatch):
    for named, why in ((too_old(tmp_path), "format 6.1"), (os.devnull, "not a program")):
        monkeypatch.setenv(micropython.SETTING, str(named))
        with pytest.raises(Refusal, match=why):
            micropython.find()


def test_one_on_path_that_cant_load_our_files_is_passed_over(bare, tmp_path):
    too_old(tmp_path)
    assert micropython.find().is_relative_to(tmp_path / "cache")


def test_racing_callers_install_once_over_an_interrupted_install(bare, tmp_path):
    (tmp_path / "cache" / f"micropython-{micropython.VERSION}" / "bin").mkdir(parents=True)
    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(lambda _: micropython.find(), range(4)))
    assert len(found) == len(bare) == 1


def test_windows_is_pointed_to_wsl(bare, monkeypatch):
    monkeypatch.setattr(micropython.shutil, "which", lambda name: None)
    monkeypatch.setattr(micropython.sys, "platform", "win32")
    with pytest.raises(Refusal, match="WSL"):
        micropython.find()
