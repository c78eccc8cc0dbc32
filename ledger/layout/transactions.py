"""From a table with roles to its transactions, with everything else set aside."""

from ..assemble.reconcile import compare_with_printed
from ..columns.vocabulary import meanings
from ..journal.entries import fill_down, recognise_journal, use_headings
from ..source import ReadOptions
from ..store import Store
from ..values.dates import Order
from ..values.typed_columns import read_values
from .row_kinds import find_layout
from .table import MONEY_ROLES, SourceTable
from .warnings import distrust_shifted_rows, refuse_unsplit, report_misfits, report_unreadable


def read_rows(store: Store, table: SourceTable, options: ReadOptions, nearby: set[Order]) -> None:
    refuse_unsplit(table)
    if _holds_only_notes(table):
        for (line,) in store.rows(f"SELECT line FROM {table.relation}"):
            table.set_aside(line, "heading or note")
        table.size = 0
        return
    read_values(store, table, options.date_order, nearby)
    distrust_shifted_rows(store, table)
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
    report_misfits(table)
    if "vendor" not in options.roles:
        _take_vendor_from_description(store, table)


def _holds_only_notes(table: SourceTable) -> bool:
    """A nil return or a cover sheet: a few lines under a title, and no figures."""
    if {*MONEY_ROLES, "label"} & table.roles.keys():
        return False
    named = [(meanings(column.header), column) for column in table.columns]
    size = max((column.filled for column in table.columns), default=0)
    if size > 4 or any("text" in roles and column.filled for roles, column in named):
        return False
    no_money = any(MONEY_ROLES & roles.keys() and not column.filled for roles, column in named)
    return not size or bool(table.title) or no_money


def _take_vendor_from_description(store: Store, table: SourceTable) -> None:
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
