"""The one scale on which all hits are compared: surprise, plus a little for the money."""

import math

from .hit import Hit

LEAST_CHANCE = 1e-7
MONEY_WEIGHT = 0.5

# The same formula for a query with `chance` and `exposure`, so that checks can cut in SQL.
SCORE_SQL = (
    f"-log10(greatest(chance, {LEAST_CHANCE}))"
    f" + {MONEY_WEIGHT} * log10(1 + abs(coalesce(exposure, 0)::DOUBLE))"
)


def score(hit: Hit) -> float:
    surprise = -math.log10(max(hit.chance, LEAST_CHANCE))
    return surprise + MONEY_WEIGHT * math.log10(1 + abs(hit.exposure or 0))
