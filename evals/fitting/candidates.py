"""Each lesson's hits with their factors, kept so that fitting again takes seconds."""

import pickle
import sys
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ...findings import Hit, Scorecard
from ...findings.ranking.order import IN_THE_LIST
from ...findings.ranking.score import BY_CHANCE
from ...tools import all_checks, run_check
from ...tools.detectors.pyod_factors import FACTORS, with_pyod_factors
from ..harness import EvalError
from .lessons import Known, Lesson

_KEPT = 1000  # hits of each scorecard


@dataclass(frozen=True)
class Measured:
    book: str
    source: str
    known: Known
    hits: list[Hit]


def scorecards(lessons: Iterable[Measured] = ()) -> dict[str, Scorecard]:
    """All that the checks declare, by name, with any factors that an audit added to them."""
    package = all_checks()[0].function.__module__.partition(".checks.")[0] + ".checks."
    modules = [module for name, module in sorted(sys.modules.items()) if name.startswith(package)]
    found = [v for module in modules for v in vars(module).values() if isinstance(v, Scorecard)]
    cards = {card.name: card for card in [IN_THE_LIST, BY_CHANCE, *found]}
    scored = (hit for lesson in lessons for hit in lesson.hits if hit.factors.keys() & FACTORS)
    for name in {hit.scorecard.name for hit in scored if hit.scorecard} & cards.keys():
        cards[name] = replace(cards[name], factors={**cards[name].factors, **FACTORS})
    return cards


def measure(lesson: Lesson, folder: Path, stale: Collection[str] | None = None) -> Measured:
    """Run the checks on the lesson. Given `stale`, only those are run where hits were kept."""
    path = folder / f"{lesson.name}.pickle"
    kept: Measured | None = None
    if stale is not None and path.exists():
        kept = pickle.loads(path.read_bytes())
    usual = [check for check in all_checks() if not check.on_request]
    checks = [check for check in usual if not kept or check.name in (stale or ())]
    if kept and not checks:
        return kept
    names = {check.name for check in usual if check not in checks}
    hits = [hit for hit in kept.hits if hit.check in names] if kept else []
    with lesson.open() as (book, criteria, known):
        criteria = criteria.model_copy(
            update={"max_findings": _KEPT, "embedding_model": "spelling"}
        )
        for check in checks:
            run, result = run_check(check, book, criteria)
            if run.status == "failed":
                raise EvalError(f"{lesson.name}: {check.name} failed: {run.reason}")
            hits += [replace(hit, reasons=()) for hit in result.hits]
        hits = with_pyod_factors(book, hits, criteria)
    measured = Measured(lesson.book, lesson.source, known, hits)
    path.write_bytes(pickle.dumps(measured))
    return measured
