"""Open each file by its format: as grids or, where the format says what is what, as tables."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..batch import FILE_ERRORS, Batch
from ..source import ReadError, ReadOptions, Source
from ..store import Store
from ..table import Grid
from .beancount_books import Parsed, beancount_tables, parse_beancount
from .files import Format, copy_as_text, find_files, format_of, sha256
from .grid import delimited_grid, json_grid, parquet_grid, typed_grid
from .workbook import workbook_grids

if TYPE_CHECKING:
    from pandas import DataFrame


def open_files(store: Store, paths: Sequence[Path], options: ReadOptions) -> Batch:
    files = find_files([Path(path) for path in paths])
    if not files:
        raise ReadError(f"{', '.join(map(str, paths)) or 'no file was named'}: no files to read")
    batch, ledgers = Batch(), dict[str, Parsed]()
    for path in files:
        try:
            kind = format_of(path, options.encoding)
            if kind == "beancount":
                ledgers[str(path)] = parse_beancount(store, path, options.encoding)
            else:
                source = Source(file=str(path), sha256=sha256(path))
                batch = _with_grids(batch, source, _grids(store, path, kind, options))
        except FILE_ERRORS as error:
            batch = batch.failing(str(path), error)
    return _with_ledgers(store, batch, ledgers)


def open_frame(store: Store, frame: "DataFrame") -> Batch:
    named = any(name is not None for name in frame.index.names)
    table = frame.reset_index(drop=not named, allow_duplicates=True).rename(columns=str)
    for column in table.select_dtypes("datetimetz"):  # keep the local day
        table[column] = table[column].dt.tz_localize(None)
    try:
        store.connection.register("frame", table)
        grid = typed_grid(store, "frame")
        store.connection.unregister("frame")
    except FILE_ERRORS as error:
        return Batch().failing("dataframe", error)
    return _with_grids(Batch(), Source(file="dataframe", sha256=""), [grid])


def _grids(store: Store, path: Path, kind: Format, options: ReadOptions) -> list[Grid]:
    if kind == "workbook":
        return workbook_grids(store, path)
    if kind == "parquet":
        return [parquet_grid(store, path)]
    text = copy_as_text(path, options.encoding, store.scratch_file())
    grid = (json_grid if kind == "json" else delimited_grid)(store, text)
    text.path.unlink()
    return [grid]


def _with_grids(batch: Batch, source: Source, grids: list[Grid]) -> Batch:
    return replace(
        batch,
        sources=(*batch.sources, source),
        grids=(*batch.grids, *((source, grid) for grid in grids)),
    )


def _with_ledgers(store: Store, batch: Batch, ledgers: dict[str, Parsed]) -> Batch:
    """Book each Beancount file that no other includes."""
    done: set[Path] = set()
    plugins: list[str] = []
    for name, parsed in sorted(ledgers.items(), key=lambda item: -len(item[1].files)):
        if parsed.files[0] in done:
            continue
        done.update(parsed.files)
        try:
            tables, assertions = beancount_tables(store, parsed, name)
            if not any(table.size for table in tables):
                doubts = tables[0].source.warnings[:1]
                raise ReadError(". ".join(["it holds no transactions", *doubts]))
        except FILE_ERRORS as error:
            batch = batch.failing(name, error)
            continue
        sources = {s.file: s for s in (*batch.sources, *(table.source for table in tables))}
        batch = replace(
            batch,
            sources=tuple(sources.values()),
            tables=(*batch.tables, *tables),
            failed_assertions=(*batch.failed_assertions, *assertions),
        )
        plugins += parsed.plugins
    note = f"Beancount plugins were not run, so their changes are missing: {', '.join(plugins)}."
    return replace(batch, notes=(*batch.notes, note)) if plugins else batch
