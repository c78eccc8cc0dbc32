"""Hits in, a ranked list of findings out."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ...ledger import Book
from ..models.criteria import Criteria
from ..models.finding import Factor, Finding, RowRef
from ..models.hit import Hit
from .merging import rows_of
from .order import IN_THE_LIST, Matter, in_order
from .score import priority_of, score, weighed
from .weights import read_weights

MOST_LINKS = 5
_WORDS = {
    "base": "This kind of finding",
    "money": "The money at stake, against this book's large amounts",
    "crowding": "The book has better findings of this kind",
    "bounds": "Kept within the priority that the check or the user set",
} | {name: words for name, (_, words) in IN_THE_LIST.factors.items()}


def rank(book: Book, hits: Sequence[Hit], criteria: Criteria) -> tuple[list[Finding], int]:
    """Merge hits into findings, best first. Also returns how many `max_findings` left out."""
    weights = read_weights(criteria.weights)
    matters = in_order([_limited(hit, criteria) for hit in weighed(book, hits, weights)], weights)
    kept = matters[: criteria.max_findings] + [
        matter
        for matter in matters[criteria.max_findings :]
        if not criteria.decided_rows.isdisjoint(rows_of(matter.hits))
    ]
    places = places_of(book, sorted({row for matter in kept for row in rows_of(matter.hits)}))
    findings = [_finding(matter, places) for matter in kept]
    link(findings)
    return findings, len(matters) - len(kept)


def with_new(findings: list[Finding], further: Sequence[Finding]) -> list[Finding]:
    """Add, each at its place by score, those findings that point at a row not yet listed."""
    findings = [*findings]
    listed = {row for finding in findings for row in finding.row_ids}
    added: list[Finding] = []
    for new in further:
        if not listed.issuperset(new.row_ids):
            lower = (at for at, finding in enumerate(findings) if finding.score < new.score)
            added.append(new.model_copy())
            findings.insert(next(lower, len(findings)), added[-1])
            listed.update(new.row_ids)
    ids = {finding.id for finding in findings}
    for new in added:
        new.related = [other for other in new.related if other in ids]
    return findings


def finding_id(rows: Sequence[RowRef], check: str, title: str) -> str:
    content = sorted(row.fingerprint for row in rows) or [check, title]
    return "F-" + hashlib.sha256("\n".join(content).encode()).hexdigest()[:12]


def _limited(hit: Hit, criteria: Criteria) -> Hit:
    trivial = hit.exposure is not None and abs(hit.exposure) < criteria.trivial and not hit.pattern
    return replace(hit, at_most="low") if trivial else hit


def places_of(book: Book, row_ids: list[int]) -> dict[int, RowRef]:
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


def link(findings: list[Finding]) -> None:
    """Name, in each finding, the best of the others that share one of its rows."""
    places: defaultdict[int, list[int]] = defaultdict(list)
    for place, finding in enumerate(findings):
        for row in finding.row_ids:
            places[row].append(place)
    for place, finding in enumerate(findings):
        others = {other for row in finding.row_ids for other in places[row][: MOST_LINKS + 1]}
        finding.related = [findings[other].id for other in sorted(others - {place})[:MOST_LINKS]]


def _reasons(hits: list[Hit]) -> list[str]:
    """The best hit and the user's own rules in full, and the others in brief."""
    lead, *others = hits
    reasons, told = list(lead.reasons), {lead.check}
    for hit in others:
        if hit.check in told and hit.at_most == "low":
            continue
        reasons.append(f"Also: {hit.title}.")
        if hit.at_least == hit.at_most:
            reasons += hit.reasons
        elif hit.check not in told and set(hit.rows) == set(lead.rows):
            reasons += hit.reasons[:2]
        told.add(hit.check)
    return [reason for reason in dict.fromkeys(reasons) if reason != f"Also: {lead.title}."]


def _factors(matter: Matter) -> list[Factor]:
    """They add up to the score."""
    hit = matter.lead
    own = hit.scorecard.factors if hit.scorecard else {}
    words = _WORDS | {name: text for name, (_, text) in own.items()}
    values = {name: hit.factors.get(name, 0) for name in hit.weights}
    parts = {name: (value, value * hit.weights[name]) for name, value in values.items()}
    if hit.probability is not None:
        words["probability"] = "The probability learnt from known outcomes"
        parts = {"probability": (hit.probability, score(hit))}
    return [
        Factor(name=name, words=words[name], value=round(value, 3), points=round(points, 3))
        for name, (value, points) in (parts | matter.further).items()
        if round(points, 3)
    ]


def _finding(matter: Matter, places: dict[int, RowRef]) -> Finding:
    lead = matter.lead
    rows = [places[row] for row in rows_of(matter.hits)]
    same_rows = [hit for hit in matter.hits if set(hit.rows) == set(lead.rows)]
    priced = next((hit for hit in same_rows if hit.exposure is not None), lead)
    return Finding(
        id=finding_id(rows, lead.check, lead.title),
        title=lead.title,
        checks=list(dict.fromkeys(hit.check for hit in matter.hits)),
        priority=priority_of(matter.points),
        score=round(matter.points, 3),
        factors=_factors(matter),
        exposure=priced.exposure,
        currency=priced.currency,
        subject=next((hit.subject for hit in same_rows if hit.subject), None),
        reasons=_reasons(matter.hits),
        innocent_explanation=lead.innocent_explanation,
        next_step=lead.next_step,
        rows=rows,
        title_rows=len(lead.rows),
        limit=lead.limit,
    )
