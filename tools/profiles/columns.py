"""What each column of a book holds, for the tools that work on any table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ...findings.wording import quoted
from ...ledger import Book, quote_name

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

SAMPLE = 30_000
FETCHED_CELLS, FETCHED_COLUMNS = 1_000_000, 40  # in one query
NUMBER_ROLES = ("amount", "quantity", "unit_price")
CATEGORY_ROLES = (
    *("party", "account", "category", "user", "approver", "source", "currency"),
    *("bank_account", "address"),
)
CODE_WORDS = {"id", "no", "nr", "num", "number", "code", "key", "ref", "zip", "postcode", "phone"}
OUTCOME = re.compile(r"(is )?(label|target|outlier|anomaly|anomalous|fraud)")
DATE_PATTERN = r"\d{1,4}[-/. ](\d{1,2}|[A-Za-z]{3})[-/. ]\d{2,4}(\D.*)?|(19|20)\d\d[01]\d[0-3]\d"


@dataclass(frozen=True)
class ColumnProfile:
    name: str  # as the user knows it
    sql: str
    role: str | None
    kind: Literal["number", "category", "identifier", "date"]
    numeric: bool  # codes can be written in digits too
    whole: bool
    distinct: int  # in a sample
    filled: float  # the share of rows with a value

    @property
    def number_sql(self) -> str:
        return _number(self.sql)


def columns_of(book: Book) -> list[ColumnProfile]:
    """The columns that describe a row. Outcomes, dates with a role and free text are left out."""
    return book.once("columns", lambda: _profile(book))


def words_in(name: str) -> list[str]:
    """`TransactionDT` and `transaction_dt` both give `transaction`, `dt`."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


def numbers(book: Book, sql: str) -> Floats:
    """An expression's value in every row, in row order, with NaN for blanks."""
    return next(many_numbers(book, [sql]))


def many_numbers(book: Book, expressions: Sequence[str]) -> Iterator[Floats]:
    """`numbers` of each in turn, in few queries: on a wide table each is slow to plan."""
    width = min(max(1, FETCHED_CELLS // max(book.size, 1)), FETCHED_COLUMNS)
    for start in range(0, len(expressions), width):
        cells = ", ".join(
            f"coalesce({_number(sql)}, 'NaN') AS value_{place}"
            for place, sql in enumerate(expressions[start : start + width])
        )
        yield from book.arrays(f"SELECT {cells} FROM lines ORDER BY row_id").values()


def codes(book: Book, sql: str) -> Integers:
    """A number for each distinct value of an expression, in row order, with -1 for blanks."""
    query = f"""SELECT CASE WHEN cell IS NULL THEN -1 ELSE (hash(cell) >> 1)::BIGINT END AS v
                FROM (SELECT row_id, {sql} AS cell FROM lines) ORDER BY row_id"""
    return renumber(book.arrays(query)["v"])


def renumber(values: Integers) -> Integers:
    """Number the values from 0 in order of size, leaving -1 as it is."""
    import pandas as pd

    found, different = pd.factorize(values, size_hint=1024)
    ranks = np.argsort(np.argsort(different)) - (different == -1).any()
    return ranks.astype(np.int32)[found]


def row_ids(book: Book) -> Integers:
    return book.once(
        "row ids", lambda: book.arrays("SELECT row_id FROM lines ORDER BY row_id")["row_id"]
    )


def spread_sample(size: int, most: int) -> Integers:
    """Up to `most` positions, ascending, and the same in every run."""
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(0).choice(size, most, replace=False))


def shown(value: object) -> str:
    """A cell as a short piece of one line, quoted if it could pass for our own words."""
    if value is None:
        return "blank"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:,.5g}"
    text = re.sub(r"^(-?\d+)\.0$", r"\1", str(value))
    return text if re.fullmatch(r"[\w.@/-]{1,48}", text) else quoted(text, 48)


def _number(sql: str) -> str:
    return f"CASE WHEN abs(try_cast({sql} AS DOUBLE)) < 1e30 THEN try_cast({sql} AS DOUBLE) END"


def _profile(book: Book) -> list[ColumnProfile]:
    headers = {role: name for name, role in reversed(book.columns.items())}
    headers["party"] = headers.get("vendor") or headers.get("vendor_id") or "vendor"
    found: list[tuple[str, str, str | None]] = [
        (headers.get(role, role), quote_name(role), role)
        for role in (*NUMBER_ROLES, *CATEGORY_ROLES)
        if book.has(role)
    ]
    found += [
        (name, f"nullif(trim({quote_name(name)}::VARCHAR), '')", role)
        for name, role in sorted(book.columns.items())
        if role in (None, "unit", "link") and not OUTCOME.fullmatch(" ".join(words_in(name)))
    ]
    if not found:
        return []
    cells = ", ".join(f"{sql}::VARCHAR" for _, sql, _ in found)
    step = -(-book.size * max(len(found), 30) // (SAMPLE * 30))
    sample = f"FROM lines WHERE hash(row_id) % {step} = 0"
    facts = book.query(
        f"""SELECT place, count(*) AS size, count(cell) AS filled,
                   count(DISTINCT cell) AS different,
                   count(number) AS numbers, bool_and(number = round(number)) AS whole,
                   min(number) AS least, max(number) AS most,
                   min(length(cell)) = max(length(cell)) AS one_width,
                   count(*) FILTER (regexp_full_match(cell, '{DATE_PATTERN}')) AS dates
            FROM (SELECT *, {_number("cell")} AS number FROM (
                SELECT unnest([{cells}]) AS cell, unnest(range({len(found)})) AS place {sample}))
            GROUP BY place ORDER BY place"""
    )
    return [
        ColumnProfile(
            name=name.removesuffix("_original"),
            sql=sql,
            role=role,
            kind=_kind(book, name, role, fact),
            numeric=fact.numbers >= 0.9 * fact.filled,
            whole=bool(fact.whole),
            distinct=fact.different,
            filled=fact.filled / fact.size,
        )
        for (name, sql, role), fact in zip(found, facts, strict=True)
        if fact.filled
    ]


def _kind(
    book: Book, name: str, role: str | None, fact: Any
) -> Literal["number", "category", "identifier", "date"]:
    if role:
        return "number" if role in NUMBER_ROLES else "category"
    if fact.dates > fact.filled / 2:
        return "date"
    if words_in(name)[-2:] in (["line"], ["line", "number"], ["line", "no"]) and fact.whole:
        return "identifier"  # a place within a document
    unique = fact.different >= 0.98 * fact.filled
    if fact.numbers >= 0.9 * fact.filled:
        if not fact.whole:
            return "number"
        if unique and fact.most - fact.least < 1.2 * book.size:
            return "identifier"  # a row counter
        long_code = fact.least >= (100 if book.kind in ("payments", "journal") else 1e9)
        if not (CODE_WORDS.intersection(words_in(name)[-1:]) or (fact.one_width and long_code)):
            return "number"
    return "identifier" if unique else "category"


def column_quantile(values: Floats, share: float) -> Floats:
    """Of each column's filled values, and 0 where it has none."""
    ordered = np.sort(values, axis=0)
    places = (share * np.maximum((~np.isnan(ordered)).sum(axis=0) - 1, 0)).round().astype(int)
    return np.nan_to_num(ordered[places, np.arange(values.shape[1])])
