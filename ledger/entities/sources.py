"""What each of a group's files gave to one entity."""

from collections import defaultdict
from decimal import Decimal

from ..book import Book, Row
from ..source import Source
from ..wording import money

OF_THE_FILE = {"file", "sha256", "table", "columns", "basis", "signs_reversed"}


def entity_sources(book: Book) -> list[Source]:
    """From the group's records. Files that hold none of the entity's rows are left out."""
    sides = "sum(debit), sum(credit)" if book.kind == "journal" else "sum(amount), NULL"
    by_file: defaultdict[str, list[Row]] = defaultdict(list)
    for row in book.query(
        f"""FROM (SELECT file, coalesce(currency, ''), count(*), min(date), max(date), {sides}
                  FROM lines GROUP BY 1, 2) AS sums(file, code, size, first, last, total, credits)
            ORDER BY file, code"""
    ):
        by_file[row.file].append(row)
    sources: list[Source] = []
    for whole in book.sources:
        source = Source(**whole.model_dump(include=OF_THE_FILE), rejected=whole.rejected)
        if whole.table in ("lines", "history"):
            _add_up(source, by_file[whole.file])
        elif whole.table in book.references:
            sql = f"SELECT count(*) FROM {whole.table} WHERE file = $file"
            source.rows = book.value(sql, {"file": whole.file})
        if source.rows < whole.rows:
            source.notes = [f"Of its {whole.rows:,} rows; the group's report has the whole file."]
        if whole.warnings:  # they may quote another entity's cells
            source.warnings = ["The group's report has warnings about this file."]
        sources += [source] if source.rows else []
    return sources


def _add_up(source: Source, sums: list[Row]) -> None:
    source.rows = sum(row.size for row in sums)
    source.first_date = min((row.first for row in sums if row.first), default=None)
    source.last_date = max((row.last for row in sums if row.last), default=None)
    totals: dict[str, Decimal] = {r.code: money(r.total) for r in sums if r.total is not None}
    source.totals = {code: total for code, total in totals.items() if code or len(totals) > 1}
    if len(totals) == 1:
        [source.total] = totals.values()
        source.credits = next((money(r.credits) for r in sums if r.credits is not None), None)
