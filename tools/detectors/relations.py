"""Numbers that go together, and the rows in which they do not."""

import numpy as np

from ..profiles.columns import Flags, Floats, Integers, column_quantile, spread_sample
from .blend import whitening

RELATED = 0.75  # of a column's spread, at most, is left once the others are known
NEIGHBOURS = 3


class Relation:
    """A straight-line fit of every column on all the others, which outliers do not bend."""

    def __init__(self, sample: Floats) -> None:
        self.centre = column_quantile(sample, 0.5)
        self.unit = column_quantile(np.abs(sample - self.centre), 0.9) / 1.645
        self.unit[self.unit == 0] = np.inf
        known = np.nan_to_num((sample - self.centre) / self.unit)
        core = np.clip(known, -4, 4)
        for _ in range(2):
            white = whitening(core, ridge=1e-3)
            distance = np.linalg.norm((known - core.mean(axis=0)) @ white, axis=1)
            core = known[distance <= np.quantile(distance, 0.95)]
        white = whitening(core, ridge=1e-3)
        precision = white @ white.T
        self.middle, self.weights = core.mean(axis=0), precision / precision.diagonal()
        # A fit to few rows of many columns looks tighter than it is.
        flattery = len(core) / max(len(core) - 2 * sample.shape[1], 1)
        left = column_quantile(np.abs(self._residuals(sample)), 0.9) / 1.645
        self.left = np.maximum(left, precision.diagonal() ** -0.5) * flattery
        self.left[np.isinf(self.unit) | (self.left > RELATED)] = np.inf

    def _residuals(self, values: Floats) -> Floats:
        residuals = np.nan_to_num((values - self.centre) / self.unit - self.middle) @ self.weights
        return np.where(np.isnan(values) @ (np.abs(self.weights) > 0.2), np.nan, residuals)

    def __call__(self, values: Floats) -> Floats:
        return self._residuals(values) / self.left


class Relations:
    """Each column is judged by the fit that suits it: evened out, as a product, or as a sum."""

    def __init__(self, numbers: Floats, alone: Floats, grains: Floats) -> None:
        self._positive: Flags = (numbers > 0).sum(axis=0) > 0.95 * (~np.isnan(numbers)).sum(axis=0)
        self._fits = [Relation(view) for view in self._views(numbers, alone)]
        for fit in self._fits:
            fit.left = np.maximum(fit.left, grains / 2)  # one step off is never a finding
        # Skewed numbers scatter unevenly about a sum, so that fit must be far tighter to win.
        self._best: Integers = np.argmin(
            [fit.left * handicap for fit, handicap in zip(self._fits, (1, 1.1, 3), strict=True)], 0
        )
        ties = np.abs([self._fits[best].weights[:, c] for c, best in enumerate(self._best)])
        self.partners: Integers = (ties - np.diag(ties.diagonal())).argmax(axis=1)

    def _views(self, numbers: Floats, alone: Floats) -> list[Floats]:
        numbers = np.where(np.isnan(alone), np.nan, numbers)
        logs = np.log(np.where(numbers > 0, numbers, np.nan))
        return [alone, np.where(self._positive, logs, alone), numbers]

    def __call__(self, numbers: Floats, alone: Floats) -> Floats:
        """How far each value is from what the row's other numbers predict."""
        result = np.zeros_like(alone)
        for place, view in enumerate(self._views(numbers, alone)):
            if (suited := self._best == place).any():
                result[:, suited] = self._fits[place](view)[:, suited]
        return result


def isolation(rows: Floats, sample: Floats) -> tuple[Floats, Integers]:
    """How empty the space around each row is, from 1 for a void, and the columns that say so.

    Takes deviations. Tails are folded in first, so this finds only the voids between groups.
    """
    rows, sample = (np.clip(np.nan_to_num(part), -1.3, 1.3) for part in (rows, sample))
    lengths = (sample**2).sum(axis=1)

    def nearest(points: Floats) -> Floats:
        squares = lengths - 2 * points @ sample.T
        return sample[np.argpartition(squares, NEIGHBOURS, axis=1)[:, NEIGHBOURS]] - points

    usual = np.linalg.norm(nearest(sample[spread_sample(len(sample), 200)]), axis=1)
    apart = nearest(rows)
    void = max(0.8, 3 * float(np.quantile(usual, 0.9)))
    return np.linalg.norm(apart, axis=1) / void, np.argsort(-np.abs(apart), axis=1, kind="stable")
