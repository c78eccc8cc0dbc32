"""The outcome of rolling a trial balance forward through the journal."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal


@dataclass(frozen=True)
class Difference:
    """An account whose opening balance and entries do not add up to its closing balance."""

    account: str
    rows: tuple[int, ...]  # of the trial balance, the closing one first; none if it is not listed
    journal_accounts: tuple[str, ...]
    first: date
    last: date
    opening: Decimal  # after any year-end close
    movement: Decimal
    closing: Decimal
    after_close: bool

    @property
    def gap(self) -> Decimal:
        return self.closing - self.opening - self.movement


@dataclass(frozen=True)
class Completeness:
    differences: tuple[Difference, ...] = ()
    accounts: int = 0  # that were tested
    misfit: str | None = None  # why the two cannot be compared, if they should have been
    notes: tuple[str, ...] = ()
