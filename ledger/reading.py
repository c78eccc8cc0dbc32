"""Files in, one `Book` out: bytes, grid, table, roles, values."""

import codecs
import re
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from .assemble.build import build_book
from .assemble.companions import (
    ACCOUNT_LIST,
    TRIAL_BALANCE,
    control_totals,
    not_transactions,
    second_exports,
)
from .assemble.coverage import note_coverage
from .assemble.reconcile import describe_source
from .book import Book
from .columns.roles import assign_roles, check_mapping
from .formats.beancount_books import Parsed, beancount_tables, parse_beancount
from .formats.files import copy_as_text, find_files, format_of, sha256
from .formats.grid import Grid, delimited_grid, json_grid, parquet_grid, typed_grid
from .formats.workbook import workbook_grids
from .journal.accounts import describe_accounts
from .journal.entries import keep_entries_apart, recognise_journal
from .layout.headers import find_tables
from .layout.table import SourceTable
from .layout.transactions import read_rows
from .source import FailedAssertion, ReadError, ReadOptions, Source
from .store import Store, interruptible
from .values.date_order import complete_years, proven_orders

if TYPE_CHECKING:
    from pandas import DataFrame


def read(paths: Sequence[Path], options: ReadOptions | None = None) -> Book:
    """Read files and folders as one book. Raises `ReadError` when no file yields rows."""
    with _reading(options) as reading:
        files = find_files([Path(path) for path in paths])
        if not files:
            raise ReadError(
                f"{', '.join(map(str, paths)) or 'no file was named'}: no files to read"
            )
        for path in files:
            with reading.attempt(str(path)):
                reading.open(path, str(path))
        return reading.finish()


def read_frame(frame: "DataFrame", options: ReadOptions | None = None) -> Book:
    """Read a pandas DataFrame. A row's `line` is its position, from 1."""
    with _reading(options) as reading:
        with reading.attempt("dataframe"):
            named = any(name is not None for name in frame.index.names)
            table = frame.reset_index(drop=not named, allow_duplicates=True).rename(columns=str)
            for column in table.select_dtypes("datetimetz"):  # keep the local day
                table[column] = table[column].dt.tz_localize(None)
            reading.store.connection.register("frame", table)
            grid = typed_grid(reading.store, "frame")
            reading.store.connection.unregister("frame")
            reading.add(Source(file="dataframe", sha256=""), [grid])
        return reading.finish()


@contextmanager
def _reading(options: ReadOptions | None) -> Generator["_Reading"]:
    options = options or ReadOptions()
    try:
        codecs.lookup(options.encoding or "utf-8")
    except LookupError:
        raise ReadError(f"--encoding: there is no encoding '{options.encoding}'") from None
    store = Store()
    try:
        with interruptible():
            yield _Reading(store, options)
    except BaseException:
        store.close()
        raise


class _Reading:
    def __init__(self, store: Store, options: ReadOptions) -> None:
        self.store = store
        self.options = options
        self.sources: dict[str, Source] = {}
        self.tables: list[SourceTable] = []
        self.ledgers: dict[str, Parsed] = {}
        self.failures: dict[str, str] = {}

    @contextmanager
    def attempt(self, name: str) -> Generator[None]:
        """One file's failure is recorded, and the others go on."""
        try:
            yield
        except (ReadError, OSError, duckdb.InvalidInputException, duckdb.IOException) as error:
            cause = error.strerror if isinstance(error, OSError) else None
            cause = re.sub(r'^\w[\w ]* Error: | in file "[^"]*"', "", cause or str(error))
            self.failures[name] = cause.split("\n")[0].strip()
            self.sources.pop(name, None)
            self.tables = [table for table in self.tables if table.source.file != name]

    def open(self, path: Path, name: str) -> None:
        kind = format_of(path, self.options.encoding)
        source = Source(file=name, sha256=sha256(path))
        if kind == "beancount":
            self.ledgers[name] = parse_beancount(self.store, path, self.options.encoding)
        elif kind == "workbook":
            self.add(source, workbook_grids(self.store, path))
        elif kind == "parquet":
            self.add(source, [parquet_grid(self.store, path)])
        else:
            text = copy_as_text(path, self.options.encoding, self.store.scratch_file())
            self.add(source, [(json_grid if kind == "json" else delimited_grid)(self.store, text)])
            text.path.unlink()

    def add(self, source: Source, grids: list[Grid]) -> None:
        self.sources[source.file] = source
        for grid in grids:
            for table in find_tables(self.store, grid, source):
                complete_years(table)
                assign_roles(table, self.options)
                self.tables.append(table)

    def finish(self) -> Book:
        store = self.store
        if self.tables:
            check_mapping(self.tables, self.options)
        companions = not_transactions(self.tables)
        self._read_tables(companions)
        failed_assertions, notes = self._book_ledgers()
        for find in (control_totals, second_exports):
            companions |= find(store, [t for t in self.tables if t.size and t not in companions])
        tables = [table for table in self.tables if table.size and table not in companions]
        if not tables:
            raise self._nothing_read(companions)
        lists = [t for t in companions if companions[t] in (ACCOUNT_LIST, TRIAL_BALANCE)]
        for table in tables:
            describe_accounts(store, table, [t for t in lists if "account" in t.roles])
        keep_entries_apart(store, tables)
        for source in self.sources.values():
            own = [table for table in tables if table.source is source]
            others = {t: what for t, what in companions.items() if t.source is source}
            describe_source(store, source, own, others)
        book = build_book(store, tables, list(self.sources.values()), self.options)
        book.failures, book.failed_assertions, book.notes = self.failures, failed_assertions, notes
        note_coverage(book)
        return book

    def _read_tables(self, companions: dict[SourceTable, str]) -> None:
        nearby = proven_orders(self.tables)
        for name, source in list(self.sources.items()):
            tables = [table for table in self.tables if table.source is source]
            with self.attempt(name):
                for table in tables:
                    if table not in companions:
                        read_rows(self.store, table, self.options, nearby)
                if not any(table.size for table in tables):
                    raise ReadError("it holds no transactions")
                if len(tables) == 1 and tables[0] not in companions and tables[0].grid.stored:
                    self.store.drop(tables[0].grid.stored)  # its cells have been copied

    def _book_ledgers(self) -> tuple[list[FailedAssertion], list[str]]:
        """Book each Beancount file that no other includes."""
        failed: list[FailedAssertion] = []
        done: set[Path] = set()
        plugins: list[str] = []
        for name, parsed in sorted(self.ledgers.items(), key=lambda item: -len(item[1].files)):
            if parsed.files[0] in done:
                continue
            done.update(parsed.files)
            with self.attempt(name):
                tables, assertions = beancount_tables(self.store, parsed, name)
                if not any(table.size for table in tables):
                    doubts = tables[0].source.warnings[:1]
                    raise ReadError(". ".join(["it holds no transactions", *doubts]))
                for table in tables:
                    recognise_journal(self.store, table, set())
                    self.sources[table.source.file] = table.source
                self.tables += tables
                failed += assertions
                plugins += parsed.plugins
        note = (
            f"Beancount plugins were not run, so their changes are missing: {', '.join(plugins)}."
        )
        return failed, [note] if plugins else []

    def _nothing_read(self, companions: dict[SourceTable, str]) -> ReadError:
        for table, what in companions.items():
            self.failures.setdefault(
                table.source.file, f"it is {what}; export the transactions behind it"
            )
        causes = [f"{name}: {why}" for name, why in self.failures.items()]
        more = f"; and {len(causes) - 3} more files" if len(causes) > 3 else ""
        return ReadError("; ".join(causes[:3]) + more, self.failures)
