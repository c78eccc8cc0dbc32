"""Put weighed hits in order, allowing for what the reader has seen higher up the list."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..models.finding import Priority
from ..models.hit import Hit, Scorecard
from .merging import ROWS_READ, merge
from .score import held_to, raised_to, score
from .weights import Weights, weights_of

IN_THE_LIST = Scorecard(
    "in_the_list",
    base=0,
    factors={
        "second_opinion": (1, "Another check points at these rows"),
        "same_subject": (-1.5, "Better findings concern the same party"),
        "shown": (-1.5, "Better findings show these rows"),
    },
    money=0,
    crowding=0,
)


@dataclass
class Matter:
    """The hits of one finding."""

    hits: list[Hit]  # best first
    points: float
    # What its place in the list added: name -> value and points.
    further: dict[str, tuple[float, float]] = field(default_factory=dict[str, tuple[float, float]])

    @property
    def lead(self) -> Hit:
        return self.hits[0]

    def add(self, name: str, value: float, weight: float) -> None:
        self.further[name] = (value, value * weight)
        self.points += value * weight


def crowded(better: int) -> float:
    """Each further finding of a kind tells the reader less than the one before."""
    return math.log10(1 + better / 3)


def in_order(hits: Iterable[Hit], weights: Weights) -> list[Matter]:
    worth = weights_of(IN_THE_LIST, weights)
    matters = [Matter([hit], score(hit)) for hit in hits]
    _sort(matters, bounded=True)
    of_kind = Counter[tuple[str, str, str]]()
    for matter in matters:
        if (hit := matter.lead).scorecard and _is_weighed(hit):
            kind = (hit.check, hit.scorecard.name, hit.variety)
            matter.add("crowding", crowded(of_kind[kind]), hit.weights["crowding"])
            of_kind[kind] += 1
    _sort(matters, bounded=True)
    alone = {id(matter.lead): matter for matter in matters}
    groups = merge([matter.lead for matter in matters])
    matters = [_joined([alone[id(hit)] for hit in group], worth) for group in groups]
    _sort(matters, bounded=True)
    _discount_the_seen(matters, worth)
    for matter in matters:
        matter.add("bounds", _bounded(matter) - matter.points, 1)
    _sort(matters, bounded=False)
    return matters


def _is_weighed(hit: Hit) -> bool:
    """A probability or a stated priority stands as it is."""
    is_stated = hit.at_least == hit.at_most and hit.at_most != "low"
    return hit.probability is None and not is_stated


def _joined(group: list[Matter], worth: dict[str, float]) -> Matter:
    """The best hit sets the score. Another check adds its odds, so none is averaged away."""
    best = group[0]
    others = [
        math.exp(min(each.points - best.points, 0))
        for each in group
        if each.lead.check != best.lead.check
        and _is_weighed(each.lead)
        and each.lead.at_most != "low"
    ]
    if _is_weighed(best.lead):
        best.add("second_opinion", math.log1p(max(others, default=0)), worth["second_opinion"])
    best.hits = [each.lead for each in group]
    return best


def _discount_the_seen(matters: list[Matter], worth: dict[str, float]) -> None:
    subjects = Counter[str | None]()
    shown: set[int] = set()
    for matter in matters:
        hit, rows = matter.lead, matter.lead.rows[:ROWS_READ]
        if _is_weighed(hit):
            matter.add("same_subject", crowded(subjects[hit.subject]), worth["same_subject"])
            matter.add("shown", len(shown.intersection(rows)) / (len(rows) or 1), worth["shown"])
            subjects[hit.subject] += bool(hit.subject)
        shown.update(rows)


def _bounded(matter: Matter) -> float:
    """A lead that is held down cannot borrow the freedom of a weaker hit."""
    floors = {hit.at_least for hit in matter.hits}
    floor: Priority = "high" if "high" in floors else "medium" if "medium" in floors else "low"
    return raised_to(floor, held_to(matter.lead.at_most, matter.points))


def _sort(matters: list[Matter], bounded: bool) -> None:
    matters.sort(
        key=lambda matter: (
            -round(_bounded(matter) if bounded else matter.points, 6),
            -(matter.lead.probability or 0),
            matter.lead.rows,
            matter.lead.check,
            matter.lead.title,
        )
    )
