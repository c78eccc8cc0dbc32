"""How a file is to be read, and the record of how it was."""

from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

# What a role rests on: arithmetic, the user, a header, the look of its values, or a model.
Basis = Literal["proved", "given", "header", "values", "model"]


class ReadError(Exception):
    """A file cannot be audited. The message is one line that names the file, cause and fix."""

    def __init__(self, message: str, failures: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.failures = failures or {}  # file -> why it was not read


class ReadOptions(BaseModel, frozen=True):
    roles: dict[str, list[str]] = {}  # role -> columns; only `unit` and `link` take several
    encoding: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    parties: dict[str, str] = {}  # vendor name as written -> the party it belongs to
    tables: dict[str, list[str]] = {}  # table -> its files or folders; `FILE#SHEET` for one sheet
    period: tuple[date | None, date | None] | None = None  # inclusive; other rows are history
    each: str | None = None  # the column that names each row's entity, in a group's book
    not_books: list[Path] = []  # rules and documents, passed over in a folder
    proposed: dict[str, dict[str, str]] = {}  # file -> role -> column, weighed like a header


class Glimpse(NamedTuple):
    """Roughly what the files hold, known well before they are read."""

    rows: int
    descriptions: int  # different ones, in the table that has most


class FailedAssertion(BaseModel):
    """A balance that a plain-text ledger asserts, and its postings do not bear out."""

    file: str
    line: int
    date: date
    account: str
    currency: str
    expected: Decimal
    actual: Decimal


class SetAside(BaseModel):
    line: int
    reason: str
    sheet: str | None = None


class Unsettled(BaseModel):
    """The roles of a table that are still in doubt, with enough of it to form a view."""

    roles: list[str]
    headers: list[str]
    rows: list[list[str]]


class Source(BaseModel):
    """One file's reconciliation: every line of it is loaded or set aside."""

    file: str
    sha256: str
    table: str = "lines"  # the table of the book that its rows are in
    columns: dict[str, str] = {}  # role -> header
    basis: dict[str, Basis] = {}  # role -> what it rests on
    proofs: list[str] = []  # what arithmetic showed about the reading
    rows: int = 0
    unread_amounts: int = 0  # rows that are kept, but whose amounts the total leaves out
    set_aside: list[SetAside] = []
    warnings: list[str] = []  # real doubt about the reading
    rejected: int = Field(default=0, exclude=True)  # entries lost to errors, each with a warning
    notes: list[str] = []  # facts worth knowing that are not doubts
    total: Decimal | None = None  # a journal's is its debits; None with several currencies
    totals: dict[str, Decimal] = {}  # by currency
    signs_reversed: bool = False  # payments have a minus here, and none in other files of the book
    printed_total: Decimal | None = None
    credits: Decimal | None = None  # journals only
    reconciled: bool | None = None  # None when the file offers nothing to compare with
    controls: dict[str, bool] = {}  # what it offers, such as "running balance" -> agrees
    balance_breaks: list[int] = []  # lines whose balance does not follow from the one before
    first_date: date | None = None
    last_date: date | None = None
    excluded: str | None = None  # why the whole file was set aside, such as "a trial balance"
    unsettled: Unsettled | None = Field(default=None, exclude=True)
