from decimal import Decimal

import numpy as np
import pytest

from crossfoot.findings.models.sample import SamplePlan
from crossfoot.tools.sampling.design import chances, reliability_factor, select, size_and_interval
from crossfoot.tools.sampling.evaluation import upper_bound

TOLERABLE_RATES = (0.5, 0.3, 0.1, 0.08, 0.06, 0.05, 0.04, 0.03, 0.02, 0.01, 0.005)
# AICPA, Audit Sampling (2017), table C-1: confidence, expected over tolerable, and the sizes.
PUBLISHED_SIZES = [
    (0.95, 0, (6, 10, 30, 38, 50, 60, 75, 100, 150, 300, 600)),
    (0.95, 0.1, (8, 13, 37, 46, 62, 74, 92, 123, 184, 368, 736)),
    (0.95, 0.3, (12, 20, 60, 75, 100, 120, 150, 200, 300, 600, 1199)),
    (0.95, 0.5, (24, 39, 116, 145, 193, 231, 289, 385, 577, 1154, 2308)),
    (0.90, 0, (5, 8, 24, 29, 39, 47, 58, 77, 116, 231, 461)),
    (0.90, 0.4, (12, 20, 58, 72, 96, 115, 143, 191, 286, 572, 1144)),
    (0.80, 0.2, (5, 8, 23, 29, 38, 46, 57, 76, 113, 226, 451)),
]


@pytest.mark.parametrize(("confidence", "ratio", "sizes"), PUBLISHED_SIZES)
def test_sizes_are_those_of_the_published_table(confidence, ratio, sizes):
    total = 10_000_000
    plans = [
        SamplePlan(
            materiality=total * rate, expected=total * rate * ratio, confidence=confidence, seed=0
        )
        for rate in TOLERABLE_RATES
    ]
    assert tuple(size_and_interval(Decimal(total), plan)[0] for plan in plans) == sizes


def test_reliability_factors_are_the_published_ones():
    factors = [np.ceil(100 * reliability_factor(errors, 0.95)) / 100 for errors in range(6)]
    assert factors == [3.00, 4.75, 6.30, 7.76, 9.16, 10.52]


@pytest.mark.parametrize("method", ["monetary", "random", "stratified"])
@pytest.mark.parametrize("wrong", ["a few wholly", "the largest below the interval", "many a bit"])
def test_the_bound_covers_the_truth_as_often_as_it_claims(method, wrong):
    random = np.random.default_rng(0)
    amounts = np.sort(random.lognormal(5, 1.3, 3000))
    interval = amounts.sum() / 100
    chance = chances(amounts, interval, method)
    errors = amounts * {
        "a few wholly": random.random(3000) < 0.04,
        "the largest below the interval": np.isin(range(3000), np.flatnonzero(chance < 1)[-12:]),
        "many a bit": (random.random(3000) < 0.3) * random.random(3000) / 3,
    }[wrong]  # fmt: skip
    bounds, projections = [], []
    for seed in range(1200):
        chosen = select(chance, seed, method)
        assert set(np.flatnonzero(amounts >= interval)) <= set(chosen)
        sampled = [errors[at] / chance[at] for at in chosen if chance[at] < 1 and errors[at]]
        certain = errors[chance >= 1].sum()
        projections.append(certain + sum(sampled))
        bounds.append(certain + upper_bound(sampled, interval, 0.95))
    assert np.mean(np.array(bounds) >= errors.sum()) >= 0.95
    assert np.mean(projections) == pytest.approx(errors.sum(), rel=0.1)
