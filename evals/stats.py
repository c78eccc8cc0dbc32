"""Estimates with 95% confidence intervals, and McNemar's test."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        interval = "" if self.low is None else f" ({self.low:.3f}–{self.high:.3f})"
        whole = self.low is None and (float(self.value).is_integer() or self.value >= 100)
        return f"{self.value:,.0f}" if whole else f"{self.value:.3f}{interval}"


def proportion(successes: int, trials: int) -> Estimate:
    """A rate with Wilson's interval."""
    if not trials:
        return Estimate(0.0)
    low, high = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    return Estimate(successes / trials, float(low), float(high))


def mean_rate(rates: Sequence[float]) -> Estimate:
    """The mean of independent rates (one a seed, book or data set), with Student's interval."""
    mean = float(np.mean(rates))
    if len(rates) < 2:
        return Estimate(mean)
    error = float(np.std(rates, ddof=1)) / math.sqrt(len(rates))
    margin = float(stats.t.ppf(0.975, len(rates) - 1)) * error
    return Estimate(mean, max(mean - margin, 0.0), min(mean + margin, 1.0))


def bootstrap(
    metric: Callable[[Any, Any], Any], truth: Any, scores: Any, resamples: int = 200
) -> Estimate:
    """`metric(truth, scores)` with a percentile interval, resampling within each class."""
    truth, scores = np.asarray(truth), np.asarray(scores)
    classes = [np.flatnonzero(truth == label) for label in np.unique(truth)]
    random = np.random.default_rng(0)
    values: list[float] = []
    for _ in range(resamples):
        drawn = np.concatenate([random.choice(rows, len(rows)) for rows in classes])
        values.append(float(metric(truth[drawn], scores[drawn])))
    low, high = np.quantile(values, [0.025, 0.975])
    return Estimate(float(metric(truth, scores)), float(low), float(high))


@dataclass(frozen=True)
class Agreement:
    """How often each of two arms was right on the same cases."""

    both: int
    only_first: int
    only_second: int
    neither: int

    @classmethod
    def of(cls, first_right: Sequence[bool], second_right: Sequence[bool]) -> "Agreement":
        pairs = list(zip(first_right, second_right, strict=True))
        return cls(*(pairs.count((a, b)) for a in (True, False) for b in (True, False)))

    @property
    def mcnemar_p(self) -> float:
        """The exact two-sided test that the arms are right equally often."""
        differing = self.only_first + self.only_second
        return float(stats.binomtest(self.only_first, differing).pvalue) if differing else 1.0
