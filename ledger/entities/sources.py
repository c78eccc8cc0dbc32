"""What each of a group's files gave to one entity."""

from collections import defaultdict
from decimal import Decimal

from ..book import Book, Row
from ..source import Source
from ..wording import money

OF_THE_FILE = {"file", "sha256", "table", "columns", "basis", "warnings", "signs_reversed"}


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
    return [
        _share(source, by_file[source.file]) if source.table in ("lines", "history") else source
        for source in book.sources
        if source.table not in ("lines", "history") or source.file in by_file
    ]


def _share(whole: Source, sums: list[Row]) -> Source:
    source = Source(**whole.model_dump(include=OF_THE_FILE), rejected=whole.rejected)
    source.rows = sum(row.size for row in sums)
    source.first_date = min((row.first for row in sums if row.first), default=None)
    source.last_date = max((row.last for row in sums if row.last), default=None)
    totals: dict[str, Decimal] = {r.code: money(r.total) for r in sums if r.total is not None}
    source.totals = {code: total for code, total in totals.items() if code or len(totals) > 1}
    if len(totals) == 1:
        [source.total] = totals.values()
        source.credits = next((money(r.credits) for r in sums if r.credits is not None), None)
    source.notes = [f"Of its {whole.rows:,} rows; the group's report reconciles the whole file."]
    return source
