"""The hits of all lessons as one matrix, with what is known of each."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse  # pyright: ignore[reportMissingTypeStubs]

from ...findings import Hit, Scorecard
from ...findings.ranking.merging import ROWS_READ
from ...findings.ranking.weights import priors
from .candidates import Measured

REVIEWS = {"A": 0.95, "B": 0.6, "C": 0.02, "D": 0.02}  # the chance that an auditor follows it up


@dataclass(frozen=True)
class Examples:
    """Arrays with an element for each hit, and for `values` a column for each of `names`."""

    names: list[tuple[str, str]]  # scorecard and factor
    values: Any
    card: Any  # the column of its scorecard's base
    crowd: Any  # a number shared by the hits that crowd one another
    book: Any
    source: Any
    money: Any
    matter: Any  # a number shared by the hits on one known matter, and -1 for the rest
    target: Any


def examples(lessons: Sequence[Measured], cards: Mapping[str, Scorecard]) -> Examples:
    names = [(name, factor) for name, card in cards.items() for factor in priors(card)]
    column = {name: number for number, name in enumerate(names)}
    cells: list[tuple[int, int, float]] = []
    rows: list[tuple[int, int, str, str, float, int, float]] = []
    crowds: dict[object, int] = {}
    matters: dict[object, int] = {}
    for number, lesson in enumerate(lessons):
        for hit, matter in _labelled(lesson):
            card = hit.scorecard.name if hit.scorecard else ""
            if card not in cards or hit.probability is not None or hit.at_most == "low":
                continue
            known = (name for name in hit.factors if (card, name) in column and hit.factors[name])
            cells += [(len(rows), column[card, name], hit.factors[name]) for name in known]
            crowd = crowds.setdefault((number, hit.check, card, hit.variety), len(crowds))
            shown, target = -1, 0.0
            if matter is not None:
                target = REVIEWS.get(lesson.known[matter][0], 1)
                shown = matters.setdefault((number, matter), len(matters))
            place = (column[card, "base"], crowd, lesson.book, lesson.source)
            rows.append((*place, hit.factors["money"], shown, target))
    row_at, column_at, values = zip(*cells, strict=True)
    matrix: Any = sparse.csr_array((values, (row_at, column_at)), shape=(len(rows), len(names)))
    return Examples(names, matrix, *map(np.array, zip(*rows, strict=True)))


def _labelled(lesson: Measured) -> Iterator[tuple[Hit, int | None]]:
    """Each hit with the matter that it shows. One that shows a matter by the way says nothing."""
    matters_of: defaultdict[int, list[int]] = defaultdict(list)
    for number, (_, rows) in enumerate(lesson.known):
        for row in rows:
            matters_of[row].append(number)
    for hit in lesson.hits:
        read = hit.rows[:ROWS_READ]
        shown = [number for row in read for number in matters_of.get(row, ())]
        if not shown:
            yield hit, None
        elif len(read) <= 4 or read[0] in matters_of or 3 * shown.count(shown[0]) >= len(read):
            yield hit, shown[0]
