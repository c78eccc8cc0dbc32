"""This period beside the last, by account and by vendor."""

from datetime import date, timedelta

from ...findings import Table
from ...ledger import Book

MOST_ROWS = 5_000
IS_HISTORY = "row_id IN (FROM main.history_rows)"


def comparisons(book: Book) -> list[Table]:
    """The largest changes first. There are none for a book with no earlier period."""
    if not book.history_size or not book.has("amount"):
        return []
    earlier, now, then = "true", "This period", "Last period"
    if book.has("date"):
        [(first, last)] = book.audited.query("SELECT min(date), max(date) FROM lines")
        if not first or not (span := _last_period(book, _month(first), _month(last))):
            return []
        earlier = f"date BETWEEN '{span[0]}' AND '{span[1]}'"
        now, then = f"{first} to {last}", f"{span[0]} to {span[1]}"
    return [
        _compared(book, role, name, earlier, f"By {name.lower()}: {now} against {then}")
        for role, name in (("account", "Account"), ("party", "Vendor"))
        if book.has(role)
    ]


def _month(day: date) -> int:
    return day.year * 12 + day.month - 1


def _first_day(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)


def _last_period(book: Book, first: int, last: int) -> tuple[date, date] | None:
    """The same months a year earlier if the history has them, or else as many of its latest."""
    sql = f"SELECT min(date), max(date) FROM lines WHERE {IS_HISTORY} AND date < $day"
    [(start, end)] = book.query(sql, {"day": _first_day(first + 1)})
    if not start:
        return None
    back = last - _month(end)
    if last - first < 12 and _month(start) <= first - 12 and _month(end) >= last - 12:
        back = 12
    return max(_first_day(first - back), start), _first_day(last - back + 1) - timedelta(1)


def _compared(book: Book, role: str, name: str, earlier: str, title: str) -> Table:
    # A party's lines in a journal net to nothing, so its debits are what it is measured by.
    amount = "greatest(amount, 0)" if book.kind == "journal" and role == "party" else "spend"
    rows = book.query(
        f"""SELECT name, currency, now, before, now - before AS change,
            round(100 * change / nullif(abs(before), 0), 1)
        FROM (SELECT coalesce({role}, '(none)') AS name, currency,
                coalesce(sum({amount}) FILTER (NOT past), 0) AS now,
                coalesce(sum({amount}) FILTER (past), 0) AS before
            FROM (SELECT {role}, date, currency, amount, spend, {IS_HISTORY} AS past FROM lines)
            WHERE NOT past OR {earlier}
            GROUP BY ALL)
        WHERE now != 0 OR before != 0 ORDER BY abs(change) DESC, name, currency
        LIMIT {MOST_ROWS + 1}"""
    )
    columns = [name, "Currency", "This period", "Last period", "Change", "Change %"]
    kept = [n for n in range(len(columns)) if n != 1 or book.has("currency")]
    return Table(
        title=title,
        columns=[columns[n] for n in kept],
        rows=[[row[n] for n in kept] for row in rows[:MOST_ROWS]],
        truncated=len(rows) > MOST_ROWS,
    )
