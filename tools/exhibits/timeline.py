"""The usual picture of a finding: its subject's amounts over time, with its rows marked."""

import json
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from ...findings import Finding, Point, Series
from ...findings.wording import money
from ...ledger import Book, Row, quote_name

MARKED = 60
CONTEXT = 250
LARGEST = 5  # always drawn, so that a sample never makes a finding look the largest


class Subject(NamedTuple):
    column: str  # "" for the whole book
    name: str
    currency: str


def timelines(
    book: Book, findings: Sequence[Finding], limits: Sequence[Decimal]
) -> dict[str, Series]:
    """By finding id. One query serves all the findings whose subjects share a column."""
    if not findings or not book.has("date", "amount"):
        return {}
    amount = "amount" if book.kind == "journal" else "spend"
    row_ids = sorted({row.row_id for finding in findings for row in finding.rows[:MARKED]})
    wanted = f'row_id, date, {amount} AS amount, currency, party, vendor, account, unit, "user"'
    rows = {row.row_id: row for row in book.rows(row_ids, wanted)}
    marks: dict[str, tuple[Subject, list[Row]]] = {}
    for finding in findings:
        own = [rows[ref.row_id] for ref in finding.rows[:MARKED]]
        if own := [row for row in own if row.date and row.amount is not None]:
            marks[finding.id] = _subject(book, finding, own)
    histories = _histories(book, amount, {subject for subject, _ in marks.values()})
    for key, (subject, own) in marks.items():
        if histories[subject].size <= len(own):  # nothing to compare with, so show the book
            marks[key] = Subject("", "", subject.currency), own
    histories |= _histories(book, amount, {s for s, _ in marks.values()} - histories.keys())
    pictures: dict[str, Series] = {}
    for finding in findings:
        if finding.id in marks:
            subject, own = marks[finding.id]
            series = _series(finding, subject, own, histories[subject], book.kind == "journal")
            series.limits = [float(limit) for limit in limits if _mentions(finding, limit)]
            pictures[finding.id] = series
    return pictures


def _mentions(finding: Finding, limit: Decimal) -> bool:
    return any(f" {money(limit)}" in text for text in [finding.title, *finding.reasons])


def _subject(book: Book, finding: Finding, rows: list[Row]) -> tuple[Subject, list[Row]]:
    """Whose history to draw, and which of the finding's rows belong on it."""
    journal = book.kind == "journal"
    columns = ["account", "party", "user"] if journal else ["party", "unit", "user", "account"]
    named = [(c, row) for c in columns for row in rows if getattr(row, c)]
    column, first = next(
        (pair for pair in named if getattr(pair[1], pair[0]) == finding.subject),
        named[0] if named else ("", rows[0]),
    )
    rows = [row for row in rows if row.currency == first.currency]
    if column == "account" and journal:  # an entry's other side is another account's history
        rows = [row for row in rows if row.account == first.account]
    return Subject(column, getattr(first, column) if column else "", first.currency or ""), rows


def _histories(book: Book, amount: str, subjects: set[Subject]) -> dict[Subject, Row]:
    by_column: dict[str, list[Subject]] = defaultdict(list)
    for subject in subjects:
        by_column[subject.column].append(subject)
    histories: dict[Subject, Row] = {}
    for column, group in by_column.items():
        name = quote_name(column) if column else "''"
        found = book.query(
            f"""WITH wanted AS (
                SELECT pair[1] AS name, pair[2] AS currency
                FROM (SELECT unnest(from_json($pairs, '[["VARCHAR"]]')) AS pair)
            ), history AS (
                SELECT {name} AS name, coalesce(currency, '') AS currency,
                       row_id, date, {amount}::DOUBLE AS amount
                FROM lines WHERE date IS NOT NULL AND {amount} IS NOT NULL
            )
            SELECT name, currency, count(*) AS size,
                   min_by((row_id, date, amount), hash(row_id), {CONTEXT})
                   || max_by((row_id, date, amount), (abs(amount), row_id), {LARGEST}) AS points
            FROM history JOIN wanted USING (name, currency) GROUP BY ALL""",
            {"pairs": json.dumps([[subject.name, subject.currency] for subject in group])},
        )
        histories |= {Subject(column, row.name, row.currency): row for row in found}
    return histories


def _series(
    finding: Finding, subject: Subject, rows: list[Row], history: Row, journal: bool
) -> Series:
    own = set(finding.row_ids)
    context = [point for point in sorted(set(history.points)) if point[0] not in own]
    points = [Point(x=day, y=amount) for _, day, amount in context]
    points += [
        Point(x=row.date, y=float(row.amount), label=money(row.amount), marked=True) for row in rows
    ]
    notes = ["Debits are above zero and credits below."] if journal else []
    if history.size > CONTEXT:
        notes.append(f"A sample of {history.size:,} rows is drawn, with the largest.")
    if len(finding.rows) > MARKED:
        notes.append(f"{len(rows):,} of this finding's {len(finding.rows):,} rows are marked.")
    unit = f" ({subject.currency})" if subject.currency else ""
    title = f"{subject.name or 'The whole book'}: amounts over time{unit}"
    return Series(title=title, points=points, note=" ".join(notes))
