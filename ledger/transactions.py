"""From a table with roles to its transactions, with everything else set aside."""

from dataclasses import replace

from .assemble.reconcile import compare_with_printed
from .cells.dates import Order
from .columns.counterparty import find_counterparty
from .columns.vocabulary import meanings
from .journal.entries import fill_down, recognise_journal, use_headings
from .layout.row_kinds import find_layout
from .layout.total_rows import BALANCE_ROW, NOTE
from .layout.voided import set_aside_voided
from .layout.warnings import (
    distrust_shifted_rows,
    misfits,
    refuse_unread_amounts,
    refuse_unsplit,
    report_unreadable,
)
from .proofs.balance_breaks import check_running_balance
from .proofs.stated_balances import check_stated_balances, unlabelled_balances
from .source import ReadOptions
from .store import Store
from .table import MONEY_ROLES, SourceTable
from .values.typed_columns import read_values


def read_rows(
    store: Store, table: SourceTable, options: ReadOptions, nearby: set[Order]
) -> SourceTable:
    if not table.excluded:
        refuse_unsplit(table)
    refuse_unread_amounts(table, options.roles)
    if table.excluded:
        return table
    if _holds_only_notes(table):
        lines = store.rows(f"SELECT line FROM {table.relation}")
        return replace(table.listing({line: NOTE for (line,) in lines}), size=0)
    table = read_values(store, table, options.date_order, nearby)
    table = distrust_shifted_rows(store, table)
    table = fill_down(store, table)
    layout = find_layout(store, table)
    balances = [line for line, reason in layout.aside.items() if reason == BALANCE_ROW]
    with_balances = table.relation
    table = table.without_lines(store, layout.aside).warned(
        *(f"Line {n} may be a total, but was kept: no rows add up to it." for n in layout.doubtful)
    )
    table = compare_with_printed(store, table, layout)
    if not balances:
        balances = unlabelled_balances(store, table)
        table = table.without_lines(store, dict.fromkeys(balances, BALANCE_ROW))
    table = use_headings(store, table, layout)
    table = set_aside_voided(store, table)
    table = check_running_balance(store, table, with_balances, balances)
    table = check_stated_balances(store, table, with_balances, balances)
    table = recognise_journal(store, table, set(options.roles))
    table = report_unreadable(store, table)
    table = table.warned(*misfits(table, options.roles))
    return table if "vendor" in options.roles else find_counterparty(store, table)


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
