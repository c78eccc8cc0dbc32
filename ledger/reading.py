"""Files in, one `Book` out. `_read` shows the stages in their order."""

import codecs
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from .assemble.build import build_book
from .assemble.companions import ACCOUNT_LIST, TRIAL_BALANCE
from .assemble.coverage import note_coverage
from .batch import Batch
from .book import Book
from .columns.roles import check_mapping
from .formats.opening import open_files, open_frame
from .journal.accounts import describe_accounts
from .journal.entries import keep_entries_apart, recognise_journal
from .layout.headers import find_tables
from .population.choice import choose_by_roles, choose_by_values
from .role_choice import choose_roles
from .source import ReadError, ReadOptions, Source
from .store import Store, interruptible
from .table import SourceTable
from .transactions import read_rows
from .values.date_order import proven_orders

if TYPE_CHECKING:
    from pandas import DataFrame


def read(paths: Sequence[Path], options: ReadOptions | None = None) -> Book:
    """Read files and folders as one book. Raises `ReadError` when no file yields rows."""
    options = options or ReadOptions()
    return _in_new_store(lambda store: open_files(store, paths, options), options)


def read_frame(frame: "DataFrame", options: ReadOptions | None = None) -> Book:
    """Read a pandas DataFrame. A row's `line` is its position, from 1."""
    return _in_new_store(lambda store: open_frame(store, frame), options or ReadOptions())


def _read(store: Store, batch: Batch, options: ReadOptions) -> Book:
    batch = _cut_into_tables(store, batch)
    batch = _give_roles(store, batch, options)
    batch = choose_by_roles(batch)
    batch = _read_values(store, batch, options)
    batch = choose_by_values(store, batch)
    if not batch.population:
        raise _nothing_read(batch)
    batch = _join_journals(store, batch)
    book = build_book(store, batch, options)
    note_coverage(book)
    return book


def _in_new_store(opened: Callable[[Store], Batch], options: ReadOptions) -> Book:
    try:
        codecs.lookup(options.encoding or "utf-8")
    except LookupError:
        raise ReadError(f"--encoding: there is no encoding '{options.encoding}'") from None
    store = Store()
    try:
        with interruptible():
            return _read(store, opened(store), options)
    except BaseException:
        store.close()
        raise


def _cut_into_tables(store: Store, batch: Batch) -> Batch:
    def tables(source: Source) -> list[SourceTable]:
        grids = [grid for owner, grid in batch.grids if owner is source]
        return batch.tables_of(source) + [t for g in grids for t in find_tables(store, g, source)]

    return replace(batch.each_file(tables), grids=())


def _give_roles(store: Store, batch: Batch, options: ReadOptions) -> Batch:
    """A table that already has values or roles got them from its format."""
    plain = [table for table in batch.tables if not table.values and not table.roles]
    if plain:
        check_mapping(plain, options)
    return batch.swapping({table: choose_roles(store, table, options) for table in plain})


def _read_values(store: Store, batch: Batch, options: ReadOptions) -> Batch:
    nearby = proven_orders(batch.tables)

    def tables(source: Source) -> list[SourceTable]:
        own = batch.tables_of(source)
        if any(table.values for table in own):
            return [recognise_journal(store, table, {"entry"}) for table in own]
        own = [read_rows(store, t, options, nearby) for t in own]
        if not source.excluded and not any(table.size for table in own):
            raise ReadError("it holds no transactions")
        if len(own) == 1 and not own[0].excluded and own[0].grid.stored:
            store.drop(own[0].grid.stored)  # its cells have been copied
        return own

    return batch.each_file(tables)


def _join_journals(store: Store, batch: Batch) -> Batch:
    """What rests on other files: account names from a list, and entry numbers used twice."""
    lists = [
        table
        for table in batch.tables
        if table.excluded in (ACCOUNT_LIST, TRIAL_BALANCE) and "account" in table.roles
    ]
    batch = batch.swapping({t: describe_accounts(store, t, lists) for t in batch.population})
    return batch.swapping(keep_entries_apart(store, batch.population))


def _nothing_read(batch: Batch) -> ReadError:
    failures = dict(batch.failures)
    for table in batch.tables:
        if table.excluded:
            why = f"it is {table.excluded}; export the transactions behind it"
            failures.setdefault(table.source.file, why)
    causes = [f"{name}: {why}" for name, why in failures.items()]
    more = f"; and {len(causes) - 3} more files" if len(causes) > 3 else ""
    return ReadError("; ".join(causes[:3]) + more, failures)
