"""Which rows of `lines` belong to earlier periods."""

from pathlib import Path

from ..book import Book
from ..source import ReadError, ReadOptions
from ..store import Store, quote_text
from .recognising.vocabulary import names_in
from .told import told_about


def mark_history(store: Store, book: Book, options: ReadOptions) -> None:
    conditions = _history_files(store, options)
    if options.period and book.size:
        if not book.has("date"):
            raise ReadError("--period needs a column of dates; give --map date=COLUMN")
        first, last = options.period
        conditions += [f"date {s} '{day}'" for s, day in (("<", first), (">", last)) if day]
    if not conditions:
        return
    store.run(
        f"CREATE TABLE history_rows AS SELECT row_id FROM lines WHERE {' OR '.join(conditions)}"
    )
    (book.history_size,) = store.row("SELECT count(*) FROM history_rows")
    if book.history_size == book.size:
        first, last = store.row("SELECT min(date), max(date) FROM lines")
        raise ReadError(f"every row is history, so none is left; they run from {first} to {last}")
    counts = store.rows(
        "SELECT file, count(*), count_if(row_id IN (FROM history_rows)) FROM lines GROUP BY file"
    )
    for file, size, past in counts:
        for source in book.sources:
            if source.file != file or source.table != "lines":
                continue
            if past == size:
                source.table = "history"
            elif past:
                source.notes.append(f"{past:,} of its {size:,} rows are history.")


def _history_files(store: Store, options: ReadOptions) -> list[str]:
    """Those that the user names, and those that are called history and end before the rest."""
    if store.row("SELECT count(*) FROM (SELECT DISTINCT file, sheet FROM lines)")[0] < 2:
        return ["true"] if "history" in options.tables else []
    places = store.rows(
        """SELECT file, sheet, quantile_disc(date, 0.05), quantile_disc(date, 0.95)
        FROM lines GROUP BY ALL"""
    )
    told = {(file, sheet): told_about(options, file, sheet) for file, sheet, *_ in places}
    called = {place for place, kind in told.items() if not kind and _is_called_history(*place)}
    starts = [
        first
        for file, sheet, first, _ in places
        if first and (file, sheet) not in called and told[file, sheet] != "history"
    ]
    return [
        f"(file = {quote_text(file)} AND sheet IS NOT DISTINCT FROM {quote_text(sheet)})"
        for file, sheet, _, last in places
        if told[file, sheet] == "history"
        or ((file, sheet) in called and starts and last and last < min(starts))
    ]


def _is_called_history(file: str, sheet: str | None) -> bool:
    return "history" in names_in(" ".join([*Path(file).parts[-2:], sheet or ""]))
