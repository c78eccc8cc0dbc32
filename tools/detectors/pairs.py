"""Values that are each common, and are almost never seen together."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..profiles.columns import Floats, Integers
from .features import Features

STRAY = 3  # rows with one pair of values; any more are a practice, not a slip


@dataclass(frozen=True)
class Pair:
    first: int  # places among the categories
    second: int
    oddness: Floats  # by the two codes: how many times rarer than chance, where that is telling


def odd_pairs(features: Features) -> list[Pair]:
    pairs: list[Pair] = []
    places = list(combinations(range(len(features.categories)), 2))
    for first, second in places:
        counts = _crossed(features.categories[first], features.categories[second])
        oddness = _oddness(counts, len(places))
        if oddness.any():
            pairs.append(Pair(first, second, oddness))
    return pairs


def _crossed(first: Integers, second: Integers) -> Integers:
    cells = (first.astype(np.uint16) << 8) | second
    return np.bincount(cells, minlength=1 << 16).reshape(256, 256)


def _oddness(counts: Integers, tables: int) -> Floats:
    by_first, by_second = counts.sum(axis=1, keepdims=True), counts.sum(axis=0, keepdims=True)
    expected = by_first * by_second / counts.sum()
    seen = counts > 0
    # Where one column nearly settles the other, a few rows are enough to show the rule.
    settled = max(counts.max(axis=0).sum(), counts.max(axis=1).sum()) / counts.sum()
    by_default = max(by_first.max(), by_second.max()) / counts.sum()
    is_rule = settled > 0.9 and 1 - settled < (1 - by_default) / 5
    by_luck = 8 + np.log(tables * seen.sum())
    stray = seen & (counts <= STRAY)
    odd = stray & (expected >= (3 * counts if is_rule else by_luck + 3 * (counts - 1)))
    for axis, totals in ((1, by_first), (0, by_second)):
        # A value that often turns up with something new is no surprise with one more.
        strays = (counts * stray).sum(axis=axis, keepdims=True)
        habits = np.where(seen & ~stray, counts, counts.sum()).min(axis=axis, keepdims=True)
        odd &= (strays <= np.maximum(2 * STRAY, totals / 200)) & (strays <= totals / 8)
        odd &= habits >= np.where(is_rule, 4, 8) * counts
    odd[0, :] = odd[:, 0] = False
    return np.where(odd, expected / np.maximum(counts, 1), 0)
