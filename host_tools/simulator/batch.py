"""Many seeds, in one process or several. The summary is the same either way."""

import hashlib
import multiprocessing
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

from msgspec import Struct

from host_tools.simulator.faults import Fault
from host_tools.simulator.premises import open_premises
from host_tools.simulator.run import Result, run_seed
from host_tools.simulator.world import Trace, Violation

_SEEDS_A_SHARE = 25


class Summary(Struct):
    runs: int
    faults: int
    violations: int
    first: int
    injected: dict[str, int]
    played: dict[str, int]
    failures: list[Violation]
    digest: str
    """Of every event of every run. A replay gives the same."""


def simulate(seeds: range, jobs: int = 1, trace: Trace | None = None) -> Summary:
    injected, played = Counter({fault.value: 0 for fault in Fault}), Counter[str]()
    failures, digest = [], hashlib.sha256()
    for result in _results(seeds, trace) if jobs == 1 else _shared(seeds, jobs):
        injected.update(result.injected)
        played.update(result.played)
        digest.update(result.digest)
        if result.violation:
            failures.append(result.violation)
    return Summary(
        runs=len(seeds),
        faults=injected.total(),
        violations=len(failures),
        first=seeds.start,
        injected=dict(injected),
        played=dict(sorted(played.items())),
        failures=failures,
        digest=digest.hexdigest(),
    )


def _results(seeds: range, trace: Trace | None = None) -> Iterator[Result]:
    with open_premises() as premises:
        for seed in seeds:
            yield run_seed(seed, premises, trace)


def _share(seeds: range) -> list[Result]:
    return list(_results(seeds))


def _shared(seeds: range, jobs: int) -> Iterator[Result]:
    size = min(-(-len(seeds) // jobs), _SEEDS_A_SHARE)
    shares = (seeds[at : at + size] for at in range(0, len(seeds), size))
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        for results in pool.map(_share, shares):
            yield from results
