"""Put a model's verdicts on the findings, and rank the list on them."""

import math
from typing import get_args

from ...findings import Criteria, Finding, Priority, RowRef
from ...findings.models.finding import Factor
from ...findings.ranking.score import HIGH, priority_of
from ...ledger import Book
from ..verify.citations import cite_lines
from ..verify.claims import OWN_CHECK
from .conclusion import UNREVIEWED
from .investigation import Review

MOST_REASONS = 5
LABEL = "Review: "  # sets the model's reasons apart from those of the checks
VERIFIED = "Verified: "
SURE_AT_A_GLANCE = 0.7  # below this, a lead is not high until it has been investigated
NOT_HIGH = 0.49


def with_review(book: Book, finding: Finding, review: Review, model: str) -> Finding:
    conclusion = review.conclusion
    if conclusion is None:
        return finding.model_copy(update={"review": f"Not reviewed: {review.fault}."})
    said = [VERIFIED + proof.words for proof in review.proofs]
    said += [LABEL + reason for reason in conclusion.reasons[:MOST_REASONS] if reason]
    said = [cite_lines(book, reason) for reason in said]
    cited = dict.fromkeys(conclusion.cited + [row for p in review.proofs for row in p.rows])
    quoted = [proof.passage for proof in review.proofs if proof.passage]
    update = {
        "verdict": conclusion.verdict,
        "probability": conclusion.probability,
        "confidence": conclusion.confidence,
        "review": f"Reviewed by {model}" + (f", though {review.fault}." if review.fault else "."),
        "reasons": finding.reasons + said,
        "next_step": cite_lines(book, conclusion.next_step) or finding.next_step,
        "steps": review.steps,
        "passages": list(dict.fromkeys(quoted + finding.passages)),
        "cited": [
            RowRef(**row._asdict(), table=book.table_of(row.row_id))
            for row in book.rows(list(cited), "file, sheet, line, row_id")
        ],
    }
    if conclusion.verdict == "explained":
        update |= {"priority": "low", "reasons": said + finding.reasons}
    return finding.model_copy(update=update)


def ranked(findings: list[Finding], criteria: Criteria) -> list[Finding]:
    """By priority, and within it by the model's probability. The explained come last."""

    def place(finding: Finding) -> tuple[bool, int, float, float]:
        chance = UNREVIEWED if finding.probability is None else finding.probability
        if finding.verdict == "not_reviewed":  # a glance cannot sink a finding
            chance = max(chance, UNREVIEWED)
        priority = get_args(Priority).index(finding.priority)
        return finding.verdict == "explained", priority, -chance, -finding.score

    return sorted((_on_merit(finding, criteria) for finding in findings), key=place)


def _on_merit(finding: Finding, criteria: Criteria) -> Finding:
    """A finding that the model raised scores as a check's does: by the odds that it is real."""
    chance = finding.probability
    is_trivial = finding.exposure is not None and abs(finding.exposure) < criteria.trivial
    is_own = OWN_CHECK in finding.checks and finding.verdict != "explained"
    if chance is None or is_trivial or not is_own:
        return finding
    may_be_high = {
        "suspicious": True,
        "unclear": chance > 0.5,
        "not_reviewed": chance >= SURE_AT_A_GLANCE,
    }[finding.verdict]
    held = min(max(chance, 0.01), 0.99 if may_be_high else NOT_HIGH)
    score = round(HIGH + math.log(held / (1 - held)), 3)
    if score <= finding.score:
        return finding
    words = "The model's probability that something is wrong"
    factor = Factor(name=OWN_CHECK, words=words, value=chance, points=score - finding.score)
    update = {"score": score, "priority": priority_of(score), "factors": [*finding.factors, factor]}
    return finding.model_copy(update=update)
