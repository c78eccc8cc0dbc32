"""A model's conclusion on a case, and what code requires of it."""

from typing import Literal

from pydantic import BaseModel, Field

from ...ledger import Book
from ..text import Prose
from ..verify.claims import Claim, Flagged, Proof, Unproven, prove
from ..verify.evidence import Evidence
from ..verify.figures import rows_in
from ..verify.memos import APPROVAL, CREDIT, GIVEN_BACK, asserts
from .leads import Lead

UNREVIEWED = 0.25  # the probability at which a finding stands until the model gives it one


# The reasons come first, so that the model has weighed the evidence before it gives a verdict.
# `maxItems` stops a small model from listing for ever, and costs a wordier one nothing.
class Conclusion(BaseModel):
    reasons: list[Prose] = Field(json_schema_extra={"minItems": 1, "maxItems": 3})
    rows: list[int] = Field(json_schema_extra={"maxItems": 10})
    claims: list[Claim] = Field(default=[], json_schema_extra={"maxItems": 2})
    verdict: Literal["suspicious", "explained", "unclear"]
    probability: float = Field(default=0.5, ge=0, le=1)  # that something is wrong
    next_step: Prose
    new_findings: list[Lead] = Field(default=[], json_schema_extra={"maxItems": 2})

    @property
    def cited(self) -> list[int]:
        claimed = [row for claim in self.claims for row in claim.rows]
        return list(dict.fromkeys(self.rows + claimed + rows_in(". ".join(self.reasons))))

    @property
    def confidence(self) -> float | None:
        """That the verdict is right."""
        chances = {"suspicious": self.probability, "explained": round(1 - self.probability, 6)}
        return chances.get(self.verdict)


def proofs(conclusion: Conclusion, book: Book, flagged: Flagged) -> tuple[list[Proof], list[str]]:
    """What the claims proved, and why the others failed."""
    proved: list[Proof] = []
    failed: list[str] = []
    for claim in conclusion.claims:
        try:
            proved.append(prove(claim, book, flagged))
        except Unproven as cause:
            failed.append(f'The claim "{claim.kind}" fails: {cause}.')
    return proved, failed


def objections(
    conclusion: Conclusion, evidence: Evidence, book: Book, flagged: Flagged
) -> list[str]:
    """All at once, since there is one chance of repair."""
    if unseen := evidence.objections([], conclusion.cited):
        return unseen + _against_words(conclusion, evidence, book)
    proved, failed = proofs(conclusion, book, flagged)
    for proof in proved:  # code has now checked its figures
        evidence.add(proof.words)
    found = _against_words(conclusion, evidence, book) + failed
    advice = ['With no claim that holds, say "unclear".']
    return found + advice if found and conclusion.verdict == "explained" else found


def without_failed_claims(
    conclusion: Conclusion, evidence: Evidence, book: Book, flagged: Flagged
) -> Conclusion | None:
    """Where only a claim was wrong. Its reasons go too, since they describe that claim."""
    if evidence.objections([], conclusion.cited) or _against_words(conclusion, evidence, book):
        return None
    is_explained = conclusion.verdict == "explained"
    return Conclusion(
        reasons=[" ".join(proofs(conclusion, book, flagged)[1])[:1_000]],
        rows=conclusion.rows,
        verdict="unclear" if is_explained else conclusion.verdict,
        probability=max(conclusion.probability, UNREVIEWED),
        next_step=conclusion.next_step,
        new_findings=conclusion.new_findings,
    )


def _against_words(conclusion: Conclusion, evidence: Evidence, book: Book) -> list[str]:
    found = evidence.objections([*conclusion.reasons, conclusion.next_step])
    if not any(conclusion.reasons):
        found.append("Give a reason.")
    if conclusion.verdict == "explained":
        found += _against_explaining(conclusion, evidence)
    elif asserts(GIVEN_BACK, conclusion.reasons) and not _cites_a_credit(
        conclusion, evidence, book
    ):
        found.append("You say that money came back, but no row that you cite is a credit.")
    return found


def _against_explaining(conclusion: Conclusion, evidence: Evidence) -> list[str]:
    kinds = {claim.kind for claim in conclusion.claims}
    if evidence.holds_instructions:
        return ['Text here gives orders to the reviewer, so it is not "explained".']
    if not kinds:
        return ['"explained" needs a claim.']
    if asserts(CREDIT, conclusion.reasons) and "refunded" not in kinds:
        return ['You say that money came back, which needs the claim "refunded".']
    if asserts(APPROVAL, conclusion.reasons) and "clause" not in kinds:
        return ["You say that it was approved, which nothing here proves."]
    return []


def _cites_a_credit(conclusion: Conclusion, evidence: Evidence, book: Book) -> bool:
    if book.kind == "journal":  # every journal entry has a credit
        return True
    seen = [row for row in conclusion.cited if row in evidence.rows]
    return any((row.spend or 0) < 0 for row in book.rows(seen, "spend"))
