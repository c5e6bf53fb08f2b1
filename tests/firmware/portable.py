"""The little of pytest that tests need when they also run on MicroPython."""

import io
import os
import sys

MICROPYTHON = sys.implementation.name == "micropython"


class raises:  # noqa: N801
    """Like pytest's, except that `match` is plain text."""

    def __init__(self, kind, match=""):
        self._kind, self._match = kind, match

    def __enter__(self):
        return self

    def __exit__(self, kind, value, _):
        assert kind is not None, "nothing was raised"
        self.value = value
        return issubclass(kind, self._kind) and self._match in str(value)


def run_module(path):
    """On MicroPython: each test's name, and its traceback or "" if it passed."""
    home = os.getcwd()
    names = {"__name__": "test", "__file__": path}
    with open(path) as source:
        exec(compile(source.read(), path, "exec"), names)
    failures = {}
    for name in sorted(name for name in names if name.startswith("test_")):
        os.mkdir(home + "/" + name)
        os.chdir(home + "/" + name)
        report = io.StringIO()
        try:
            names[name]()
        except Exception as error:
            sys.print_exception(error, report)
        failures[name] = report.getvalue()
    return failures
