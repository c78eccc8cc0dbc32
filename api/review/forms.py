"""What the page may send."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from ...findings.decisions.workbook_edits import amount_typed
from ...findings.models.review import SignOff, Status
from ...tools import ToolError

LONGEST_NOTE = 15_000  # a spreadsheet's cell has room for this in any script


class UnknownFinding(ToolError):
    def __init__(self, finding_id: str) -> None:
        super().__init__(f"this audit has no finding {finding_id}; reload the page")


def _amount(typed: object) -> Decimal | None:
    return amount_typed("" if typed is None else str(typed).strip())


Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_NOTE)]
Amount = Annotated[Decimal | None, BeforeValidator(_amount)]


class Form(BaseModel, extra="forbid"):
    pass


class Decide(Form):
    """Only the fields that are sent are changed."""

    ids: list[str] = Field(min_length=1)
    status: Status | None = None
    note: Words = ""
    add_note: Words = ""  # for many findings at once, so that none loses its own
    overpaid: Amount = None
    recovered: Amount = None


class Except(Form):
    id: str
    reason: Annotated[Words, Field(min_length=1)]
    up_to: Annotated[Decimal, BeforeValidator(_amount)]
    until: date


class Withdraw(Form):
    id: str


class Sign(SignOff, frozen=True, str_strip_whitespace=True, str_max_length=LONGEST_NOTE):
    pass


class Name(Form):
    name: Annotated[Words, Field(max_length=100)]


class Ask(Form):
    id: str
    question: Annotated[Words, Field(min_length=1)]
