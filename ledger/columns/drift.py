"""A header that drifts between months keeps the meaning that it has in the other files."""

from collections import Counter
from dataclasses import replace
from difflib import SequenceMatcher

from ..cells.dates import is_date
from ..table import Column, SourceTable
from .shapes import holds_numbers
from .vocabulary import meanings, words

MOST_LAYOUTS = 12
MOST_COLUMNS = 100


def steady_headers(tables: list[SourceTable]) -> list[SourceTable]:
    """Each table, with the usual header for any column whose own header means nothing."""
    layouts = {_layout(table): table for table in tables if len(table.columns) <= MOST_COLUMNS}
    uses = Counter(map(_layout, tables))
    usual = sorted(layouts, key=lambda layout: (-uses[layout], layout))[:MOST_LAYOUTS]
    steadied: list[SourceTable] = []
    for table in tables:
        for layout in usual:
            table = table.with_columns(_renamed(table, layouts[layout]))
        steadied.append(table)
    return steadied


def _layout(table: SourceTable) -> tuple[str, ...]:
    return tuple(words(column.header) for column in table.columns)


def _renamed(table: SourceTable, other: SourceTable) -> list[Column]:
    shared = set(_layout(table)) & set(_layout(other))
    if len(shared) < max(len(table.columns), len(other.columns)) / 2:
        return []
    missing = [c for c in other.columns if meanings(c.header) and words(c.header) not in shared]
    renamed: list[Column] = []
    for column in table.columns:
        if meanings(column.header) or words(column.header) in shared or not column.filled:
            continue
        if usual := next((c for c in missing if _is_the_same(column, c)), None):
            missing.remove(usual)
            renamed.append(replace(column, header=usual.header))
    return renamed


def _is_the_same(column: Column, usual: Column) -> bool:
    def shape(column: Column) -> tuple[bool, bool]:
        return holds_numbers(column), column.share(is_date) > 0.5

    if shape(column) != shape(usual):
        return False
    spelling = SequenceMatcher(None, words(column.header), words(usual.header)).ratio()
    if column.name != usual.name:  # in another place
        return spelling > 0.8
    return spelling > 0.6 or column.share(set(usual.sample).__contains__) > 0.2
