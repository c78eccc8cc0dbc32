import pytest
from sklearn.metrics import roc_auc_score

from crossfoot.evals.stats import Agreement, bootstrap, mean_rate, proportion


def test_mcnemar_matches_the_known_value():
    first = [True] * 55 + [False] * 45
    second = [True] * 44 + [False] * 11 + [True] * 23 + [False] * 22
    agreement = Agreement.of(first, second)
    assert agreement == Agreement(44, 11, 23, 22)
    assert agreement.mcnemar_p == pytest.approx(0.058, abs=0.0005)
    assert Agreement(5, 0, 0, 5).mcnemar_p == 1


def test_intervals_match_known_values():
    wilson, student = proportion(55, 100), mean_rate([0.4, 0.5, 0.6])
    assert (wilson.low, wilson.high) == pytest.approx((0.4524, 0.6439), abs=0.0001)
    assert (student.low, student.high) == pytest.approx((0.2516, 0.7484), abs=0.0001)


def test_bootstrap_brackets_the_metric_even_with_one_positive():
    estimate = bootstrap(roc_auc_score, [0, 0, 0, 0, 1], [1, 2, 3, 5, 4], resamples=30)
    assert estimate.low <= estimate.value == 0.75 <= estimate.high
