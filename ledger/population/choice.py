"""Choose the population. A table that is not part of it gets `excluded`, which says what it is."""

from dataclasses import replace

from ..assemble.companions import control_totals, not_transactions, second_exports
from ..batch import Batch
from ..store import Store


def choose_by_roles(batch: Batch) -> Batch:
    """Before values are read, so that what is excluded here costs nothing more."""
    found = not_transactions([table for table in batch.tables if not table.excluded])
    return batch.swapping({table: replace(table, excluded=what) for table, what in found.items()})


def choose_by_values(store: Store, batch: Batch) -> Batch:
    for find in (control_totals, second_exports):
        batch = batch.swapping(find(store, batch.population))
    return batch
