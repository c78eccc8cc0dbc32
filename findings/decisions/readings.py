"""Other ways in which a book may have been read when a fingerprint was taken."""

import json
from collections.abc import Collection, Iterator
from itertools import combinations, product
from typing import NamedTuple

from ...ledger import Book, quote_name
from ...ledger.fingerprints import NAMING, bucket_sql, digest, normal
from .traces import MOST_COLUMNS, RowCells

MOST_IN_A_BUCKET = 20_000  # rows with no date and no amount all share one
MOST_TRIALS = 400_000
MOST_MOVED_ROLES = 2
SAMPLE = 200
DAY_FORMATS = ("['%d/%m/%y', '%d/%m/%Y', '%Y/%m/%d']", "['%m/%d/%y', '%m/%d/%Y', '%Y%m%d']")


class Candidate(NamedTuple):
    """A row, with its date and amount under one reading."""

    row_id: int
    date: str
    amount: str


Buckets = dict[int, list[Candidate]]
Roles = tuple[str, ...]  # the column for each of `NAMING`, or "" for none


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


class RoleSearch:
    """Prove that a row has a digest, under some choice of its naming columns and its sign.

    What worked for one row is tried first on the next, so a whole book costs little more than one.
    """

    def __init__(self) -> None:
        self._worked: list[Roles] = []
        self._trials_left = MOST_TRIALS

    def knows(self, wanted: str, row: Candidate, cells: RowCells) -> bool:
        return any(wanted in _digests(row, cells, roles) for roles in self._worked)

    def finds(self, wanted: str, row: Candidate, cells: RowCells, moved: int) -> bool:
        """With so many roles played by another column, and any of the rest by none."""
        for roles in _choices(cells, moved):
            if self._trials_left <= 0:
                return False
            self._trials_left -= 1
            if wanted in _digests(row, cells, roles):
                self._worked.append(roles)
                return True
        return False


def _digests(row: Candidate, cells: RowCells, roles: Roles) -> list[str]:
    values = [cells.values.get(column, "") for column in roles]
    size = row.amount.removeprefix("-")
    return [digest([row.date, amount, *values]) for amount in (size, f"-{size}")]


def _choices(cells: RowCells, moved: int) -> Iterator[Roles]:
    columns = list({value: name for name, value in cells.values.items() if value}.values())
    kept = [(role, "") if cells.values.get(role) else (role,) for role in NAMING]
    for places in combinations(range(len(NAMING)), moved):
        yield from product(*(columns if at in places else own for at, own in enumerate(kept)))
