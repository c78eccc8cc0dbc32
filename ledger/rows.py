"""From a table with roles to its transactions, with everything else set aside."""

from .dates import Order
from .journals import fill_down, recognise_journal, use_headings
from .layout import find_layout
from .reconcile import compare_with_printed, report_unreadable, some_lines
from .source import ReadOptions
from .store import Store
from .table import MONEY_ROLES, Table
from .values import read_values
from .vocabulary import meanings


def read_rows(store: Store, table: Table, options: ReadOptions, nearby: set[Order]) -> None:
    if _holds_only_notes(table):
        for (line,) in store.rows(f"SELECT line FROM {table.relation}"):
            table.set_aside(line, "heading or note")
        table.size = 0
        return
    read_values(store, table, options.date_order, nearby)
    _distrust_shifted_rows(store, table)
    fill_down(store, table)
    layout = find_layout(store, table)
    for line, reason in layout.aside.items():
        table.set_aside(line, reason)
    if layout.aside:
        aside = store.save_rows({"line": "BIGINT"}, zip(layout.aside))
        table.relation = f"(FROM {table.relation} WHERE line NOT IN (FROM {aside}))"
        table.size -= len(layout.aside)
    compare_with_printed(store, table, layout)
    use_headings(store, table, layout)
    recognise_journal(store, table, set(options.roles))
    report_unreadable(store, table)
    _report_misfits(table)
    if "vendor" not in options.roles:
        _take_vendor_from_description(store, table)


def _distrust_shifted_rows(store: Store, table: Table) -> None:
    """An unquoted comma, in 1,234.56 or in a name, pushes cells out past the last header."""
    amount = table.roles.get("amount")
    if not amount or not amount.written or table.columns[-1].written or not table.grid.delimiter:
        return
    last = max(place for place, column in enumerate(table.columns) if column.written)
    beyond, following = table.columns[last + 1], table.columns[table.columns.index(amount) + 1]
    shifted = rf"""{beyond.name} IS NOT NULL AND regexp_full_match({amount.name}, '\D{{0,3}}\d+')
        AND regexp_full_match({following.name}, '-?\d{{2,3}}\)?|-?[\d,]+\.\d\d?\)?')"""
    if table.grid.sheet is None and (
        rows := store.rows(f"SELECT line FROM {table.relation} WHERE {shifted} ORDER BY line")
    ):
        table.put({"amount": f"CASE WHEN {shifted} THEN NULL ELSE amount END"})
        table.warn(
            f"More cells than headers on {some_lines([line for (line,) in rows])}: a name or "
            f"amount probably holds a '{table.grid.delimiter}' and needs quotes."
        )


def _report_misfits(table: Table) -> None:
    """A header that promises dates or amounts, over values that are neither."""
    for role in sorted({"date", "amount"} - table.values):
        for column in table.columns:
            if column.header.lower().endswith(role) and column.sample:
                table.warn(
                    f"'{column.header}' holds values such as {column.sample[0][:40]!r}, "
                    f"which cannot be read as {role}s."
                )


def _holds_only_notes(table: Table) -> bool:
    """A nil return or a cover sheet: a few lines under a title, and no figures."""
    if {*MONEY_ROLES, "label"} & table.roles.keys():
        return False
    named = [(meanings(column.header), column) for column in table.columns]
    size = max((column.filled for column in table.columns), default=0)
    if size > 4 or any("text" in roles and column.filled for roles, column in named):
        return False
    no_money = any(MONEY_ROLES & roles.keys() and not column.filled for roles, column in named)
    return not size or bool(table.title) or no_money


def _take_vendor_from_description(store: Store, table: Table) -> None:
    """On a bank or card statement, the description is all that names the other party."""
    roles = table.roles
    if table.journal or {"vendor", "vendor_id"} & roles.keys():
        return
    if not {"description", "amount", "date"} <= table.values:
        return
    (outgoing,) = store.row(f"SELECT avg((amount < 0)::INTEGER) > 0.5 FROM {table.relation}")
    if (
        outgoing
        or any("card" in column.header.lower() for column in table.columns)
        or {"balance", "debit", "side", "category", "posted_at"} & roles.keys()
    ):
        roles["vendor"] = roles["description"]
        table.put({"vendor": "description"})
