"""The usual picture of a finding: the rows of its title, among their peers over time."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...findings import Finding, Point, Series
from ...findings.wording import money
from ...ledger import Book, Row, quote_name

MARKED = 60
CONTEXT = 250
LARGEST = 5  # always drawn, so that a sample never makes a finding look the largest
PEERS = ("party", "category", "unit", "account", "user")  # the narrowest first
JOURNAL_PEERS = ("account", "party", "user")


class Peers(NamedTuple):
    """The rows of one currency that share a value."""

    column: str  # "" for the whole book
    name: str
    currency: str


def timelines(book: Book, findings: Sequence[Finding]) -> dict[str, Series]:
    """By finding id. One query serves all the findings whose peers share a column."""
    if not findings or not book.has("date", "amount"):
        return {}
    amount = _amount(book)
    titled = {
        f.id: [row for row in f.row_ids[: f.title_rows] if not book.is_reference(row)]
        for f in findings
    }
    row_ids = sorted({row for ids in titled.values() for row in ids[:MARKED]})
    wanted = f"row_id, date, {amount} AS amount, currency, {', '.join(map(quote_name, PEERS))}"
    rows = {row.row_id: row for row in book.rows(row_ids, wanted)}
    waiting: dict[str, tuple[list[Peers], list[Row]]] = {}
    for finding in findings:
        own = [rows[row] for row in titled[finding.id][:MARKED]]
        if own := [row for row in own if row.date and row.amount is not None]:
            waiting[finding.id] = _peers(book, finding, own)
    histories: dict[Peers, Row] = {}
    pictures: dict[str, Series] = {}
    while waiting:
        sought = {choices[0] for choices, _ in waiting.values()}
        histories |= _histories(book, amount, sought - histories.keys())
        for finding in (finding for finding in findings if finding.id in waiting):
            (peers, *wider), own = waiting.pop(finding.id)
            # A limit is something to compare with, even for a vendor with no other rows.
            if wider and histories[peers].size <= len(own) and finding.limit is None:
                waiting[finding.id] = wider, own
            else:
                pictures[finding.id] = _series(peers, histories[peers], own, titled[finding.id])
                pictures[finding.id].limits = [float(finding.limit)] if finding.limit else []
    if book.kind == "journal":
        for series in pictures.values():
            series.note = f"Debits are above zero and credits below. {series.note}".strip()
    return pictures


def _peers(book: Book, finding: Finding, rows: list[Row]) -> tuple[list[Peers], list[Row]]:
    """What the rows have in common, the subject first, and which rows belong on the picture."""
    journal = book.kind == "journal"
    columns = JOURNAL_PEERS if journal else PEERS
    about = [(c, row) for c in columns for row in rows if getattr(row, c) == finding.subject]
    column, first = about[0] if about and finding.subject else (columns[0], rows[0])
    rows = [row for row in rows if row.currency == first.currency]
    if journal and getattr(first, column):  # an entry's other side is another account's history
        rows = [row for row in rows if getattr(row, column) == getattr(first, column)]
    shared = [
        Peers(name, getattr(first, name), first.currency or "")
        for name in dict.fromkeys([column, *columns])
        if getattr(first, name)
        # Rows under two spellings are still drawn on the history of the title's own.
        if (name == column and about) or len({getattr(row, name) for row in rows}) == 1
    ]
    return [*shared, Peers("", "", first.currency or "")], rows


def _histories(book: Book, amount: str, wanted: set[Peers]) -> dict[Peers, Row]:
    by_column: dict[str, list[Peers]] = defaultdict(list)
    for peers in wanted:
        by_column[peers.column].append(peers)
    histories: dict[Peers, Row] = {}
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
            {"pairs": json.dumps([[peers.name, peers.currency] for peers in group])},
        )
        histories |= {Peers(column, row.name, row.currency): row for row in found}
    return histories


def party_timeline(
    book: Book, column: str, name: str, currency: str, finding: Finding
) -> Series | None:
    """One vendor's, account's or user's amounts, with those of the finding marked."""
    peers, amount = Peers(column, name, currency), _amount(book)
    found = _histories(book, amount, {peers})
    wanted = f"row_id, date, {amount} AS amount, currency, {quote_name(column)} AS name"
    rows = [
        row
        for row in book.rows(finding.row_ids[:MARKED], wanted)
        if (row.name, row.currency or "") == (name, currency) and row.date and row.amount
    ]
    return _series(peers, found[peers], rows, [row.row_id for row in rows]) if found else None


def _amount(book: Book) -> str:
    return "amount" if book.kind == "journal" else "spend"


def _series(peers: Peers, history: Row, marked: list[Row], row_ids: list[int]) -> Series:
    own = set(row_ids)
    context = [point for point in sorted(set(history.points)) if point[0] not in own]
    points = [Point(x=day, y=amount) for _, day, amount in context]
    points += [
        Point(x=row.date, y=float(row.amount), label=money(row.amount), marked=True)
        for row in marked
    ]
    notes: list[str] = []
    if history.size > CONTEXT:
        notes.append(f"A sample of {history.size:,} rows is drawn, with the largest.")
    if len(row_ids) > MARKED:
        notes.append(f"{len(marked):,} of this finding's {len(row_ids):,} rows are marked.")
    unit = f" ({peers.currency})" if peers.currency else ""
    title = f"{peers.name or 'The whole book'}: amounts over time{unit}"
    return Series(title=title, points=points, note=" ".join(notes))
