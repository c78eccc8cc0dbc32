"""Other dates and amounts that a book's rows may have had when a fingerprint was taken."""

import json
from collections.abc import Collection
from typing import NamedTuple

from ...ledger import Book, quote_name
from ...ledger.fingerprints import bucket_sql, normal
from .traces import MOST_COLUMNS

MOST_IN_A_BUCKET = 20_000  # rows with no date and no amount all share one
SAMPLE = 200
DAY_FORMATS = ("['%d/%m/%y', '%d/%m/%Y', '%Y/%m/%d']", "['%m/%d/%y', '%m/%d/%Y', '%Y%m%d']")


class Candidate(NamedTuple):
    """A row, with its date and amount under one reading."""

    row_id: int
    date: str
    amount: str


Buckets = dict[int, list[Candidate]]


def usual_buckets(book: Book, wanted: Collection[int]) -> Buckets:
    return _buckets(book, wanted, "date", "amount")


def other_buckets(book: Book, wanted: Collection[int]) -> list[Buckets]:
    """The rows in the wanted buckets, for each other choice of the date or the amount."""
    if not wanted:
        return []
    dates, amounts = book.once("other readings", lambda: (_dates(book), _amounts(book)))
    readings = [(day, "amount") for day in dates] + [("date", amount) for amount in amounts]
    readings.append(("NULL::DATE", "NULL::DECIMAL"))
    return [_buckets(book, wanted, *reading) for reading in readings]


def _buckets(book: Book, wanted: Collection[int], date: str, amount: str) -> Buckets:
    if not wanted:
        return {}
    rows = book.query(
        f"""SELECT {bucket_sql("day", "figure")} AS bucket,
            min_by((row_id, day::VARCHAR, figure::VARCHAR), row_id, {MOST_IN_A_BUCKET}) AS members
        FROM (SELECT row_id, {date} AS day, {amount} AS figure FROM main.lines)
        WHERE bucket IN (SELECT unnest(from_json($wanted, '["BIGINT"]'))) GROUP BY ALL""",
        {"wanted": json.dumps(list(wanted))},
    )
    return {
        bucket: [Candidate(row_id, day or "", normal(figure)) for row_id, day, figure in members]
        for bucket, members in rows
    }


def _dates(book: Book) -> list[str]:
    written = [
        rf"""try_strptime(regexp_replace(regexp_extract({quote_name(name)}::VARCHAR,
            '^[\d./-]+'), '[.-]', '/', 'g'), {formats})::DATE"""
        for name in list(book.columns)[:MOST_COLUMNS]
        for formats in DAY_FORMATS
    ]
    # Those that differ from the date on some of the first rows.
    counts = "".join(
        f", count_if({day} IS DISTINCT FROM date AND {day} NOTNULL)" for day in written
    )
    [(_, *differing)] = book.query(f"SELECT count(*) {counts} FROM (FROM lines LIMIT {SAMPLE})")
    swapped = "try(make_date(year(date), day(date), month(date)))"
    return ["NULL::DATE", swapped, *(day for day, n in zip(written, differing, strict=True) if n)]


def _amounts(book: Book) -> list[str]:
    types = {row[0]: row[1] for row in book.query("DESCRIBE lines")}
    numbers = [
        quote_name(name)
        for name in list(book.columns)[:MOST_COLUMNS]
        if types[name].startswith(("DOUBLE", "DECIMAL", "BIGINT"))
    ]
    scaled = [f"amount::DOUBLE * {scale}" for scale in (1000, 0.001, 100, 0.01)]  # another mark
    return ["NULL::DECIMAL", *(f"try_cast({n} AS DECIMAL(18, 6))" for n in numbers + scaled)]
