"""Give a table's columns their roles: by their headers first, and then by what adds up."""

from .columns.roles import assign_roles
from .source import ReadOptions
from .store import Store
from .table import SourceTable
from .values.date_order import complete_years


def choose_roles(store: Store, table: SourceTable, options: ReadOptions) -> SourceTable:
    return assign_roles(complete_years(table), options)
