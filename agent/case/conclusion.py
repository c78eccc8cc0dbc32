"""A model's conclusion on a case, and what code requires of it."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from ...ledger import Book
from ...tools.lookups.row_table import row_table
from ...tools.profiles.filled import PLACE
from ..text import one_line
from ..verify.evidence import Evidence
from ..verify.figures import rows_in

Prose = Annotated[str, AfterValidator(one_line), Field(max_length=1_200)]
GIVEN_BACK = re.compile(
    r"\b(refunded|(a|the) refund|refund of|reversed|reversal|credited|credit (note|memo|of)"
    r"|voided|repaid|paid back)\b",
    re.IGNORECASE,
)
WEIGHED = ("vendor", "vendor_id", "invoice", "entry", "id")
WORD = re.compile(r"[a-z]{4,}|[^\x00-\x7f]{2,}")
DENIAL = re.compile(r"\b(no|not|never|without|nor|neither|rather than)\b|n['’]t", re.IGNORECASE)


class Raised(BaseModel):
    title: Prose
    reason: Prose
    rows: list[int] = Field(json_schema_extra={"maxItems": 10})


# The reasons come first, so that the model has weighed the evidence before it gives a verdict.
# `maxItems` stops a small model from listing for ever, and costs a wordier one nothing.
class Conclusion(BaseModel):
    reasons: list[Prose] = Field(json_schema_extra={"minItems": 1, "maxItems": 3})
    rows: list[int] = Field(json_schema_extra={"maxItems": 10})
    verdict: Literal["suspicious", "explained", "unclear"]
    confidence: float = Field(ge=0, le=1)
    next_step: Prose
    new_findings: list[Raised] = Field(default=[], json_schema_extra={"maxItems": 2})

    @property
    def cited(self) -> list[int]:
        return list(dict.fromkeys(self.rows + rows_in(". ".join(self.reasons))))

    @property
    def probability(self) -> float:
        """That something is wrong with the rows."""
        sure = max(self.confidence, 0.5)
        return {"suspicious": sure, "unclear": 0.5, "explained": 1 - sure}[self.verdict]


def objections(
    conclusion: Conclusion, evidence: Evidence, book: Book, flagged: list[int]
) -> list[str]:
    found = evidence.objections([*conclusion.reasons, conclusion.next_step], conclusion.rows)
    if not any(conclusion.reasons):
        found.append("Give a reason.")
    if conclusion.verdict == "explained" and not found:
        if evidence.holds_instructions:
            found.append('Ledger text here gives orders to the reviewer, so it is not "explained".')
        elif not conclusion.cited:
            found.append('"explained" must cite the rows that show the innocent cause.')
        elif _claims_a_credit(conclusion) and not _cites_a_credit(conclusion, book):
            found.append("You say that money came back, but no row that you cite is a credit.")
        elif _only_restates(conclusion, book, flagged):
            found.append(
                'The flagged rows alone do not make it "explained". Cite another row, quote the '
                "words in them that show the cause, or change the verdict."
            )
    return found


def is_supported(raised: Raised, evidence: Evidence) -> bool:
    is_whole = bool(raised.title and raised.reason and raised.rows)
    return is_whole and not evidence.objections([raised.title, raised.reason], raised.rows)


def _only_restates(conclusion: Conclusion, book: Book, flagged: list[int]) -> bool:
    """The check has weighed the flagged rows' names, numbers and dates, but not their words."""
    if book.kind not in ("payments", "journal") or not set(flagged).issuperset(conclusion.cited):
        return False
    table = row_table(book, conclusion.cited)
    wordy = [at for at, name in enumerate(table.columns) if name not in (*PLACE, *WEIGHED)]
    cells = " ".join(text for row in table.rows for at in wordy if isinstance(text := row[at], str))
    said = " ".join(conclusion.reasons).casefold()
    return not any(word in said for word in WORD.findall(cells.casefold()))


def _claims_a_credit(conclusion: Conclusion) -> bool:
    """The commonest invention needs no new figure: "the second payment was refunded"."""
    clauses = (part for reason in conclusion.reasons for part in re.split(r"[.;,] ", reason))
    return any(GIVEN_BACK.search(clause) and not DENIAL.search(clause) for clause in clauses)


def _cites_a_credit(conclusion: Conclusion, book: Book) -> bool:
    if book.kind == "journal":  # every journal entry has a credit
        return True
    return any(
        row.spend is not None and row.spend < 0 for row in book.rows(conclusion.cited, "spend")
    )
