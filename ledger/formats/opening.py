"""Open each file by its format: as grids or, where the format says what is what, as tables."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..batch import FILE_ERRORS, Batch
from ..source import ReadError, ReadOptions, Source
from ..store import Store
from ..table import Grid
from .bank.balances import gaps_between
from .bank.camt import camt_statements
from .bank.ofx import ofx_statements
from .bank.statement import Statement
from .bank.swift import swift_statements
from .bank.table import statement_table
from .delimited import text_grid
from .files import Format, find_files, format_of, not_a_table, sha256
from .frames import frame_grid
from .plain_text.beancount_books import open_beancount, parse_beancount
from .plain_text.hledger_books import open_journal
from .plain_text.hledger_program import journal_files
from .sheets.workbook import open_workbook
from .text import copy_as_text
from .typed import json_grid, parquet_grid

if TYPE_CHECKING:
    from pandas import DataFrame

Banked = dict[str, list[Statement]]  # by file, to compare their balances once all are open
STATEMENTS = {"ofx": ofx_statements, "mt940": swift_statements, "camt": camt_statements}


class Opener(NamedTuple):
    name: str
    files: list[Path]  # a file, and those that it includes
    open: Callable[[], Batch]


def open_files(store: Store, paths: Sequence[Path], options: ReadOptions) -> Batch:
    paths = [Path(path) for path in paths]
    files = find_files(paths, options.not_books)
    if not files:
        raise ReadError(f"{', '.join(map(str, paths)) or 'no file was named'}: no files to read")
    papers = {path: what for path in files if path not in paths and (what := not_a_table(path))}
    if len(papers) == len(files):  # then each is refused, with what to export instead
        papers = {}
    banked: Banked = {}
    openers = [_opener(store, path, options, banked) for path in files if path not in papers]
    opened = [_attempt(opener.name, opener.open) for opener in _not_included(openers)]
    listed = (Source(file=str(path), sha256="", excluded=what) for path, what in papers.items())
    batch = _joined([*opened, Batch(sources=tuple(listed))])
    for file, gap in gaps_between(banked):
        batch = batch.swapping({t: t.warned(gap) for t in batch.tables if t.source.file == file})
    return batch


def open_frame(store: Store, frames: "DataFrame | Sequence[DataFrame]") -> Batch:
    def opened(name: str, frame: "DataFrame") -> Batch:
        if frame.empty:
            raise ReadError("it is empty")
        return _of_grid(Source(file=name, sha256=""), frame_grid(store, frame))

    named = (
        {f"dataframe {number}": frame for number, frame in enumerate(frames, 1)}
        if isinstance(frames, Sequence)
        else {"dataframe": frames}
    )
    if not named:
        raise ReadError("the list of DataFrames is empty")
    return _joined([_attempt(name, partial(opened, name, frame)) for name, frame in named.items()])


def _opener(store: Store, path: Path, options: ReadOptions, banked: Banked) -> Opener:
    name = str(path)
    try:
        kind = format_of(path, options.encoding)
        if kind == "beancount":
            parsed = parse_beancount(store, path, options.encoding)
            return Opener(name, parsed.files, partial(open_beancount, store, parsed, name))
        if kind == "hledger":
            files = journal_files(path)
            return Opener(name, files, partial(open_journal, store, files, name))
        return Opener(name, [path.resolve()], partial(_open, store, path, kind, options, banked))
    except FILE_ERRORS as error:
        return Opener(name, [path.resolve()], partial(Batch().failing, name, error))


def _not_included(openers: list[Opener]) -> Iterator[Opener]:
    """A file that a ledger includes is read as part of that ledger."""
    included: set[Path] = set()
    for opener in sorted(openers, key=lambda opener: -len(opener.files)):
        if opener.files[0] not in included:
            included.update(opener.files[1:])
    return (opener for opener in openers if opener.files[0] not in included)


def _open(store: Store, path: Path, kind: Format, options: ReadOptions, banked: Banked) -> Batch:
    source = Source(file=str(path), sha256=sha256(path))
    if kind == "workbook":
        return open_workbook(store, path, source)
    if kind == "parquet":
        return _of_grid(source, parquet_grid(store, path))
    text = copy_as_text(path, options.encoding, store.scratch_file())
    try:
        if kind not in STATEMENTS:
            return _of_grid(source, (json_grid if kind == "json" else text_grid)(store, text))
        statements = STATEMENTS[kind](text.path.read_text(encoding="utf-8").rstrip())
        if not statements:
            raise ReadError("it holds no statement")
        banked[source.file] = statements
        return Batch(sources=(source,), tables=(statement_table(store, source, statements),))
    finally:
        text.path.unlink()


def _of_grid(source: Source, grid: Grid) -> Batch:
    return Batch(sources=(source,), grids=((source, grid),))


def _attempt(name: str, opened: Callable[[], Batch]) -> Batch:
    try:
        return opened()
    except FILE_ERRORS as error:
        return Batch().failing(name, error)


def _joined(parts: list[Batch]) -> Batch:
    """A file that two ledgers include, such as a list of accounts, is listed once."""
    sources = {source.file: source for part in parts for source in part.sources}
    tables = {table.source.file: table for part in parts for table in part.tables}
    return Batch(
        sources=tuple(sources.values()),
        grids=tuple(grid for part in parts for grid in part.grids),
        tables=tuple(tables.values()),
        failures={file: why for part in parts for file, why in part.failures.items()},
        failed_assertions=tuple(failed for part in parts for failed in part.failed_assertions),
        notes=tuple(note for part in parts for note in part.notes),
    )
