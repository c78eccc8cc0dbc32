"""Files in, one `Book` out: bytes, grid, table, roles, values."""

import codecs
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from .book import Book
from .dates import Order
from .files import copy_as_text, display_names, find_files, format_of, sha256
from .grid import Grid, delimited_grid, json_grid, parquet_grid, typed_grid
from .journals import recognise_journal, use_headings
from .layout import find_layout
from .lines import build_book
from .order import proven_order
from .reconcile import add_up, compare_with_printed, report_unreadable
from .roles import ROLES, assign_roles, check_mapping
from .source import ReadError, ReadOptions, Source
from .store import Store
from .table import Table, find_tables
from .values import read_values
from .workbook import workbook_grids

if TYPE_CHECKING:
    from pandas import DataFrame


def read(paths: Sequence[Path], options: ReadOptions | None = None) -> Book:
    """Read files and folders as one book. Raises `ReadError` when no file yields rows."""
    with _reading(options) as reading:
        files = find_files([Path(path) for path in paths])
        if not files:
            raise ReadError(f"{', '.join(map(str, paths)) or 'no file was named'}: no files to read")
        for path, name in display_names(files).items():
            with reading.attempt(name):
                reading.open(path, name)
        return reading.finish()


def read_frame(frame: "DataFrame", options: ReadOptions | None = None) -> Book:
    """Read a pandas DataFrame. A row's `line` is its position, from 1."""
    with _reading(options) as reading:
        with reading.attempt("dataframe"):
            named = any(name is not None for name in frame.index.names)
            table = frame.reset_index(drop=not named, allow_duplicates=True).rename(columns=str)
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
        yield _Reading(store, options)
    except BaseException:
        store.close()
        raise


class _Reading:
    def __init__(self, store: Store, options: ReadOptions) -> None:
        self.store = store
        self.options = options
        self.sources: dict[str, Source] = {}
        self.tables: list[Table] = []
        self.failures: dict[str, str] = {}

    @contextmanager
    def attempt(self, name: str) -> Generator[None]:
        """One file's failure is recorded, and the others go on."""
        try:
            yield
        except (ReadError, OSError, duckdb.InvalidInputException, duckdb.IOException) as error:
            cause = error.strerror if isinstance(error, OSError) else None
            self.failures[name] = (cause or str(error)).split("\n")[0]
            self.sources.pop(name, None)
            self.tables = [table for table in self.tables if table.source.file != name]

    def open(self, path: Path, name: str) -> None:
        kind = format_of(path, self.options.encoding)
        source = Source(file=name, sha256=sha256(path))
        if kind == "workbook":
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
                assign_roles(table, self.options)
                self.tables.append(table)

    def finish(self) -> Book:
        if self.tables:
            check_mapping(self.tables, self.options)
        dates = [table.roles["date"].sample for table in self.tables if "date" in table.roles]
        nearby: set[Order] = {o for days in dates if (o := proven_order([d.split(" ")[0] for d in days]))}
        for name, source in list(self.sources.items()):
            with self.attempt(name):
                tables = [table for table in self.tables if table.source is source]
                for table in tables:
                    self._read_rows(table, nearby)
                if not any(table.size for table in tables):
                    raise ReadError("it holds no transactions")
        tables = [table for table in self.tables if table.size]
        if not tables:
            causes = [f"{name}: {why}" for name, why in self.failures.items()]
            more = f"; and {len(causes) - 3} more files" if len(causes) > 3 else ""
            raise ReadError("; ".join(causes[:3]) + more, self.failures)
        for source in self.sources.values():
            self._describe(source, [table for table in tables if table.source is source])
        book = build_book(self.store, tables, list(self.sources.values()), self.options)
        book.failures = self.failures
        return book

    def _read_rows(self, table: Table, nearby: set[Order]) -> None:
        store = self.store
        read_values(store, table, self.options.date_order, nearby)
        layout = find_layout(store, table)
        for line, reason in layout.aside.items():
            table.set_aside(line, reason)
        if layout.aside:
            aside = store.save_rows({"line": "BIGINT"}, zip(layout.aside))
            store.run(f"DELETE FROM {table.relation} WHERE line IN (FROM {aside})")
            table.size -= len(layout.aside)
        compare_with_printed(store, table, layout)
        use_headings(store, table, layout)
        recognise_journal(store, table, set(self.options.roles))
        report_unreadable(store, table)

    def _describe(self, source: Source, tables: list[Table]) -> None:
        add_up(self.store, source, tables)
        source.set_aside.sort(key=lambda aside: (aside.sheet or "", aside.line))
        for table in sorted(tables, key=lambda table: table.size):
            source.columns |= {r: table.roles[r].header for r in ROLES if r in table.roles}
            for role, columns in (("unit", table.units), ("link", table.links)):
                if columns:
                    source.columns[role] = ", ".join(column.header for column in columns)
