"""The book at a glance: money by month, the largest items, and where most of it went."""

from ...findings import Bars, Exhibit, Table
from ...ledger import Book
from ...ledger.file_names import narrow_names

TOP = 10
CURRENCIES = 3  # those with the most rows get an overview each
MOST_MONTHS = 48  # a longer book is drawn by year


def overview(book: Book) -> list[Exhibit | Table]:
    if not book.has("amount"):
        return []
    currencies = book.query(
        """SELECT coalesce(currency, '') AS name, count(*) AS size FROM lines
        WHERE amount IS NOT NULL GROUP BY ALL ORDER BY size DESC, name"""
    )
    amount = "greatest(amount, 0)" if book.kind == "journal" else "spend"
    rows = f"""(SELECT row_id, file, sheet, line, date, party, vendor, account, description, id,
                       {amount} AS amount
                FROM lines WHERE amount IS NOT NULL AND coalesce(currency, '') = $currency)"""
    exhibits: list[Exhibit | Table] = []
    for currency, size in currencies[:CURRENCIES]:
        if size * 20 < currencies[0].size:
            break
        for build in (_over_time, _largest_parties, _largest_items):
            if exhibit := build(book, rows, {"currency": currency}):
                if currency or len(currencies) > 1:
                    exhibit.title += f" ({currency or 'no currency stated'})"
                exhibits.append(exhibit)
    return exhibits


def _over_time(book: Book, rows: str, parameters: dict[str, object]) -> Bars | None:
    months = book.query(
        f"""SELECT year(date) * 12 + month(date) - 1 AS month, sum(amount) AS total
        FROM {rows} WHERE date IS NOT NULL GROUP BY ALL ORDER BY month""",
        parameters,
    )
    if not months:
        return None
    totals = dict(months)
    span = range(months[0].month, months[-1].month + 1)
    if len(span) == 1:
        period = "day"
        bars = dict(
            book.query(
                f"""SELECT date::VARCHAR AS day, sum(amount) FROM {rows}
                WHERE date IS NOT NULL GROUP BY ALL ORDER BY day""",
                parameters,
            )
        )
    elif len(span) <= MOST_MONTHS:
        period = "month"
        bars = {f"{month // 12}-{month % 12 + 1:02}": totals.get(month, 0) for month in span}
    else:
        period = "year"
        years = sorted({month // 12 for month in totals})
        bars = {str(y): sum(totals.get(y * 12 + month, 0) for month in range(12)) for y in years}
    noun = {"journal": "Debits", "payments": "Spend"}.get(book.kind, "Amounts")
    return Bars(
        title=f"{noun} by {period}", labels=list(bars), values=list(map(float, bars.values()))
    )


def _largest_parties(book: Book, rows: str, parameters: dict[str, object]) -> Table | None:
    journal = book.kind == "journal"
    column, heading = ("account", "Account") if journal else ("party", "Vendor")
    if not book.has(column):
        return None
    found = book.query(
        f"""SELECT coalesce({column}, '(not named)') AS name, count(*), sum(amount) AS total
        FROM {rows} GROUP BY ALL ORDER BY total DESC, name LIMIT {TOP}""",
        parameters,
    )
    return Table(
        title=f"Largest {heading.lower()}s",
        columns=[heading, "Rows", "Debits" if journal else "Total"],
        rows=[list(row) for row in found],
    )


def _largest_items(book: Book, rows: str, parameters: dict[str, object]) -> Table:
    first = "account" if book.kind == "journal" else "vendor"
    found = book.query(
        f"""SELECT file, sheet, line, date,
                   coalesce({first}, party, description, account, id), amount
        FROM {rows} ORDER BY amount DESC, row_id LIMIT {TOP}""",
        parameters,
    )
    names = narrow_names(source.file for source in book.sources)
    found = [(names.get(file, file), *rest) for file, *rest in found]
    one_place = book.value("SELECT count(DISTINCT (file, sheet)) = 1 FROM lines")
    columns = ["File", "Sheet", "Line", "Date", "Item", "Amount"]
    wanted = range(columns.index("Line") if one_place else 0, len(columns))
    kept = [at for at in wanted if any(row[at] is not None for row in found)]
    return Table(
        title="Largest items",
        columns=[columns[at] for at in kept],
        rows=[[row[at] for at in kept] for row in found],
    )
