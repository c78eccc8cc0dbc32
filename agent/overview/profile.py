"""The book in a few lines, for a model."""

from ...findings.wording import count, money
from ...ledger import Book, quote_name
from ...tools.profiles.filled import PLACE, filled_columns
from ..toolbox.rendering import clip, quoted

KINDS = {
    "payments": "payments; `spend` is the amount with refunds negative",
    "journal": "journal postings; `amount` is debit minus credit",
    "transactions": "transactions",
    "messages": "messages",
    "table": "a table",
}
LARGEST = 4
MOST_MONTHS = 13


def outline(book: Book, focus: str = "") -> str:
    """What every request about the book starts with."""
    [span] = book.once(
        "span", lambda: book.query("SELECT min(date) AS first, max(date) AS last FROM lines")
    )
    dates = f", {span.first} to {span.last}" if span.first else ""
    restated = {name for name, role in book.columns.items() if role not in (None, "unit", "link")}
    restated |= {*PLACE} if book.has("moment") else {*PLACE, "moment"}
    names = [name for name in filled_columns(book) if name not in restated]
    listed = ", ".join(name if name.isidentifier() else quoted(name, 60) for name in names)
    lines = [
        f"The book: {count(book.size, 'row')} of {KINDS[book.kind]}{dates}.",
        f"Columns of the SQL table lines: row_id, {clip(listed, 450)}",
    ]
    if book.has("party"):
        lines.append("`party` joins the spellings of one vendor.")
    return "\n".join(lines + [f"The user's focus: {clip(focus, 600)}"] * bool(focus))


def profile(book: Book, focus: str = "") -> str:
    """The outline, and where the rows and the money are."""
    groups = [("vendor", "party"), ("account", "account"), ("user", "user")]
    groups = [(name, role) for name, role in groups if book.has(role)]
    groups += [("unit", column) for column in dict.fromkeys(book.units[-1:] + book.units[:1])]
    lines = [outline(book, focus)]
    for name, column in groups:
        largest = _groups(book, quote_name(column), "total DESC, size DESC, name", LARGEST)
        lines.append(f"Largest by {name}: {largest}")
    if book.has("date"):
        months = _groups(book, "strftime(date, '%Y-%m')", "name DESC", MOST_MONTHS)
        lines.append(f"By month: {months}")
    return "\n".join(lines + [f"Note: {quoted(note, 300)}" for note in book.notes[:3]])


def _groups(book: Book, expression: str, order: str, most: int) -> str:
    total = "sum(greatest(amount, 0))" if book.kind == "journal" else "sum(spend)"
    groups = book.query(
        f"""FROM (SELECT {expression}::VARCHAR AS name, currency, count(*) AS size, {total} AS total
              FROM lines WHERE {expression} IS NOT NULL GROUP BY 1, 2)
        ORDER BY sum(size) OVER (PARTITION BY currency) DESC, currency, {order} LIMIT {most}"""
    )
    return "; ".join(
        f"{quoted(group.name, 60)} {count(group.size, 'row')}"
        + (f" {money(group.total, group.currency)}" if group.total else "")
        for group in groups
    )
