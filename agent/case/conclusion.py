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
    if not any(conclusion.reasons):
        return ["Give a reason."]
    texts = [*conclusion.reasons, conclusion.next_step]
    if unseen := evidence.objections(texts, conclusion.cited):
        return unseen
    found = proofs(conclusion, book, flagged)[1]
    if conclusion.verdict == "explained":
        found += _against_explaining(conclusion, evidence)
    elif asserts(GIVEN_BACK, conclusion.reasons) and not _cites_a_credit(conclusion, book):
        found.append("You say that money came back, but no row that you cite is a credit.")
    return [*found, 'With no claim that holds, say "unclear".'] if found else []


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


def _cites_a_credit(conclusion: Conclusion, book: Book) -> bool:
    if book.kind == "journal":  # every journal entry has a credit
        return True
    return any((row.spend or 0) < 0 for row in book.rows(conclusion.cited, "spend"))
