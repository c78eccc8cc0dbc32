"""What a reviewer adds to an audit, beside confirming and clearing."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

Status = Literal["confirmed", "cleared"]


class ReviewEvent(BaseModel, frozen=True):
    """How a finding stood after one act of a reviewer's."""

    status: Status | None = None
    note: str = ""
    overpaid: Decimal | None = None  # where it is not the finding's whole exposure
    recovered: Decimal | None = None
    held_open: bool = False  # against a standing exception
    by: str = ""
    at: datetime | None = None


def deciding(history: Sequence[ReviewEvent]) -> ReviewEvent:
    """The act that gave a finding its status, and not a later note or recovery."""
    at = len(history) - 1
    while at > 0 and history[at - 1].status == history[at].status:
        at -= 1
    return history[at] if history else ReviewEvent()


class StandingException(BaseModel, frozen=True):
    """Keeps one subject's findings of one kind cleared, up to an amount and until a date."""

    id: str
    subject: str
    checks: list[str]
    reason: str
    up_to: Decimal
    currency: str | None = None
    until: date
    by: str = ""
    at: datetime | None = None
    withdrawn_by: str = ""
    withdrawn_at: datetime | None = None


class SignOff(BaseModel, frozen=True):
    """What ISA 230 expects a working paper to record."""

    objective: str = ""
    conclusion: str = ""
    prepared_by: str = ""
    prepared_on: str = ""
    reviewed_by: str = ""
    reviewed_on: str = ""
    files_changed: bool = False  # since it was last edited


class Overpayment(BaseModel, frozen=True):
    """A confirmed finding, as money to get back."""

    id: str
    vendor: str
    title: str
    currency: str | None
    amount: Decimal
    recovered: Decimal
    note: str
    by: str
    at: datetime | None

    @property
    def outstanding(self) -> Decimal:
        return max(self.amount - self.recovered, Decimal(0))
