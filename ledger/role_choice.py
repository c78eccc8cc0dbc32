"""Give columns their roles: by their headers first, and then by what adds up."""

from .columns.drift import steady_headers
from .columns.guesses import warn_of_guesses
from .columns.roles import assign_roles
from .columns.survey import with_currency_signs, with_levels
from .layout.continuations import join_continuations
from .proofs.money import choose_money
from .source import ReadOptions
from .store import Store
from .table import SourceTable
from .values.split_dates import join_split_dates


def choose_all_roles(
    store: Store, tables: list[SourceTable], options: ReadOptions
) -> dict[SourceTable, SourceTable]:
    steadied = steady_headers(tables)
    return {
        old: _choose_roles(store, new, options) for old, new in zip(tables, steadied, strict=True)
    }


def _choose_roles(store: Store, table: SourceTable, options: ReadOptions) -> SourceTable:
    table = with_currency_signs(with_levels(store, table))
    table = assign_roles(table, options)
    table = join_split_dates(table)
    table = choose_money(store, table, options.roles)
    table = join_continuations(store, table)
    return warn_of_guesses(table)
