"""Choose the population. A table that is not part of it gets `excluded`, which says what it is."""

from dataclasses import replace
from pathlib import Path

from ..batch import Batch
from ..references.told import names, told_table
from ..source import ReadOptions
from ..store import Store
from ..table import SourceTable
from .companions import control_totals, not_transactions
from .overlaps import without_overlaps
from .subjects import other_subjects


def choose_by_roles(batch: Batch, options: ReadOptions) -> Batch:
    """Before values are read, so that what is excluded here costs nothing more."""
    found = not_transactions([table for table in batch.tables if not table.excluded])
    changed = {table: replace(table, excluded=what) for table, what in found.items()}
    return _but_as_told(batch, changed, options)


def choose_by_values(store: Store, batch: Batch, options: ReadOptions) -> Batch:
    batch = _but_as_told(batch, control_totals(store, batch.population), options)
    told = {table for table in batch.population if told_table(options, table) == "lines"}
    whole = _alone(options, told)
    batch = batch.swapping(without_overlaps(store, batch.population, whole, options.each))
    return _but_as_told(batch, other_subjects(store, batch.population), options)


def _alone(options: ReadOptions, told: set[SourceTable]) -> set[SourceTable]:
    """Those that `--as` names one by one. A folder's exports may still overlap."""
    files = [typed for typed in options.tables.get("lines", []) if not Path(typed).is_dir()]
    return {t for t in told if any(names(typed, t.source.file, t.grid.sheet) for typed in files)}


def _but_as_told(
    batch: Batch, changed: dict[SourceTable, SourceTable], options: ReadOptions
) -> Batch:
    """What the user has called part of the book stays in it."""
    told = {table for table in changed if told_table(options, table) in ("lines", "history")}
    return batch.swapping({old: new for old, new in changed.items() if old not in told})
