"""How far a row's numbers are from the usual: alone, beside each other, and for their kind.

All are in standard deviations, measured so that the outliers themselves do not widen them.
"""

from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np

from ..profiles.columns import Floats, Integers, column_quantile
from .features import COMMON_VALUES, Features
from .relations import Relations

FEWEST_ALIKE = 5  # rows of a category that make a norm
CUSTOM = 10  # rows with exactly one value; any more are a practice
POWERS = (1.0, 0.5, 0.25, 0.0)
SHARES = (0.07, 0.12, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.88, 0.93)
BELL = tuple(map(NormalDist().inv_cdf, SHARES))


@dataclass(frozen=True)
class Scale:
    """Turns one column into deviations, evening out its skew first."""

    power: float = 1.0  # 0 takes the logarithm
    unit: float = 1.0
    centre: float = 0.0
    below: float = np.inf
    above: float = np.inf
    grain: float = 1.0  # the deviation that one step makes, in a column of counts
    customary: tuple[float, ...] = ()  # too often seen to be odd, such as 0 for "none"

    @classmethod
    def fit(cls, values: Floats) -> "Scale":
        values = values[~np.isnan(values)]
        different, counts = np.unique(values, return_counts=True)
        if len(different) < 4:
            return cls()
        filler: Any = different[counts.argmax()] if counts.max() > 0.3 * len(values) else np.nan
        rest = values[values != filler]
        if len(rest) < 8:  # nearly constant, so only a different order of size counts
            size = float(np.median(np.abs(different)))
            return cls(centre=float(np.median(values)), below=size or np.inf, above=size or np.inf)
        marks = np.quantile(rest, SHARES, method="nearest")
        unit = float(np.abs(marks[marks != 0]).min(initial=np.abs(different).max())) / 4
        power = _evening_power(marks, unit, len(rest))
        low, centre, high = _evened(marks[[0, len(marks) // 2, -1]], power, unit)
        step = np.median(np.diff(_evened(different, power, unit)))  # a count moves in whole steps
        least = max((high - low) / 2, 2 * step)
        below, above = np.maximum([centre - low, high - centre], least) / BELL[-1]
        scale = cls(power, unit, centre, below, above, step / above)
        far_but_frequent = (counts > CUSTOM) & (np.abs(scale(different)) > 3)
        if filler < marks[0]:  # then a small value is only part of the way down to "none"
            scale = replace(scale, below=max(below, (centre - _evened(filler, power, unit)) / 3))
        return replace(scale, customary=(filler, *different[far_but_frequent]))

    def __call__(self, values: Floats) -> Floats:
        offset = _evened(values, self.power, self.unit) - self.centre
        deviation = offset / np.where(offset < 0, self.below, self.above)
        return np.where(np.isin(values, self.customary), np.nan, deviation)


def _evening_power(marks: Floats, unit: float, rows: int) -> float:
    """The power that brings these quantiles of a positive column nearest to a bell curve's."""
    if marks[0] <= 0 or len(set(marks)) < 3:
        return 1.0
    # Few rows cannot show the shape. Then a narrow range suggests no skew, and a wide one some.
    lopsided = marks[-1] - marks[len(marks) // 2] > 0.62 * (marks[-1] - marks[0])
    lean = max(np.log(5 * marks[0] / marks[-1]), -0.7 if lopsided else 0.5) / rows
    fits = {power: np.corrcoef(_evened(marks, power, unit), BELL)[0, 1] for power in POWERS}
    return max(POWERS, key=lambda power: fits[power] + lean * power)


def _evened(values: Floats, power: float, unit: float) -> Floats:
    if power == 1:
        return values
    size = 1 + np.abs(values) / unit
    return np.sign(values) * (size**power - 1 if power else np.log(size))


class Deviations:
    def __init__(self, features: Features) -> None:
        self.features = features
        sample = features.sample
        self.scales = [Scale.fit(column) for column in features.numbers[sample].T]
        alone = self.alone(sample)
        grains = np.array([scale.grain for scale in self.scales])
        self.relations = Relations(features.numbers[sample], alone, grains)
        self.norms = [_norms(alone, kind[sample], grains) for kind in features.categories]

    def alone(self, rows: Integers) -> Floats:
        """Rows by columns, NaN where a value says nothing."""
        columns = self.features.numbers[rows].T.astype(float)
        return np.column_stack([s(values) for s, values in zip(self.scales, columns, strict=True)])

    def for_kind(self, alone: Floats, rows: Integers, category: int) -> tuple[Floats, Floats]:
        """Deviations from the norm of the rows' category, and those norms."""
        centres, spreads = self.norms[category]
        kind = self.features.categories[category][rows]
        return (alone - centres[kind]) / spreads[kind], centres[kind]


def _norms(alone: Floats, kinds: Integers, grains: Floats) -> tuple[Floats, Floats]:
    """Each category's centre and spread. A small category leans on the spread of them all."""
    import pandas as pd

    every = range(COMMON_VALUES + 1)
    groups = pd.DataFrame(alone).groupby(kinds)
    counts = groups.count().reindex(every, fill_value=0).to_numpy()
    centres = np.where(counts >= FEWEST_ALIKE, groups.median().reindex(every), np.nan)
    centres[0] = np.nan
    offsets = np.abs(alone - centres[kinds])
    own = pd.DataFrame(offsets).groupby(kinds).quantile(0.9, interpolation="lower")
    own = np.nan_to_num(own.reindex(every).to_numpy()) / 1.645
    shared = np.maximum(column_quantile(offsets, 0.9) / 1.645, np.maximum(grains, 0.02))
    spreads = np.sqrt((counts * own**2 + 10 * shared**2) / (counts + 10))
    return centres, np.maximum(spreads, shared / 2) * (1 + 2 / np.maximum(counts, 1) ** 0.75)
