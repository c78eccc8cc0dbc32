"""What is normal for a vendor, account, user or unit, and what happened around one row."""

from collections.abc import Generator
from contextlib import contextmanager

from pydantic import Field

from ...findings.wording import count, money
from ...ledger import Book, Row, quote_name
from ..contract import Result, ToolError, tool
from ..profiles.bills import bills, items
from ..profiles.series import PERIODS, instalments
from ..slices import Slice
from .row_table import row_table

SHOWN = 12
SAME_AMOUNT = 6
NEIGHBOURS = 2  # instalments on each side of a row
MOST_CURRENCIES = 4
# A vendor's whole name means that vendor: OTEC is not also TROTEC.
WHOLE_NAME = (
    "party IN (SELECT party FROM lines WHERE lower($name) IN (lower(party), lower(vendor)))"
)


class Whose(Slice):
    row: int | None = Field(
        default=None, ge=0, lt=2**62, description="Follow this row's vendor or account, unfiltered"
    )


@tool(needs=("amount", "party|account|unit|user"))
def history(book: Book, options: Whose) -> Result:
    """Show what is normal for a vendor, account, unit or user: totals, credits and nearby rows."""
    with rows_of(book, options) as (part, anchor, notes):
        return _describe(part, anchor, notes)


@contextmanager
def rows_of(book: Book, whose: Whose) -> Generator[tuple[Book, Row | None, list[str]]]:
    """The rows that are asked about, the one that they were found by, and notes that say so."""
    if whose.row is not None:
        # Small models fill in every filter from the row itself, and would see no history at all.
        anchor = _anchor(book, whose.row)
        role = _subject(book, anchor)
        with book.where(f"{quote_name(role)} = $name", {"name": getattr(anchor, role)}) as part:
            name = "vendor" if role == "party" else role
            yield part, anchor, [f"All rows with the same {name} as row {anchor.row_id}."]
        return
    with whose.of(book) as part:
        if not whose.vendor:
            yield part, None, []
            return
        with part.where(WHOLE_NAME, {"name": whose.vendor}) as own:
            if own.size in (0, part.size):
                yield part, None, []
            else:
                others = count(part.size - own.size, "row")
                yield own, None, [f"Left out: {others} of vendors with longer names."]


def series_of(book: Book, row_ids: list[int]) -> list[Row]:
    """The instalments, in order, of the recurring series that holds most of these rows."""
    if book.kind not in ("payments", "journal") or not book.has("date"):
        return []
    return book.query(
        f"""WITH asked AS (SELECT row_id FROM {items(book)} WHERE list_has_any(rows, $ids)),
        steady AS (
            -- Chance lines up amounts that are merely close. A real rate repeats exactly.
            SELECT series FROM {instalments(book)} JOIN {bills(book)} USING (row_id)
            WHERE series IN (SELECT series FROM instalments SEMI JOIN asked USING (row_id))
            GROUP BY series HAVING min(kind) <> 'rate' OR 2 * count(DISTINCT spend) <= count(*) + 1
        )
        SELECT row_id, kind, period, least, most, row_id IN (FROM asked) AS is_asked,
               ahead AND NOT fills_book AS is_extra, DATE '1970-01-01' + since AS first,
               DATE '1970-01-01' + until AS last
        FROM instalments WHERE series = (
            SELECT series FROM instalments SEMI JOIN asked USING (row_id)
            WHERE series IN (FROM steady) GROUP BY series
            ORDER BY count(*) DESC, min(kind) = 'bill', min(members) DESC, series LIMIT 1)
        ORDER BY turn""",
        {"ids": row_ids},
    )


def in_words(series: list[Row]) -> str:
    first = series[0]
    amounts = " to ".join(dict.fromkeys(map(money, (first.least, first.most))))
    return (
        f"a series of {count(len(series), 'instalment')} of {amounts}, "
        f"one every {PERIODS[first.period]} from {first.first} to {first.last}"
    )


def _anchor(book: Book, row: int) -> Row:
    found = book.rows([row], 'row_id, date, amount, currency, party, account, unit, "user"')
    if not found:
        raise ToolError("there is no such row")
    return found[0]


def _subject(book: Book, anchor: Row) -> str:
    first = ("account", "party") if book.kind == "journal" else ("party", "account")
    for role in (*first, "unit", "user"):
        if getattr(anchor, role) is not None:
            return role
    raise ToolError("that row has no vendor, account, unit or user to follow")


def _describe(part: Book, anchor: Row | None, notes: list[str]) -> Result:
    notes += _habits(part)
    same: list[int] = []
    if anchor is not None and anchor.amount is not None:
        note, same = _same_amount(part, anchor)
        notes.append(note)
    in_series: list[int] = []
    if anchor is not None and (series := series_of(part.whole, [anchor.row_id])):
        at = next(n for n, each in enumerate(series) if each.is_asked)
        in_series = [each.row_id for each in series[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]]
        standing = "one more than is due" if series[at].is_extra else f"number {at + 1}"
        notes.append(f"Row {anchor.row_id} is {standing} in {in_words(series)}.")
    # The most telling rows come first, since a long table is cut from the end.
    nearest = "row_id DESC" if anchor is None else f"abs(row_id - {anchor.row_id}), row_id"
    credits = [] if part.kind == "journal" else _first(part, "spend < 0", nearest, 2)
    largest = _first(part, "amount IS NOT NULL", "abs(amount) DESC, row_id", 3)
    telling = list(dict.fromkeys(in_series + same + credits + largest))[:SHOWN]
    others = [row for row in _first(part, "true", nearest, SHOWN) if row not in telling]
    ids = telling + sorted(others[: SHOWN - len(telling)])
    if part.size <= SHOWN:
        ids.sort()
    else:
        groups = {"series": in_series, "same amount": same, "credits": credits, "largest": largest}
        kinds = [kind for kind, rows in groups.items() if rows]
        last = "latest" if anchor is None else "nearest in time"
        notes.append(f"Showing {len(ids)}: {', '.join(kinds)}, then {last}.")
    return Result(notes=notes, table=row_table(part, ids, brief=True))


def _habits(part: Book) -> list[str]:
    [span] = part.query(
        """SELECT min(date) AS first, max(date) AS last, count(DISTINCT date) AS days,
                  count(DISTINCT party) AS parties FROM lines"""
    )
    dates = f" on {count(span.days, 'day')} from {span.first} to {span.last}" if span.days else ""
    parties = f", for {count(span.parties, 'vendor')}" if span.parties > 1 else ""
    notes = [f"{count(part.size, 'row')}{dates}{parties}."]
    if part.history_size:
        notes.append(f"{part.history_size:,} of them are outside the period under audit.")
    signed = "amount" if part.kind == "journal" else "spend"
    sides = part.query(
        f"""SELECT currency, {signed} < 0 AS is_credit, count(*) AS size, abs(sum(amount)) AS total,
                   min(abs(amount)) AS least, quantile_disc(abs(amount), 0.5) AS median,
                   max(abs(amount)) AS most
            FROM lines WHERE {signed} IS NOT NULL
            GROUP BY ALL ORDER BY size DESC, currency, is_credit LIMIT {2 * MOST_CURRENCIES}"""
    )
    for side in sides:
        noun = "credit" if side.is_credit else "debit" if part.kind == "journal" else "payment"
        note = f"{count(side.size, noun)} totalling {money(side.total, side.currency)}"
        if side.size > 1:
            least, median, most = map(money, (side.least, side.median, side.most))
            note += f"; least {least}, median {median}, most {most}"
        notes.append(f"{note}.")
    if not any(side.is_credit for side in sides):
        notes.append("No credits.")
    return notes


def _same_amount(part: Book, anchor: Row) -> tuple[str, list[int]]:
    """Whether the amount recurs, and whether it was ever given back."""
    rows = part.query(
        f"""SELECT row_id, count(*) FILTER (amount = $amount) OVER () AS same,
                   count(*) FILTER (amount <> $amount) OVER () AS opposite
            FROM lines WHERE abs(amount) = abs($amount) AND currency IS NOT DISTINCT FROM $currency
            ORDER BY row_number() OVER (
                PARTITION BY amount ORDER BY abs(date - $day::DATE), abs(row_id - $row), row_id
            ), row_id LIMIT {SAME_AMOUNT}""",
        {
            "amount": anchor.amount,
            "currency": anchor.currency,
            "day": anchor.date,
            "row": anchor.row_id,
        },
    )
    same, opposite = (rows[0].same, rows[0].opposite) if rows else (0, 0)
    note = (
        f"{money(anchor.amount, anchor.currency)} occurs {count(same, 'time')}, "
        f"and {count(opposite, 'time')} with the opposite sign."
    )
    return note, [row.row_id for row in rows]


def _first(part: Book, condition: str, order: str, most: int) -> list[int]:
    rows = part.query(f"SELECT row_id FROM lines WHERE {condition} ORDER BY {order} LIMIT {most}")
    return [row.row_id for row in rows]
