"""A book's tables as a model must know them to write SQL: columns, types and usual values."""

from ...findings.wording import count
from ...ledger import Book, quote_name
from ..text import quoted
from ..toolbox.profile import sql_columns

MOST_COLUMNS = 40
MEANINGS = {
    "spend": "a payment is positive, a refund negative",
    "amount": "in a journal, debit minus credit",
    "party": "one name for all spellings of a vendor",
    "unit": "the department, card or cardholder",
}
UNSAMPLED = ("bank_account", "address", "phone", "email", "tax_id")  # no rule needs their values
MOST_VALUES = {"category": 120, "account": 60, "source": 20, "party": 15, "description": 15}


def described_tables(book: Book) -> str:
    parts = [f"Table lines, of {book.kind}: {count(book.audited.size, 'row')}, each with a row_id."]
    parts += _columns(book.audited, "lines", sql_columns(book))
    for table, reference in book.references.items():
        parts.append(f"Table {table}: {count(len(reference.ids), 'row')}, each with a row_id.")
        parts += _columns(book, f"main.{table}", sorted(reference.fields))
    return "\n".join(parts)


def vendor_purchases(book: Book, vendor: str) -> str:
    """How the book words what a contract's vendor sells."""
    rows = book.query(
        """SELECT description FROM lines WHERE party = $vendor AND description IS NOT NULL
           GROUP BY description ORDER BY count(*) DESC, description LIMIT 40""",
        {"vendor": vendor},
    )
    usual = ", ".join(quoted(row.description, 80) for row in rows) or "none"
    return f"This document concerns party {quoted(vendor, 200)}. Its descriptions: {usual}."


def _columns(book: Book, table: str, names: list[str]) -> list[str]:
    types = {row[0]: row[1] for row in book.query(f"DESCRIBE {table}")}
    lines: list[str] = []
    for name in names[:MOST_COLUMNS]:
        column = quote_name(name)
        if name in UNSAMPLED:
            seen = "not shown"
        elif types[name] == "VARCHAR":
            values = book.query(
                f"""SELECT {column}, count(*) OVER () FROM {table} WHERE {column} IS NOT NULL
                    GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT {MOST_VALUES.get(name, 5)}"""
            )
            seen = ", ".join(quoted(value, 50) for value, _ in values)
            seen = f"{count(values[0][1], 'value')}, the commonest {seen}" if values else "empty"
        else:
            [(least, most)] = book.query(f"SELECT min({column}), max({column}) FROM {table}")
            seen = f"from {least} to {most}"
        meaning = f", {MEANINGS[name]}" if name in MEANINGS else ""
        lines.append(f"- {quoted(name, 100)} ({types[name]}{meaning}): {seen}")
    return lines
