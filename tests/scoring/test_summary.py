from collections import Counter
from itertools import combinations
from statistics import fmean

import pytest
from workspace_support import make_task

from snipbench.scoring.summary import pass_at_k, summarise


@pytest.mark.parametrize("samples", range(1, 8))
def test_pass_at_k_is_the_share_of_draws_that_hold_a_pass(samples):
    for passed in range(samples + 1):
        for k in range(1, samples + 1):
            draws = combinations([True] * passed + [False] * (samples - passed), k)
            assert pass_at_k(samples, passed, k) == pytest.approx(fmean(map(any, draws)))


def test_pass_at_k_does_not_overflow():
    assert pass_at_k(5000, 1, 2500) == pytest.approx(0.5)


def test_tasks_weigh_the_same_and_faults_count_for_nothing():
    tasks = {"a": make_task("a"), "b": make_task("b", split="weak"), "c": make_task("c")}
    verdicts = {"a": Counter(passed=1, timeout=3), "b": Counter(passed=2, environment_error=5)}
    summary = summarise(tasks, verdicts, [1, 2, 3])
    assert summary["headline"] == {"tasks": 1, "samples": 4, "pass@1": 0.25, "pass@2": 0.5}
    assert summary["all"] == {"tasks": 2, "samples": 6, "pass@1": 0.625, "pass@2": 0.75}
    assert summary["tasks_without_samples"] == ["c"]
