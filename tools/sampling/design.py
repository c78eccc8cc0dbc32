"""How large a sample must be, and each item's chance of being in it.

Whatever the method, no item's amount divided by its chance exceeds the interval. So no error
projects to more than one interval, and one upper bound serves all three.
"""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

import numpy as np

from ...findings.models.sample import Method, SamplePlan
from ..profiles.columns import Floats, Integers


def reliability_factor(errors: float, confidence: float) -> float:
    """The upper Poisson limit on the errors to be expected, when this many were found."""
    from scipy.special import gammaincinv

    return float(gammaincinv(1 + errors, confidence))


def size_and_interval(total: Decimal, plan: SamplePlan) -> tuple[int, Decimal]:
    """The fewest units for which finding just the expected error keeps the bound tolerable."""
    ratio = float(plan.expected / plan.materiality)
    factor = 0.0
    while (larger := reliability_factor(factor * ratio, plan.confidence)) - factor > 1e-9:
        factor = larger
    widest = plan.materiality / Decimal(factor)
    step = min(Decimal("0.01"), Decimal(1).scaleb(widest.adjusted() - 4))
    size = math.ceil(total / widest.quantize(step, ROUND_FLOOR))
    return size, (total / size).quantize(step, ROUND_CEILING)


def chances(amounts: Floats, interval: float, method: Method) -> Floats:
    if method == "monetary":
        return np.minimum(amounts / interval, 1)
    if method == "stratified":  # bands that halve from the interval down
        return np.minimum(2 ** np.ceil(np.log2(amounts / interval)), 1)
    # Equal chances must suit the largest item, so it pays to take the largest few for certain.
    ordered = np.sort(amounts)
    sampled = np.arange(1, len(ordered) + 1)
    ceiling = ordered[np.argmin(sampled * np.minimum(ordered / interval, 1) - sampled)]
    return np.where(amounts > ceiling, 1, min(ceiling / interval, 1))


def select(chance: Floats, seed: int, method: Method) -> Integers:
    """Places of the chosen items. They are shuffled first, so no rhythm in the book matters."""
    random = np.random.default_rng(seed)
    order = random.permutation(np.flatnonzero(chance < 1))
    if method == "stratified":
        order = order[np.argsort(chance[order], kind="stable")]
    units_passed = np.floor(np.cumsum(chance[order]) + random.random())
    drawn = order[np.diff(units_passed, prepend=0) > 0]
    return np.union1d(np.flatnonzero(chance >= 1), drawn)
