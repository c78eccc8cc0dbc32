"""The one scale on which all hits are compared: surprise, plus a little for the money."""

import math

from ..models.finding import Priority
from ..models.hit import Hit

LEAST_CHANCE = 1e-7
MONEY_WEIGHT = 0.5
MEDIUM, HIGH = 4.0, 5.5  # the lowest score of each priority

# The same formula for a query with `chance` and `exposure`, so that checks can cut in SQL.
SCORE_SQL = (
    f"-log10(greatest(chance, {LEAST_CHANCE}))"
    f" + {MONEY_WEIGHT} * log10(1 + abs(coalesce(exposure, 0)::DOUBLE))"
)


def surprise(hit: Hit) -> float:
    return -math.log10(max(hit.chance, LEAST_CHANCE))


def score(hit: Hit) -> float:
    if hit.probability is not None:
        # Evidence from known outcomes: medium from 0.25, high from 0.5, soon above any rule.
        return 2.5 + 6 * hit.probability + 16 * max(hit.probability - 0.5, 0)
    return surprise(hit) + MONEY_WEIGHT * math.log10(1 + abs(hit.exposure or 0))


def priority_of(points: float) -> Priority:
    return "high" if points >= HIGH else "medium" if points >= MEDIUM else "low"


def held_to(priority: Priority, points: float) -> float:
    """Keep a score within a priority. Those that are moved keep their order."""
    ceiling = {"low": MEDIUM, "medium": HIGH, "high": math.inf}[priority]
    return ceiling - 1 / (points - ceiling + 2) if points > ceiling - 1 else points


def raised_to(priority: Priority, points: float) -> float:
    floor = {"low": -math.inf, "medium": MEDIUM, "high": HIGH}[priority]
    return floor + 1 / (floor + 2 - points) if points < floor + 1 else points
