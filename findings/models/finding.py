"""One item on the auditor's list."""

from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field

from ...ledger.documents.document import Passage
from .exhibit import Exhibit
from .review import ReviewEvent, Status

Priority = Literal["high", "medium", "low"]
Verdict = Literal["not_reviewed", "suspicious", "explained", "unclear"]


class RowRef(BaseModel, frozen=True):
    file: str
    line: int
    sheet: str | None = Field(default=None, exclude_if=lambda sheet: sheet is None)
    table: str = Field(default="lines", exclude_if=lambda table: table == "lines")
    row_id: int = Field(default=-1, exclude=True)
    fingerprint: str = Field(default="", exclude=True)


class Decision(BaseModel, frozen=True):
    status: Status
    note: str = ""


class Step(BaseModel):
    """One tool call that the model made while it investigated."""

    tool: str
    arguments: dict[str, object]
    result: str


class Factor(BaseModel, frozen=True):
    """One measured thing about a finding, and what it added to the score."""

    name: str
    words: str
    value: float
    points: float


class Finding(BaseModel):
    id: str
    title: str
    checks: list[str]
    priority: Priority
    score: float
    factors: list[Factor] = []
    verdict: Verdict = "not_reviewed"
    probability: float | None = None  # the model's, that something is wrong
    confidence: float | None = None
    review: str = "No model reviewed this finding."  # who reviewed it, or why nobody did
    exposure: Decimal | None = None
    currency: str | None = None
    subject: str | None = None  # the vendor, account or user concerned
    entity: str | None = Field(default=None, exclude_if=lambda entity: entity is None)
    reasons: list[str]
    innocent_explanation: str
    next_step: str
    rows: list[RowRef]  # the rows in question, most telling first
    related: list[str] = []  # ids of findings about another matter in some of the same rows
    passages: list[Passage] = []  # of the user's documents, where they bear on it
    decision: Decision | None = None
    note: str = ""  # the reviewer's, kept even without a decision
    since_decision: str = ""  # what has changed since the reviewer decided
    history: list[ReviewEvent] = []  # who decided what and when, the latest last
    standing: ReviewEvent = Field(default=ReviewEvent(), exclude=True)  # what that comes to
    exception: str = ""  # the id of the standing exception that cleared it
    new: bool = False  # the last run on other files did not raise it
    steps: list[Step] = []
    cited: list[RowRef] = []  # the rows on which the model rests its verdict
    title_rows: int | None = Field(default=None, exclude=True)  # how many the title is about
    limit: Decimal | None = Field(default=None, exclude=True)  # the ceiling that the title names
    exhibit: Exhibit | None = Field(default=None, exclude=True)

    @property
    def row_ids(self) -> list[int]:
        return [row.row_id for row in self.rows]
