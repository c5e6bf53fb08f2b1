"""Outside programs that tests need."""

import os
import shutil
import subprocess
import sys

import pytest


def missing(why):
    """In CI a missing tool is a failure. Elsewhere its tests skip and say why."""
    if os.environ.get("CI"):
        pytest.fail(why)
    pytest.skip(why)


def program(*names):
    """The path of the first of these programs that is installed."""
    for name in names:
        if path := shutil.which(name):
            return path
    return missing(f"{names[0]} is not installed")


def hardway(*arguments, timeout=120, **options):
    """Run the real command as a user would."""
    return subprocess.run(
        [sys.executable, "-m", "host_tools", *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=timeout,
        **options,
    )
