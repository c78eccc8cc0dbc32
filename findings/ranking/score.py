"""The one scale on which all hits are compared: a sum of weighted factors.

A point multiplies by e the odds that an auditor would follow the hit up. They are even at `HIGH`.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

from ...ledger import Book
from ..models.finding import Priority
from ..models.hit import Hit, Scorecard
from .weights import Weights, weights_of

LEAST_CHANCE = 1e-7
MEDIUM, HIGH = 4.0, 5.5  # the lowest score of each priority
MONEY_RANGE = 3  # powers of ten either side of a large amount, beyond which money adds nothing
BY_CHANCE = Scorecard("stated_chance", 1.5, {"rarity": (1, "Rare in honest business")}, crowding=-2)


def weighed(book: Book, hits: Iterable[Hit], weights: Weights) -> list[Hit]:
    """The hits with their weights, and with the factors that every scorecard has."""
    resolved: Weights = {}
    found: list[Hit] = []
    for hit in hits:
        if hit.weights:
            found.append(hit)
            continue
        card = hit.scorecard or BY_CHANCE
        factors = {"base": 1, **hit.factors, "money": _money(book, hit)}
        if not hit.scorecard:
            factors["rarity"] = -math.log10(max(hit.chance, LEAST_CHANCE))
        if card.name not in resolved:
            resolved[card.name] = weights_of(card, weights)
        found.append(replace(hit, scorecard=card, factors=factors, weights=resolved[card.name]))
    return found


def large_amounts(book: Book) -> dict[str | None, float]:
    """What one row in ten exceeds, in each currency. Money is judged against it."""
    sql = """SELECT currency, quantile_disc(abs(amount)::DOUBLE, 0.9) FROM lines
             WHERE amount <> 0 GROUP BY currency"""
    return book.whole.once("large amounts", lambda: dict(book.whole.query(sql)))


def _money(book: Book, hit: Hit) -> float:
    if hit.exposure is None or not (large := large_amounts(book).get(hit.currency)):
        return 0
    ratio = max(abs(float(hit.exposure)) / large, 10**-MONEY_RANGE)
    return min(math.log10(ratio), MONEY_RANGE)


def score(hit: Hit) -> float:
    """Of a hit that has been weighed."""
    if hit.probability is not None:
        # Evidence from known outcomes: medium from 0.25, high from 0.5, soon above any rule.
        return 2.5 + 6 * hit.probability + 16 * max(hit.probability - 0.5, 0)
    return sum(weight * hit.factors.get(name, 0) for name, weight in hit.weights.items())


def priority_of(points: float) -> Priority:
    return "high" if points >= HIGH else "medium" if points >= MEDIUM else "low"


def held_to(priority: Priority, points: float) -> float:
    """Keep a score within a priority. Those that are moved keep their order."""
    ceiling = {"low": MEDIUM, "medium": HIGH, "high": math.inf}[priority]
    return ceiling - 1 / (points - ceiling + 2) if points > ceiling - 1 else points


def raised_to(priority: Priority, points: float) -> float:
    floor = {"low": -math.inf, "medium": MEDIUM, "high": HIGH}[priority]
    return floor + 1 / (floor + 2 - points) if points < floor + 1 else points
