"""Where each arm put the real incidents, and the labelled findings."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass

from ....findings import Table
from ...harness import Plot, Record, Scores
from ...stats import Estimate, proportion
from .labels import GOOD, INNOCENT, Matter

DEPTH = 100


@dataclass(frozen=True)
class _Placed:
    book: str
    label: str
    rank: int | None  # from 1, of the first case that shows one of its rows


def score(records: list[Record]) -> Scores:
    incidents, reviewed = _placed(records, "outcomes"), _placed(records, "reviewed")
    metrics: defaultdict[str, dict[str, Estimate]] = defaultdict(dict)
    for arm, placed in incidents.items():
        metrics[arm] |= {f"incidents_in_{n}": _share(placed, n) for n in (DEPTH, 50, 25)}
    for arm, placed in reviewed.items():
        innocent = _labelled(placed, INNOCENT)
        metrics[arm] |= {
            "innocent_out_of_25": proportion(len(innocent) - _within(innocent, 25), len(innocent)),
            "good_in_50": _share(_labelled(placed, GOOD), 50),
            "best_in_50": _share(_labelled(placed, GOOD[:1]), 50),
        }
    depths = range(1, DEPTH + 1)
    curves = {arm: (depths, [_within(own, n) for n in depths]) for arm, own in incidents.items()}
    tables = [
        _table(f"Incidents in the first {DEPTH}", incidents, DEPTH),
        _table("Reviewed findings in the first 25", reviewed, 25),
    ]
    plot = Plot("Real incidents found", "Cases read in each book", "Incidents", {**curves})
    return Scores(
        dict(metrics),
        [table for table in tables if table.rows],
        [plot] if curves else [],
        [
            "A row with no outcome is not known to be honest, so precision is not measured.",
            "`crossfoot` uses the shipped weights, which may have been fitted on these very books. "
            "With --fit, `out_of_fold` uses weights that were fitted without the scored book.",
        ],
    )


def _placed(records: list[Record], kind: str) -> dict[str, list[_Placed]]:
    placed: defaultdict[str, list[_Placed]] = defaultdict(list)
    for record in records:
        if record.group == kind:
            for matter in (Matter(**each) for each in record.truth):
                rank = _rank(matter, record.value or [])
                placed[record.arm].append(_Placed(record.case, matter.label, rank))
    return placed


def _rank(matter: Matter, cases: Sequence[Sequence[str]]) -> int | None:
    places = set(matter.places)
    return next((n for n, case in enumerate(cases, start=1) if not places.isdisjoint(case)), None)


def _labelled(placed: list[_Placed], labels: Container[str]) -> list[_Placed]:
    return [each for each in placed if each.label in labels]


def _within(placed: list[_Placed], depth: int) -> int:
    return sum(each.rank is not None and each.rank <= depth for each in placed)


def _share(placed: list[_Placed], depth: int) -> Estimate:
    return proportion(_within(placed, depth), len(placed))


def _table(title: str, arms: dict[str, list[_Placed]], depth: int) -> Table:
    every = next(iter(arms.values()), [])
    parts = sorted({each.book for each in every}) + sorted({each.label for each in every})
    rows: list[list[object]] = []
    for part in parts:
        chosen = [[e for e in own if part in (e.book, e.label)] for own in arms.values()]
        rows.append([part, len(chosen[0]), *(_within(own, depth) for own in chosen)])
    return Table(title=title, columns=["Book or label", "Of", *arms], rows=rows)
