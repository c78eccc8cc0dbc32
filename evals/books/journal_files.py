"""Journal entries as plain objects, taken from a book and written as CSV or Beancount."""

import csv
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

from ...ledger import Book
from ...tools.profiles.journal import has_written_ids, postings


@dataclass
class Posting:
    account: str
    amount: Decimal  # debit minus credit
    description: str | None = None
    currency: str | None = None
    unit: str | None = None


@dataclass(eq=False)
class Entry:
    date: date
    postings: list[Posting]
    vendor: str | None = None
    source: str | None = None
    invoice: str | None = None
    user: str | None = None
    approver: str | None = None
    posted_at: datetime | None = None
    prefix: str = ""
    number: int | None = None
    lines: list[int] = field(default_factory=list[int])  # once it has been written

    @property
    def size(self) -> Decimal:
        return sum((line.amount for line in self.postings if line.amount > 0), Decimal(0))

    @property
    def main_debit(self) -> Posting:
        return max(self.postings, key=lambda line: line.amount)

    @property
    def main_credit(self) -> Posting:
        return min(self.postings, key=lambda line: line.amount)

    def turn_round(self) -> None:
        for line in self.postings:
            line.amount = -line.amount

    def describe(self, text: str | None) -> None:
        for line in self.postings:
            line.description = text


def entries_of(book: Book) -> list[Entry]:
    """The book's dated entries, in the order of their rows."""
    key = "entry" if has_written_ids(book) else "p.entry_no"
    found: dict[object, Entry] = {}
    for row in book.query(
        f"""SELECT coalesce({key}::TEXT, 'row ' || row_id) AS key, entry, date, vendor, source,
                   invoice, "user", approver, posted_at, account, description, unit,
                   amount, currency
            FROM lines LEFT JOIN (SELECT row_id, entry_no FROM {postings(book)}) AS p USING (row_id)
            WHERE date IS NOT NULL AND amount IS NOT NULL ORDER BY row_id"""
    ):
        if (entry := found.get(row.key)) is None:
            entry = found[row.key] = Entry(
                row.date, [], None, row.source, row.invoice, row.user, row.approver, row.posted_at
            )
            if has_written_ids(book):
                entry.prefix = row.key.rstrip("0123456789")
                digits = row.key.removeprefix(entry.prefix)
                entry.number = int(digits) if digits else None
        entry.vendor = entry.vendor or row.vendor
        entry.postings.append(
            Posting(row.account or "", row.amount, row.description, row.currency, row.unit)
        )
    return list(found.values())


def write_entries(entries: list[Entry], path: Path) -> None:
    """Write Beancount or CSV, as the suffix says, and note each entry's lines."""
    entries.sort(key=lambda entry: (entry.date, entry.number or 0))
    (_write_beancount if path.suffix == ".beancount" else _write_csv)(entries, path)


def _write_csv(entries: list[Entry], path: Path) -> None:
    rows: list[dict[str, object]] = []
    for entry in entries:
        entry.lines = [len(rows) + 2 + place for place in range(len(entry.postings))]
        rows.extend(
            {
                "Journal ID": f"{entry.prefix}{'' if entry.number is None else entry.number}",
                "Date": entry.date,
                "Source": entry.source,
                "Account": line.account,
                "Vendor": entry.vendor,
                "Invoice": entry.invoice,
                "Description": line.description,
                "Department": line.unit,
                "Debit": _figure(line.amount) if line.amount >= 0 else None,
                "Credit": _figure(-line.amount) if line.amount < 0 else None,
                "Currency": line.currency,
                "Entered By": entry.user,
                "Approved By": entry.approver,
                "Entered At": entry.posted_at,
            }
            for line in entry.postings
        )
    headers = [header for header in rows[0] if any(row[header] for row in rows)]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(headers)
        writer.writerows([_one_line(row[header]) for header in headers] for row in rows)


def _write_beancount(entries: list[Entry], path: Path) -> None:
    accounts = sorted({line.account for entry in entries for line in entry.postings})
    text = [f"{entries[0].date - timedelta(days=1)} open {account}" for account in accounts]
    for entry in entries:
        narration = entry.postings[0].description
        payee = f"{_quoted(entry.vendor)} " if entry.vendor else ""
        text += ["", f"{entry.date} * {payee}{_quoted(narration)}"]
        entry.lines = [len(text)]
        text += [
            f"  {line.account}  {_figure(amount)} {line.currency}"
            for line, amount in zip(entry.postings, _without_residue(entry), strict=True)
        ]
    path.write_text("\n".join(text) + "\n", encoding="utf-8")


def _without_residue(entry: Entry) -> list[Decimal]:
    """A posting written as its weight has more digits, and so less tolerance, than it had."""
    residue: dict[str | None, Decimal] = defaultdict(Decimal)
    for line in entry.postings:
        residue[line.currency] += line.amount
    rounding = {currency: left for currency, left in residue.items() if abs(left) < 0.01}
    return [line.amount - rounding.pop(line.currency, 0) for line in entry.postings]


def _figure(amount: Decimal) -> str:
    return f"{amount:.2f}" if amount == round(amount, 2) else f"{amount.normalize():f}"


def _one_line(value: object) -> str:
    return "" if value is None else " ".join(str(value).splitlines())


def _quoted(text: str | None) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", _one_line(text)) + '"'
