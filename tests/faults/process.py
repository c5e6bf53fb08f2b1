"""`hardway serve` in a process of its own, which a test may kill and start again."""

import multiprocessing
import os
import sys

from ballserver import control
from host_tools.cli.main import main
from tests.served import eventually

# Each server is forked from one that has done the imports, which are most of a start's cost.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(["ballserver.server.running", "ballserver.web.serving", __name__])


def _hardway(log, *arguments):
    with log.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    sys.argv = ["hardway", *arguments]
    main()


class Serve:
    def __init__(self, folder, log):
        self.folder, self.log = folder, log
        addresses = ("--terminals", "0", "--console", "0")
        self._last_door = control.door_of(folder)
        self.process = _PROCESSES.Process(
            target=_hardway, args=(log, "serve", str(folder.path), *addresses), daemon=True
        )
        self.process.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.join()

    def ready(self):
        def opened():
            assert self.process.is_alive(), self.log.read_text()
            return control.door_of(self.folder) not in (None, self._last_door)

        eventually(opened)

    def ended(self):
        """Its exit status, and all that it said."""
        self.process.join(60)
        return self.process.exitcode, self.log.read_text()
