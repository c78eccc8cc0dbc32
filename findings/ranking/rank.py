"""Hits in, a ranked list of findings out."""

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...ledger import Book
from ..models.criteria import Criteria
from ..models.finding import Finding, Priority, RowRef
from ..models.hit import Hit
from .merging import merge, rows_of
from .score import held_to, priority_of, raised_to, score, weighed
from .weights import read_weights

SECOND_OPINION = 0.15  # of the surprise of another check on the same rows, as they overlap
# The n-th finding about a subject or from a check loses 2 points when n is ten times this.
SAME_SUBJECT, SAME_CHECK = 3, 3


@dataclass
class _Case:
    hits: list[Hit]  # best first
    points: float

    @property
    def lead(self) -> Hit:
        return self.hits[0]


def rank(book: Book, hits: Sequence[Hit], criteria: Criteria) -> tuple[list[Finding], int]:
    """Merge hits into findings, best first. Also returns how many `max_findings` left out."""
    limited = [_limited(hit, criteria) for hit in weighed(book, hits, read_weights())]
    limited.sort(key=lambda hit: (-_standing(hit), hit.rows, hit.check, hit.title))
    cases = [_Case(group, _points(group)) for group in merge(limited)]
    _discount_repeats(cases, lambda hit: hit.subject, SAME_SUBJECT)
    _discount_repeats(cases, lambda hit: f"{hit.check} {hit.variety}", SAME_CHECK)
    for case in cases:
        case.points = raised_to(_highest({hit.at_least for hit in case.hits}), case.points)
    _sort(cases)
    kept = cases[: criteria.max_findings] + [
        case
        for case in cases[criteria.max_findings :]
        if not criteria.decided_rows.isdisjoint(rows_of(case.hits))
    ]
    places = _places(book, sorted({row for case in kept for row in rows_of(case.hits)}))
    return [_finding(case, places) for case in kept], len(cases) - len(kept)


def with_new(findings: list[Finding], further: Sequence[Finding]) -> list[Finding]:
    """Add, each at its place by score, those findings that point at a row not yet listed."""
    findings = [*findings]
    listed = {row for finding in findings for row in finding.row_ids}
    for new in further:
        if not listed.issuperset(new.row_ids):
            lower = (at for at, finding in enumerate(findings) if finding.score < new.score)
            findings.insert(next(lower, len(findings)), new)
            listed.update(new.row_ids)
    return findings


def _limited(hit: Hit, criteria: Criteria) -> Hit:
    trivial = hit.exposure is not None and abs(hit.exposure) < criteria.trivial and not hit.pattern
    return replace(hit, at_most="low") if trivial else hit


def _highest(priorities: set[str]) -> Priority:
    return "high" if "high" in priorities else "medium" if "medium" in priorities else "low"


def _standing(hit: Hit) -> float:
    return raised_to(hit.at_least, held_to(hit.at_most, score(hit)))


def _points(group: list[Hit]) -> float:
    """The best hit's score. Other checks can only add to it, so none is averaged away."""
    lead = group[0]
    at_most = _highest({hit.at_most for hit in group})
    if lead.probability is not None:
        return held_to(lead.at_most, score(lead))
    others = [
        max(score(hit) - 2, 0)
        for hit in group
        if hit.check != lead.check and hit.probability is None and hit.at_most != "low"
    ]
    # A lead that is held down cannot borrow the freedom of a weaker hit.
    points = score(lead) if lead.at_most == at_most else held_to(lead.at_most, score(lead))
    return held_to(at_most, points + SECOND_OPINION * max(others, default=0))


def _sort(cases: list[_Case]) -> None:
    cases.sort(
        key=lambda case: (
            -round(case.points, 6),
            -(case.lead.probability or 0),
            case.lead.rows,
            case.lead.title,
        )
    )


def _discount_repeats(cases: list[_Case], key: Callable[[Hit], str | None], room: float) -> None:
    """Each further finding of a kind tells the reader less than the one before."""
    _sort(cases)
    seen = Counter[tuple[str, bool]]()
    for case in cases:
        if case.lead.probability is None and (name := key(case.lead)):
            kind = (name, case.lead.at_most == "low")  # those held down take nobody's place
            seen[kind] += 1
            case.points -= 2 * math.log10(1 + (seen[kind] - 1) / room)


def _places(book: Book, row_ids: list[int]) -> dict[int, RowRef]:
    rows = book.rows(row_ids, "file, sheet, line")
    return {
        row_id: RowRef(
            table=book.table_of(row_id),
            file=row.file,
            sheet=row.sheet,
            line=row.line,
            row_id=row_id,
            fingerprint=fingerprint,
        )
        for row_id, row, fingerprint in zip(row_ids, rows, book.fingerprints(row_ids), strict=True)
    }


def _reasons(hits: list[Hit]) -> list[str]:
    """The best hit in full, and the others in brief."""
    lead, *others = hits
    reasons, told = list(lead.reasons), {lead.check}
    for hit in others:
        if hit.check not in told and set(hit.rows) == set(lead.rows):
            reasons += hit.reasons[:2]
        elif hit.check not in told or hit.at_most != "low":
            reasons.append(f"Also: {hit.title}.")
        told.add(hit.check)
    return list(dict.fromkeys(reasons))


def _finding(case: _Case, places: dict[int, RowRef]) -> Finding:
    lead = case.lead
    rows = [places[row] for row in rows_of(case.hits)]
    content = sorted(row.fingerprint for row in rows) or [lead.check, lead.title]
    priced = next((hit for hit in case.hits if hit.exposure is not None), lead)
    return Finding(
        id="F-" + hashlib.sha256("\n".join(content).encode()).hexdigest()[:12],
        title=lead.title,
        checks=list(dict.fromkeys(hit.check for hit in case.hits)),
        priority=priority_of(case.points),
        score=round(case.points, 3),
        exposure=priced.exposure,
        currency=priced.currency,
        subject=next((hit.subject for hit in case.hits if hit.subject), None),
        reasons=_reasons(case.hits),
        innocent_explanation=lead.innocent_explanation,
        next_step=lead.next_step,
        rows=rows,
        title_rows=len(lead.rows),
        limit=lead.limit,
    )
