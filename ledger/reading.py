"""Files in, one `Book` out. `_read` shows the stages in their order."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from .assemble.build import build_book
from .assemble.coverage import note_coverage
from .batch import Batch
from .book import Book
from .columns.roles import check_mapping
from .entities.listing import list_entities
from .formats.opening import open_files, open_frame
from .journal.accounts import describe_accounts
from .journal.entries import keep_entries_apart, recognise_journal
from .layout.headers import find_tables
from .population.choice import choose_by_roles, choose_by_values
from .population.companions import ACCOUNT_LIST, TRIAL_BALANCE
from .references.attaching import attach_references, read_references
from .references.recognising.relations import with_listed_accounts
from .references.statements import take_statements
from .references.taking import account_lists, stand_alone, take_references
from .references.told import told_paths
from .references.trial_balance.roll_forward import prove_completeness
from .references.values import Dating
from .role_choice import choose_all_roles
from .source import Glimpse, ReadError, ReadOptions, Source
from .store import Store, interruptible
from .table import Grid, SourceTable
from .transactions import read_rows
from .values.date_order import proven_orders

if TYPE_CHECKING:
    from pandas import DataFrame

Onlooker = Callable[[Glimpse], None]


def read(
    paths: Sequence[Path], options: ReadOptions | None = None, onlooker: Onlooker | None = None
) -> Book:
    """Read files and folders as one book. Raises `ReadError` when no file yields rows."""
    options = options or ReadOptions()
    paths = [*paths, *told_paths(options)]
    return _in_new_store(lambda store: open_files(store, paths, options), options, onlooker)


def read_frame(
    frame: "DataFrame | Sequence[DataFrame]", options: ReadOptions | None = None
) -> Book:
    """Read a pandas DataFrame, or several. A row's `line` is its position, from 1."""
    return _in_new_store(lambda store: open_frame(store, frame), options or ReadOptions())


def _read(store: Store, batch: Batch, options: ReadOptions, onlooker: Onlooker | None) -> Book:
    batch, found = take_references(store, batch, options)
    batch = _cut_into_tables(store, batch)
    batch = _give_roles(store, batch, options)
    if onlooker:
        onlooker(_glimpse(batch))
    batch = _match_accounts(store, batch, [one.table for one in found])
    batch = choose_by_roles(batch, options)
    batch = _read_values(store, batch, options)
    dating = Dating(options.date_order, proven_orders(batch.tables))
    batch, statements = take_statements(store, batch, options)
    batch = choose_by_values(store, batch, options)
    if not batch.population and not stand_alone(found):
        raise _nothing_read(batch, [*(one.table for one in found), *statements])
    batch = _join_journals(store, batch, account_lists(found))
    voided = [table.voided for table in batch.population if table.voided]
    waiting = read_references(store, found, statements, voided, dating)
    book = build_book(store, batch if batch.population else _with_no_rows(batch), options)
    note_coverage(book)
    attach_references(store, book, waiting, options)
    if options.each:
        book.entities = list_entities(store, book, options.each)
    if book.balances and not (book.entities and "trial_balance" in book.entities.split):
        prove_completeness(book, book.balances)
    store.run("DROP SCHEMA reading CASCADE")
    return book


def _in_new_store(
    opened: Callable[[Store], Batch], options: ReadOptions, onlooker: Onlooker | None = None
) -> Book:
    try:
        "".encode(options.encoding or "utf-8")  # `codecs.lookup` would accept base64 and the like
    except LookupError:
        raise ReadError(f"--encoding: there is no encoding '{options.encoding}'") from None
    store = Store()
    try:
        with interruptible():
            return _read(store, opened(store), options, onlooker)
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
    return batch.swapping(choose_all_roles(store, plain, options))


def _glimpse(batch: Batch) -> Glimpse:
    described = [
        table.roles["description"] for table in batch.tables if "description" in table.roles
    ]
    return Glimpse(
        sum(table.size for table in batch.tables), max((c.distinct for c in described), default=0)
    )


def _match_accounts(store: Store, batch: Batch, lists: list[SourceTable]) -> Batch:
    unread = [table for table in batch.tables if not table.values]
    return batch.swapping({table: with_listed_accounts(store, table, lists) for table in unread})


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


def _join_journals(store: Store, batch: Batch, balances: list[SourceTable]) -> Batch:
    """What rests on other files: account names from a list, and entry numbers used twice."""
    lists = balances + [
        table
        for table in batch.tables
        if table.excluded in (ACCOUNT_LIST, TRIAL_BALANCE) and "account" in table.roles
    ]
    batch = batch.swapping({t: describe_accounts(store, t, lists) for t in batch.population})
    return batch.swapping(keep_entries_apart(store, batch.population))


def _with_no_rows(batch: Batch) -> Batch:
    """A vendor list audited alone still has `lines`, so that every query can be asked."""
    nothing = "(SELECT 0 AS line WHERE false)"
    table = SourceTable(Source(file="", sha256=""), Grid(nothing, []), nothing, [], size=1)
    return batch.with_tables([*batch.tables, table])


def _nothing_read(batch: Batch, references: list[SourceTable]) -> ReadError:
    failures = dict(batch.failures)
    for table in references:
        why = "it is a reference table; add the payments or the journal that go with it"
        failures.setdefault(table.source.file, why)
    for table in batch.tables:
        if table.excluded:
            why = f"it is {table.excluded}; export the transactions behind it"
            failures.setdefault(table.source.file, why)
    causes = [f"{name}: {why}" for name, why in failures.items()]
    more = f"; and {len(causes) - 3} more files" if len(causes) > 3 else ""
    return ReadError("; ".join(causes[:3]) + more, failures)
