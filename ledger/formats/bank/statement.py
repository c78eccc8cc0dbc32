"""What every statement format holds: an account, two balances and the movements between them."""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple


class Movement(NamedTuple):
    line: int
    date: datetime.date | None
    amount: Decimal | None  # money out is negative
    currency: str | None
    counterparty: str | None
    counterparty_account: str | None
    description: str | None
    reference: str | None
    type: str | None
    value_date: datetime.date | None = None
    cheque: str | None = None


class Balance(NamedTuple):
    line: int
    date: datetime.date | None
    amount: Decimal
    currency: str | None


@dataclass
class Statement:
    line: int
    account: str | None = None
    opening: Balance | None = None
    closing: Balance | None = None
    movements: list[Movement] = field(default_factory=list[Movement])
    skipped: dict[int, str] = field(default_factory=dict[int, str])  # line -> why


def tidy(*texts: str | None) -> str | None:
    return " ".join(" ".join(filter(None, texts)).split()) or None


def day_in(text: str | None) -> datetime.date | None:
    """The day as written, whatever time and zone follow it."""
    try:
        return datetime.date.fromisoformat((text or "").strip().replace("-", "")[:8])
    except ValueError:
        return None


def figure_in(text: str | None) -> Decimal | None:
    """A number whose last mark, point or comma, is the decimal one."""
    digits = "".join((text or "").split()).replace(",", ".")
    try:
        figure = Decimal(digits.replace(".", "", max(digits.count(".") - 1, 0)))
    except ArithmeticError:
        return None
    return figure if figure.is_finite() and figure.adjusted() < 18 else None
