"""One item on the auditor's list."""

from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field

from .exhibit import Exhibit

Priority = Literal["high", "medium", "low"]
Verdict = Literal["not_reviewed", "suspicious", "explained", "unclear"]


class RowRef(BaseModel, frozen=True):
    file: str
    line: int
    sheet: str | None = Field(default=None, exclude_if=lambda sheet: sheet is None)
    row_id: int = Field(default=-1, exclude=True)
    fingerprint: str = Field(default="", exclude=True)


class Decision(BaseModel, frozen=True):
    status: Literal["confirmed", "cleared"]
    note: str = ""


class Step(BaseModel):
    """One tool call that the model made while it investigated."""

    tool: str
    arguments: dict[str, object]
    result: str


class Finding(BaseModel):
    id: str
    title: str
    checks: list[str]
    priority: Priority
    score: float
    verdict: Verdict = "not_reviewed"
    confidence: float | None = None
    review: str = "No model reviewed this finding."  # who reviewed it, or why nobody did
    exposure: Decimal | None = None
    currency: str | None = None
    subject: str | None = None  # the vendor, account or user concerned
    reasons: list[str]
    innocent_explanation: str
    next_step: str
    rows: list[RowRef]  # the rows in question, most telling first
    decision: Decision | None = None
    note: str = ""  # the reviewer's, kept even without a decision
    since_decision: str = ""  # what has changed since the reviewer decided
    steps: list[Step] = []
    cited: list[RowRef] = []  # the rows on which the model rests its verdict
    exhibit: Exhibit | None = Field(default=None, exclude=True)

    @property
    def row_ids(self) -> list[int]:
        return [row.row_id for row in self.rows]
