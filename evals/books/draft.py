"""A payments book while it is being made up or tampered with."""

import csv
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from random import Random
from typing import Any, TextIO

from .scheme import Scheme

Payment = dict[str, Any]  # by role


def cents(amount: float | Decimal) -> Decimal:
    return Decimal(f"{amount:.2f}")


class NoRoom(Exception):
    """The book has nothing in which this scheme could be planted."""


@dataclass
class Draft:
    payments: list[Payment]
    limit: Decimal  # the approval limit that schemes try to stay under
    random: Random
    marks: list[tuple[str, str, list[Payment]]] = field(default_factory=lambda: [])

    def __post_init__(self) -> None:
        self.roles = {role for row in self.payments for role, value in row.items() if value}
        self.days: list[date] = sorted({row["date"] for row in self.payments if row["date"]})
        self.by_party: dict[str, list[Payment]] = defaultdict(list)
        for row in self.payments:
            if row["party"] and row["date"] and row["amount"] and row["amount"] > 0:
                self.by_party[row["party"]].append(row)
        self.charges = [row for rows in self.by_party.values() for row in rows]
        amounts = sorted(row["amount"] for row in self.charges)
        self.median = amounts[len(amounts) // 2] if amounts else Decimal(0)
        self._taken: set[str] = set()

    def pick(self, suits: Callable[[Payment], object] = bool, *roles: str) -> Payment:
        """A payment to a vendor that no other scheme uses; small vendors as often as large."""
        parties = list(self.by_party)
        if parties and self.roles.issuperset(roles):
            by_vendor = self.random.random() < 0.5
            for _ in range(3000):
                pool = self.by_party[self.random.choice(parties)] if by_vendor else self.charges
                row = self.random.choice(pool)
                if row["party"] not in self._taken and all(map(row.get, roles)) and suits(row):
                    self._taken.add(row["party"])
                    return row
        raise NoRoom

    def history(self, row: Payment) -> list[Payment]:
        return self.by_party[row["party"]]

    def days_after(self, day: date, least: int, most: int) -> list[date]:
        """Only days on which the book has other payments, so that no date gives a scheme away."""
        return [other for other in self.days if least <= (other - day).days <= most]

    def add(self, model: Payment, **changes: object) -> Payment:
        row = model | changes
        if model.get("id"):
            row["id"] = self.next_number(self.random.choice(self.charges)["id"] or model["id"])
        if row["amount"] != model["amount"] and model.get("unit_price"):
            quantity = float(model.get("quantity") or 1) * float(row["amount"] / model["amount"])
            row["quantity"] = max(round(quantity), 1)
        self.payments.append(row)
        return row

    def next_number(self, number: str | None) -> str | None:
        """Another number in the same style."""
        if not number:
            return None
        stem = number.rstrip("0123456789")
        digits = number[len(stem) :]
        return stem + str(int(digits or 0) + self.random.randint(11, 900)).zfill(len(digits))

    def write(self, file: TextIO, roles: Sequence[str]) -> list[Scheme]:
        """Write the rows that follow a header line, by date and otherwise shuffled."""
        self.random.shuffle(self.payments)
        self.payments.sort(key=lambda row: row["date"] or date.min)
        csv.writer(file).writerows(
            [_cell(row.get(role)) for role in roles] for row in self.payments
        )
        line_of = {id(row): line for line, row in enumerate(self.payments, start=2)}
        return [
            Scheme(name, form, tuple(line_of[id(row)] for row in rows))
            for name, form, rows in self.marks
        ]


def _cell(value: object) -> object:
    if isinstance(value, Decimal) and value == round(value, 2):
        return f"{value:.2f}"
    return " ".join(value.splitlines()) if isinstance(value, str) else value
