"""The findings that a model raises itself, and their place in the queue of cases."""

from collections.abc import Callable, Collection, Iterable, Iterator
from decimal import Decimal
from itertools import chain, zip_longest

from pydantic import BaseModel, Field

from ...findings import Criteria, Finding, Hit
from ...findings.ranking.merging import ROWS_READ
from ...findings.ranking.rank import rank
from ...ledger import Book
from ...tools.documents.relevance import with_passages
from ..text import Prose
from ..verify.citations import cite_lines
from ..verify.claims import OWN_CHECK
from ..verify.evidence import Evidence

WORTH_A_CASE = 0.15  # the least probability at which a lead goes ahead of the checks' findings


class Lead(BaseModel):
    title: Prose
    reason: Prose
    rows: list[int] = Field(json_schema_extra={"maxItems": 10})  # none when it is about the book
    probability: float = Field(default=0.5, ge=0, le=1)

    def is_supported(self, evidence: Evidence) -> bool:
        texts = [self.title, self.reason]
        return all(texts) and not evidence.objections(texts, self.rows)


def as_findings(book: Book, leads: Iterable[Lead], criteria: Criteria, by: str) -> list[Finding]:
    """Each starts low. Its probability sets its priority when the list is ranked."""
    findings: list[Finding] = []
    for lead in leads:
        if set(map(book.table_of, lead.rows)) != {"history"}:
            [finding], _ = rank(book, [_hit(book, lead)], criteria)
            update = {"probability": lead.probability, "review": by, "factors": [], "score": 0}
            findings.append(finding.model_copy(update=update))
    return with_passages(findings, book, criteria)


def _hit(book: Book, lead: Lead) -> Hit:
    ids = tuple(dict.fromkeys(lead.rows))
    rows = [row for row in book.rows(ids, "row_id, amount, spend, currency, party") if row.amount]
    rows = [row for row in rows if not book.is_reference(row.row_id)]
    currencies, parties = {row.currency for row in rows}, {row.party for row in rows}
    signed: list[Decimal] = [row.spend or row.amount for row in rows]
    sides = [abs(sum((n for n in signed if n * side > 0), Decimal(0))) for side in (1, -1)]
    return Hit(
        rows=ids,
        title=cite_lines(book, lead.title),
        reasons=(cite_lines(book, lead.reason),),
        exposure=max(sides) if len(currencies) == 1 else None,
        currency=currencies.pop() if len(currencies) == 1 else None,
        subject=parties.pop() if len(parties) == 1 else None,
        at_most="low",
        check=OWN_CHECK,
        innocent_explanation="No check vouches for this, and the model may have misread the book.",
        next_step="Read the rows, and ask for the documents behind them.",
    )


def with_leads(
    findings: list[Finding], leads: list[Finding], reviewed: Collection[str]
) -> list[Finding]:
    """A lead on a finding's very rows joins it. One that only shares rows is linked to it."""
    by_id = {finding.id: finding for finding in findings}
    for lead in leads:
        if (host := by_id.get(lead.id)) is None:
            rows = set(lead.row_ids)
            related = [f for f in by_id.values() if not rows.isdisjoint(f.row_ids[:ROWS_READ])]
            for other in related:
                by_id[other.id] = other.model_copy(update={"related": [*other.related, lead.id]})
            by_id[lead.id] = lead.model_copy(update={"related": [other.id for other in related]})
        elif host.id not in reviewed and OWN_CHECK not in host.checks:
            by_id[host.id] = host.model_copy(
                update={
                    "checks": [*host.checks, OWN_CHECK],
                    "reasons": [*host.reasons, f"The model adds: {lead.reasons[0]}"],
                    "probability": lead.probability,
                    "review": lead.review,
                }
            )
    return list(by_id.values())


def queue(
    findings: list[Finding], reviewed: Collection[str], cleared: Callable[[Finding], bool]
) -> Iterator[Finding]:
    """The checks' findings and the model's take turns, each best first. One may be in both.

    A finding about a matter that has had its case waits until all the others have had theirs.
    """
    leads = [f for f in findings if (f.probability or 0) >= WORTH_A_CASE]
    leads.sort(key=lambda finding: -(finding.probability or 0))
    taken = {finding.id: finding for finding in findings if finding.id in reviewed}

    def untaken(line: list[Finding], repeats: bool = False) -> Iterator[Finding]:
        for finding in line:
            is_waiting = finding.id not in taken and not cleared(finding)
            if is_waiting and (repeats or not any(_repeats(finding, f) for f in taken.values())):
                taken[finding.id] = finding
                yield finding

    in_turn = chain.from_iterable(zip_longest(untaken(findings), untaken(leads)))
    return chain(filter(None, in_turn), untaken(findings, repeats=True))


def _repeats(finding: Finding, earlier: Finding) -> bool:
    if finding.checks == earlier.checks == [OWN_CHECK] and finding.subject:
        return finding.subject == earlier.subject
    return 2 * len(set(finding.row_ids) & set(earlier.row_ids)) > len(finding.rows)
