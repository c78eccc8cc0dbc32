"""The book in a few lines, for a model."""

from collections.abc import Iterable
from pathlib import PurePath

from ...findings.wording import count, money
from ...ledger import Book, quote_name
from ...ledger.file_names import short_names
from ...tools.profiles.filled import PLACE, filled_columns
from ..text import clip, quoted
from .rendering import fitting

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
    """What every request with tools starts with."""
    lines = [extent(book), f"Columns of the SQL table lines: {_listed(sql_columns(book), 450)}"]
    if book.has("party"):
        lines.append("`party` joins the spellings of one vendor.")
    if book.history_size:
        earlier = count(book.history_size, "row")
        lines.append(f"The SQL table history has {earlier} of other periods, in the same columns.")
    for table, reference in book.references.items():
        fields = [name for name in filled_columns(book, table) if name in reference.fields]
        size = count(len(reference.ids), "row")
        lines.append(f"The SQL table {table} has {size}: {_listed(fields, 250)}")
    if book.documents:
        files = ", ".join(quoted(PurePath(each.file).name, 60) for each in book.documents)
        lines.append(f"Documents: {clip(files, 300)}")
    return "\n".join(lines + _focus(focus))


def profile(book: Book, focus: str = "") -> str:
    """The outline, and where the rows and the money are."""
    lines = [outline(book, focus), *_largest(book)]
    if book.has("date"):
        months = _groups(book.audited, "strftime(date, '%Y-%m')", "name DESC", MOST_MONTHS)
        lines.append(f"By month, the latest {MOST_MONTHS} at most: {months}")
    if book.kind == "payments":
        credits = book.audited.value("SELECT count(*) FROM lines WHERE spend < 0")
        lines.append(f"Credits: {count(credits, 'row')}")
    notes = "\n".join(book.notes[:3])
    for path, name in short_names(source.file for source in book.sources).items():
        notes = notes.replace(path, name)
    return "\n".join(lines + [f"Note: {quoted(note, 300)}" for note in notes.splitlines()])


def setting(book: Book, focus: str = "") -> str:
    """Enough to tell what kind of organisation keeps the book."""
    largest = book.once("largest groups", lambda: _largest(book))
    return "\n".join([extent(book), *largest, *_focus(focus)])


def extent(book: Book) -> str:
    sql = "SELECT min(date) AS first, max(date) AS last FROM lines"
    [span] = book.once("audited span", lambda: book.audited.query(sql))
    dates = f", {span.first} to {span.last}" if span.first else ""
    return f"The book: {count(book.audited.size, 'row')} of {KINDS[book.kind]}{dates}."


def sql_columns(book: Book) -> list[str]:
    """Those of `lines` that a model is told of: none that is empty, or that a role restates."""
    restated = {name for name, role in book.columns.items() if role not in (None, "unit", "link")}
    restated |= {*PLACE} if book.has("moment") else {*PLACE, "moment"}
    return [name for name in filled_columns(book) if name not in restated]


def survey_lines(notes: Iterable[str]) -> list[str]:
    return [f"Your survey noted: {quoted(note, 240)}" for note in notes]


def _focus(focus: str) -> list[str]:
    return [f"The user's focus: {clip(focus, 600)}"] if focus else []


def _listed(columns: list[str], room: int) -> str:
    names = ["row_id", *(n if n.isidentifier() else quoted(n, 60) for n in columns)]
    kept = fitting(names, room)
    more = f", and {len(names) - kept:,} more" if kept < len(names) else ""
    return ", ".join(names[:kept]) + more


def _largest(book: Book) -> list[str]:
    groups = [("vendor", "party"), ("account", "account"), ("user", "user")]
    groups = [(name, role) for name, role in groups if book.has(role)]
    groups += [("unit", column) for column in dict.fromkeys(book.units[-1:] + book.units[:1])]
    order = "total DESC, size DESC, name"
    return [
        f"Largest by {name}: {_groups(book.audited, quote_name(column), order, LARGEST)}"
        for name, column in groups
    ]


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
