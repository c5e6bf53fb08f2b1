import random
from itertools import pairwise, permutations

import numpy as np
import pytest
from scipy import stats

from ballserver import draw
from ballserver.refusal import Refusal
from host_tools.rng import battery, statistics
from tests.host_tools.rng import sources


def test_the_production_draw_passes():
    secrets = random.Random(1)
    orders = (draw.order(secrets.randbytes(32), bytes(32), b"", 75).balls for _ in range(3000))
    verdict = battery.judge(orders, 75)
    assert (verdict.ok, verdict.draws, len(verdict.tests)) == (True, 3000, 10)


def test_fair_draws_give_uniform_p_values_and_fail_about_once_in_a_hundred():
    verdicts = [sources.verdict(sources.fair, seed, 400) for seed in range(120)]
    assert sum(not verdict.ok for verdict in verdicts) <= 5
    for name, *chances in zip(
        battery.TESTS, *([t.p for t in v.tests] for v in verdicts), strict=True
    ):
        assert stats.kstest(chances, "uniform").pvalue > 0.001, name


def test_every_planted_fault_fails_and_every_test_catches_one():
    verdicts = {fault: sources.verdict(fault, 0, 5000) for fault in sources.FAULTS}
    assert [fault.__name__ for fault, verdict in verdicts.items() if verdict.ok] == []
    catching = {test.name for each in verdicts.values() for test in each.tests if not test.ok}
    assert catching == battery.TESTS.keys()


def test_a_source_that_never_shuffles_fails_every_test():
    verdict = battery.judge([range(1, 11)] * 400, 10)
    assert not any(test.ok for test in verdict.tests)
    assert verdict.summary.startswith("FAIL")


def test_the_chances_of_rising_runs_are_those_of_all_orders_counted():
    falls = [sum(a > b for a, b in pairwise(order)) for order in permutations(range(6))]
    assert statistics._eulerian(6) == pytest.approx(np.bincount(falls) / 720)


@pytest.mark.parametrize(
    ("size", "draws", "words"), [(200, 999, "1,000 draws"), (9, 400, "10 balls")]
)
def test_a_sample_too_small_to_judge_is_refused_and_not_passed(size, draws, words):
    with pytest.raises(Refusal, match=words):
        battery.judge([range(1, size + 1)] * draws, size)
