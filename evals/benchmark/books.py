"""Books to time, made in SQL so that ten million rows take seconds."""

from pathlib import Path

import duckdb

from ...ledger import Book, quote_name

_DRAW = "CREATE MACRO draw(n, salt) AS (hash(n * 64 + salt) % 1000003 + 0.5) / 1000003"
_NAME = """CREATE MACRO name(n) AS array_to_string(list_transform(range(4), lambda place:
    ['Ash','Bel','Cor','Dun','Eld','Fen','Gar','Hol','Ing','Kel','Lan','Mor','Nor','Oak','Pen',
     'Ros','Sel','Tor','Ull','Wen','Yar'][1 + (n // (21 ** place)::BIGINT % 21)]), '')"""
_DAY = "DATE '2025-01-01' + (draw(n, 1) * 364)::INT AS date"
_AMOUNT = "round(exp(3 + 5 * draw(n, 2)), 2)::DECIMAL(18, 2)"

LINKED = f"""SELECT {_DAY}, 'C' || n // 8 AS card,
    'D' || (n // 8 + draw(n, 4) * 3)::BIGINT AS device,
    {_AMOUNT} AS amount, if(month(date) < 10, (draw(n // 8, 3) < 0.03)::INT, NULL) AS is_fraud"""
JOURNAL = """SELECT DATE '2025-01-01' + (draw(n // 2, 1) * 364)::INT AS date,
    100000 + n // 2 AS entry,
    1000 * (1 + n % 2 * 5) + (draw(n // 2, 2) ** 2 * (8 + n % 2 * 70))::INT AS account,
    name((draw(n // 2, 2) ** 2 * 2000)::BIGINT) AS description,
    'U' || (draw(n // 2, 3) ** 2 * 20)::INT AS user,
    date + to_minutes((540 + draw(n // 2, 4) * 480)::INT) AS posted_at,
    (1 - n % 2 * 2) * round(exp(3 + 5 * draw(n // 2, 5)), 2)::DECIMAL(18, 2) AS amount"""

# Shapes on which a careless join or graph takes quadratic time; each at full size and a quarter.
AWKWARD = {
    "one vendor, equal payments": (
        200_000,
        f"SELECT {_DAY}, 'Alder Printing' AS vendor, 'A' || n AS invoice, 125.00 AS amount",
    ),
    "similar vendor names": (
        100_000,
        f"SELECT {_DAY}, 'Northern Supplies ' || name(n) AS vendor, {_AMOUNT} AS amount",
    ),
    "postings in one entry": (
        50_000,
        """SELECT DATE '2025-06-30' AS date, 'JE1' AS entry, 4000 + n // 2 % 900 + n % 2 AS account,
                  (1 - n % 2) * (n // 2 + 1) AS debit, n % 2 * (n // 2 + 1) AS credit""",
    ),
    "one device on every row": (
        200_000,
        f"""SELECT {_DAY}, 'C' || (n // 5) AS card, 'D1' AS device, {_AMOUNT} AS amount,
                   if(month(date) < 10, (draw(n // 5, 3) < 0.03)::INT, NULL) AS is_fraud""",
    ),
}


def write_rows(path: Path, select: str, size: int) -> Path:
    """`select` makes the columns of row `n`. The path's suffix chooses the format."""
    with duckdb.connect() as connection:
        connection.execute(f"SET enable_progress_bar = false; {_DRAW}; {_NAME}")
        connection.execute(f"COPY ({select} FROM range({size}) t(n)) TO ?", [str(path)])
    return path


def write_payments(path: Path, size: int, entities: int = 0) -> Path:
    """A payments file with no memos, in which a few vendors have most of the rows."""
    vendor = f"(draw(n, 3) ** 3 * {max(size // 50, 12)})::BIGINT"
    select = f"""SELECT {_DAY}, name({vendor}) || ' Ltd' AS vendor,
        'INV' || ({vendor} % 97 * 100000 + (draw(n, 4) * 9000000)::BIGINT) AS invoice,
        'Department ' || ({vendor} + (draw(n, 5) ** 4 * 5)::INT) % 40 AS unit,
        round(exp(3 + 4 * draw({vendor}, 6) + 1.5 * (draw(n, 7) + draw(n, 8) + draw(n, 9) - 1.5)),
              2)::DECIMAL(18, 2) AS amount"""
    if entities:
        select += f", 'Company ' || floor(draw(n, 10) * {entities})::INT AS entity"
    return write_rows(path, select, size)


def write_tiled(book: Book, path: Path, size: int) -> Path:
    """The book over and over. Each copy has vendors of its own, so that the long tail and the
    repeats keep their shares."""
    renamed = {"vendor": "name(copy * 7919) || ' ' || {}", "vendor_id": "copy || '0' || {}"}
    columns = ", ".join(
        f"{renamed.get(role or '', '{}').format(quote_name(name))} "
        f"AS {quote_name(name.removesuffix('_original'))}"
        for name, role in book.columns.items()
    )
    book.query(_NAME.replace("CREATE", "CREATE OR REPLACE"))
    book.query(
        f"""COPY (SELECT {columns} FROM range(1, {size // book.size + 2}) copies(copy), lines
                  ORDER BY copy, row_id LIMIT {size}) TO $path""",
        {"path": str(path)},
    )
    return path


def write_clean(book: Book, path: Path) -> Path:
    """The book as the notebook needs it. The cleaning is not counted in the notebook's time."""
    optional = [role for role in ("invoice", "unit", "description") if book.has(role)]
    columns = ", ".join(["date", "coalesce(vendor, party) AS vendor", "spend AS amount", *optional])
    book.query(f"COPY (SELECT {columns} FROM lines) TO $path", {"path": str(path)})
    return path
