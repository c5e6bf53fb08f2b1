"""Calls a function on real MicroPython."""

import json
import subprocess
import tempfile
from pathlib import Path

from ballserver.refusal import Refusal
from host_tools import micropython
from host_tools.release import build
from tests.tools import missing

ROOT = Path(__file__).parents[2]

_CALL = """
import json, sys
sys.path[:] = ["", {root!r}, ".frozen"]
from {module} import {function}
answer = {function}(*json.loads(sys.stdin.read()))
print()
print(json.dumps(answer))
"""


def micropython_path():
    try:
        return micropython.find()
    except Refusal as refusal:
        return missing(refusal.message)


def unpack_release(folder):
    """What is then run in that folder gets the compiled release in place of the source."""
    for (arch, name), content in build().files.items():
        if arch == "any":
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    return folder


def run_micropython(module, function, *arguments, heap="8M", folder=None):
    """Arguments and answer travel as JSON. The call runs in `folder`, or in an empty one."""
    code = _CALL.format(root=str(ROOT), module=module, function=function)
    with tempfile.TemporaryDirectory() as scratch:
        process = subprocess.run(
            [micropython_path(), "-X", f"heapsize={heap}", "-c", code],
            input=json.dumps(arguments, ensure_ascii=False),
            cwd=folder or scratch,
            capture_output=True,
            encoding="utf-8",
            timeout=200,
        )
    assert process.returncode == 0, process.stdout + process.stderr
    return json.loads(process.stdout.splitlines()[-1])
