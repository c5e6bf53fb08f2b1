"""Every parser, given damaged input. `HARDWAY_EXAMPLES` sets how many inputs each gets."""

import json
import os

import pytest
from hypothesis import given, settings

from firmware.storage import records
from firmware.wire import frames
from tests.faults.mutations import mutated
from tests.faults.parsers import NAMES, parsers
from tests.firmware import parsers as firmware_parsers
from tests.firmware.interpreter import run_micropython
from tests.peers import slip

EXAMPLES = int(os.environ.get("HARDWAY_EXAMPLES", "25"))

pytestmark = pytest.mark.timeout(240 + EXAMPLES)


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with parsers(tmp_path_factory.mktemp("parsers")) as each:
        assert each.keys() == set(NAMES)
        yield each


@pytest.mark.parametrize("name", NAMES)
def test_a_parser_takes_its_input_or_refuses_it(host, name):
    parser = host[name]
    parser.read(parser.samples[0])

    @settings(max_examples=EXAMPLES)
    @given(mutated(parser.samples))
    def survive(data):
        parser.survive(data)

    survive()


def drawn(samples, count):
    inputs = []

    @settings(max_examples=count)
    @given(mutated(samples))
    def keep(data):
        inputs.append(data.hex())

    keep()
    return inputs


@pytest.mark.parametrize(
    ("function", "samples"),
    [
        ("streams", [slip(frames.challenge(1, bytes(16))) + slip(frames.refused("forged"))]),
        ("stored", [records.encode({"reserved": 256})]),
        ("messages", [json.dumps(each).encode() for each in firmware_parsers.samples()]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_firmware_on_micropython_takes_its_input_or_refuses_it(function, samples):
    inputs = drawn(samples, 2 * EXAMPLES)

    faults = run_micropython(firmware_parsers.__name__, function, inputs, heap="4M")

    assert faults == {}
