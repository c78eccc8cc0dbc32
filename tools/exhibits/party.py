"""All that the book holds of one vendor, account or user."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from ...findings import Finding, RowRef, Series
from ...ledger import Book, quote_name
from .timeline import JOURNAL_PEERS, PEERS, party_timeline

PAGE = 100


@dataclass(frozen=True)
class PartyHistory:
    name: str
    size: int
    first: date | None
    last: date | None
    totals: dict[str, Decimal]  # by currency
    timeline: Series | None
    start: int  # how many later rows come before `rows`
    rows: list[RowRef]


def party_history(book: Book, finding: Finding, page: int) -> PartyHistory | None:
    """Of the finding's subject, or else of whoever its first row is about."""
    columns = JOURNAL_PEERS if book.kind == "journal" else PEERS
    rows = book.rows(finding.row_ids[:20], ", ".join(map(quote_name, columns)))
    named = [pair for row in rows for pair in zip(columns, row, strict=True) if pair[1]]
    if not named:
        return None
    column, name = next((pair for pair in named if pair[1] == finding.subject), named[0])
    own, parameters = f"lines WHERE {quote_name(column)} = $name", {"name": name}
    sums = book.query(
        f"""SELECT coalesce(currency, '') AS unit_of_money, count(*) AS size, min(date) AS first,
            max(date) AS last, sum({"amount" if book.kind == "journal" else "spend"}) AS total
        FROM {own} GROUP BY ALL ORDER BY size DESC, unit_of_money""",
        parameters,
    )
    if not sums:
        return None
    places = book.query(
        f"""SELECT row_id, file, sheet, line FROM {own}
        ORDER BY row_id DESC LIMIT {PAGE} OFFSET $start""",
        parameters | {"start": page * PAGE},
    )
    return PartyHistory(
        name=name,
        size=sum(row.size for row in sums),
        first=min((row.first for row in sums if row.first), default=None),
        last=max((row.last for row in sums if row.last), default=None),
        totals={row.unit_of_money: row.total for row in sums if row.total is not None},
        timeline=party_timeline(book, column, name, sums[0].unit_of_money, finding),
        start=page * PAGE,
        rows=[RowRef(**row._asdict()) for row in places],
    )
