"""What is normal for a vendor, account, user or unit, and what happened around one row."""

from pydantic import Field

from ...findings.wording import count, money
from ...ledger import Book, Row, quote_name
from ..contract import Result, ToolError, tool
from ..row_table import row_table
from ..slices import Slice

SHOWN = 10
SAME_AMOUNT = 5
MOST_CURRENCIES = 4


class Whose(Slice):
    row: int | None = Field(
        default=None, ge=0, lt=2**62, description="A row, for its own vendor's or account's"
    )


@tool(needs=("amount",))
def history(book: Book, options: Whose) -> Result:
    """Show what is normal for a vendor, account, unit or user: totals, credits and nearby rows."""
    anchor = None if options.row is None else _anchor(book, options.row)
    with options.of(book) as part:
        if anchor is None or options.vendor or options.account or options.unit or options.user:
            return _describe(part, anchor, [])
        role = _subject(book, anchor)
        with part.where(f"{quote_name(role)} = $name", {"name": getattr(anchor, role)}) as own:
            whose = "vendor" if role == "party" else role
            return _describe(own, anchor, [f"Rows with the same {whose} as row {anchor.row_id}."])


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
    if not part.size:
        raise ToolError("no rows match")
    notes += _habits(part)
    ids: list[int] = []
    if anchor is not None and anchor.amount is not None:
        note, ids = _same_amount(part, anchor)
        notes.append(note)
    ids = sorted(list(dict.fromkeys(ids + _nearest(part, anchor)))[:SHOWN])
    if len(ids) < part.size:
        which = "the largest and the latest" if anchor is None else "same amount, then nearest"
        notes.append(f"Showing {len(ids)} of {count(part.size, 'row')}: {which}.")
    return Result(notes=notes, table=row_table(part, ids, most_columns=16))


def _habits(part: Book) -> list[str]:
    [span] = part.query(
        """SELECT min(date) AS first, max(date) AS last, count(DISTINCT date) AS days,
                  count(DISTINCT party) AS parties FROM lines"""
    )
    dates = f" on {count(span.days, 'day')} from {span.first} to {span.last}" if span.days else ""
    parties = f", for {count(span.parties, 'vendor')}" if span.parties > 1 else ""
    notes = [f"{count(part.size, 'row')}{dates}{parties}."]
    signed = "amount" if part.kind == "journal" else "spend"
    for side in part.query(
        f"""SELECT currency, {signed} < 0 AS is_credit, count(*) AS size, abs(sum(amount)) AS total,
                   min(abs(amount)) AS least, quantile_disc(abs(amount), 0.5) AS median,
                   max(abs(amount)) AS most
            FROM lines WHERE {signed} IS NOT NULL
            GROUP BY ALL ORDER BY size DESC, currency, is_credit LIMIT {2 * MOST_CURRENCIES}"""
    ):
        noun = "credit" if side.is_credit else "debit" if part.kind == "journal" else "payment"
        spread = (
            f"; least {money(side.least)}, median {money(side.median)}, most {money(side.most)}"
        )
        total = money(side.total, side.currency)
        notes.append(f"{count(side.size, noun)} totalling {total}{spread * (side.size > 1)}.")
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


def _nearest(part: Book, anchor: Row | None) -> list[int]:
    """Row ids run in order of date, so the nearest ids are the nearest days."""
    if anchor is None:
        largest = part.query("SELECT row_id FROM lines ORDER BY abs(amount) DESC, row_id LIMIT 3")
        rows = largest + part.query(f"SELECT row_id FROM lines ORDER BY row_id DESC LIMIT {SHOWN}")
    else:
        rows = part.query(
            f"SELECT row_id FROM lines ORDER BY abs(row_id - $row), row_id LIMIT {SHOWN}",
            {"row": anchor.row_id},
        )
    return [row.row_id for row in rows]
