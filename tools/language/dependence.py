"""Order columns so that each comes after those that tell most about it."""

from collections.abc import Sequence

import numpy as np

from ..profiles.columns import Integers, spread_sample

SAMPLED_ROWS = 20_000


def dependence_order(columns: Sequence[Integers]) -> list[int]:
    """Greedily: next comes the column that tells the rest most, less what they would tell it."""
    rows = spread_sample(len(columns[0]), SAMPLED_ROWS)
    tells = np.array([[_explained(a[rows], b[rows]) for b in columns] for a in columns])
    left, order = list(range(len(columns))), list[int]()
    while left:
        among = tells[np.ix_(left, left)]
        order.append(left.pop(int(np.argmax(among.sum(axis=1) - among.sum(axis=0)))))
    return order


def _explained(cause: Integers, effect: Integers) -> float:
    """The share of `effect`'s surprise that knowing `cause` removes.

    Each row is left out of its own counts, or a column of unique values would explain everything.
    """
    alone = (_others_alike(effect) + 1) / len(effect)
    pairs = cause.astype(np.int64) * (int(effect.max()) + 1) + effect
    given = (_others_alike(pairs) + alone) / (_others_alike(cause) + 1)
    return max(1 - float(np.log(given).sum() / min(np.log(alone).sum(), -1)), 0)


def _others_alike(codes: Integers) -> Integers:
    _, places, counts = np.unique(codes, return_inverse=True, return_counts=True)
    return counts[places] - 1
