"""Where a set of weights puts each lesson's known matters."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from ...findings import Hit
from ...findings.ranking.merging import ROWS_READ, rows_of
from ...findings.ranking.order import Matter, in_order
from ...findings.ranking.score import score
from ...findings.ranking.weights import Weights, weights_of
from .candidates import Measured, scorecards

_LISTED = 1200  # the best hits, which are enough to settle the first hundred findings
_OF_A_KIND = 110
_REVIEWS = {"A": ("good", 50), "B": ("good", 50), "C": ("innocent", 25), "D": ("innocent", 25)}


def listed(lesson: Measured, weights: Weights) -> list[Matter]:
    resolved = {name: weights_of(card, weights) for name, card in scorecards([lesson]).items()}
    hits = [
        replace(hit, weights=resolved.get(hit.scorecard.name, hit.weights))
        for hit in lesson.hits
        if hit.scorecard
    ]
    hits.sort(key=lambda hit: (hit.at_most == "low", hit.at_least == "low", -score(hit)))
    of_kind = Counter[str]()
    kept: list[Hit] = []
    for hit in hits:
        kind = hit.scorecard.name if hit.scorecard else hit.check
        of_kind[kind] += 1
        if of_kind[kind] <= _OF_A_KIND:
            kept.append(hit)
    return in_order(kept[:_LISTED], weights)


def places(lesson: Measured, weights: Weights) -> list[tuple[str, int | None]]:
    """Each known matter's label, and the place of the first finding that shows one of its rows."""
    first: dict[int, int] = {}
    for place, matter in enumerate(listed(lesson, weights), start=1):
        for row in rows_of(matter.hits)[:ROWS_READ]:
            first.setdefault(row, place)
    return [
        (label, min((first[row] for row in rows if row in first), default=None))
        for label, rows in lesson.known
    ]


def found(scored: Iterable[tuple[Measured, Weights]]) -> dict[str, tuple[int, int]]:
    """For each source of labels, how many matters reach the top of their list, and of how many."""
    reached, every = Counter[str](), Counter[str]()
    for lesson, weights in scored:
        for label, place in places(lesson, weights):
            kind, depth = lesson.source, 50 if "journal" in lesson.source else 100
            if kind == "reviewed":
                verdict, depth = _REVIEWS[label]
                kind = f"reviewed as {verdict}"
            every[f"{kind}, first {depth}"] += 1
            reached[f"{kind}, first {depth}"] += place is not None and place <= depth
    return {kind: (reached[kind], total) for kind, total in sorted(every.items())}
