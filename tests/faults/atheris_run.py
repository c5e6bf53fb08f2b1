"""Coverage-guided fuzzing of the host's parsers: `python -m tests.faults.atheris_run SECONDS`.

It needs `pip install atheris`. An input's first byte chooses its parser.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ballserver", "firmware", "host_tools"]):
    from tests.faults.parsers import NAMES, parsers

with tempfile.TemporaryDirectory() as scratch, parsers(Path(scratch)) as host:
    (corpus := Path(scratch) / "corpus").mkdir()
    for index, name in enumerate(NAMES):
        for number, sample in enumerate(host[name].samples):
            (corpus / f"{name}-{number}").write_bytes(bytes([index]) + sample)

    def survive(data):
        if data:
            host[NAMES[data[0] % len(NAMES)]].survive(data[1:])

    options = [f"-max_total_time={sys.argv[1]}", "-print_final_stats=1", *sys.argv[2:]]
    atheris.Setup([sys.argv[0], *options, str(corpus)], survive)
    atheris.Fuzz()
