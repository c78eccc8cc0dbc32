"""The rows under audit, in the DuckDB view `lines`, and the reference tables beside them.

`lines` always has these columns, NULL where the files lack them:

- `row_id`: from 0, in order of date and then content, so never of position in a file.
- `file`, `sheet`, `line`: where the user sees the row.
- One column per role, but for `side`, `balance`, `status` and `contra`, which only help the reader.
  `date` is a DATE and `posted_at` a TIMESTAMP. `amount`, `debit`, `credit` and `unit_price` are
  DECIMAL, `quantity` is DOUBLE and `label` BOOLEAN. The rest are trimmed text, NULL when blank.
  In a journal `amount` is debit minus credit, and `entry` is unique across files. `unit` is the
  narrowest of `Book.units`, with its name if it is a code. `link` has no column: see `Book.links`.
- `moment`: `date` with its time of day, where the file gives one.
- `party`: the one name for all spellings of a vendor (its number, when it has no name), NULL
  for placeholders.
- `invoice_key`: the invoice number when it identifies an invoice, NULL for placeholders.
- `spend`: `amount`, signed so that a payment is positive and a refund negative.

Every original column follows, under the name in `Book.columns`.

In a plain-text ledger a posting's `amount` is its weight: at cost, else at its price. The table
`entry_tolerances (entry, currency, tolerance)` holds how far from zero each of its entries may be,
and is empty for other formats.

`lines` holds earlier periods too, so that they inform every profile. `Book.audited` is the part
that may raise findings, and the only part that the sandbox calls `lines`.

Each of `Book.references` is a table with the columns that `docs/tables.md` lists for it. Its row
ids continue after those of `lines`, so one id names one row in any table.
"""

import json
from collections import namedtuple
from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from threading import RLock
from typing import Any, Literal, Self, TypeVar
from uuid import uuid4

from duckdb import DuckDBPyConnection

from .documents.document import Document
from .fingerprints import BUCKET, fingerprints_sql
from .references.completeness import Completeness
from .references.stored import PLACE, Reference, every_row_sql
from .references.trial_balance.balances import Balances
from .source import FailedAssertion, Source
from .store import Store, interruptible, quote_name

Kind = Literal["payments", "journal", "transactions", "messages", "table"]
Row = Any  # a named tuple whose fields are the query's columns
Parameters = Mapping[str, object] | None
T = TypeVar("T")


@dataclass(frozen=True)
class Entities:
    """Those of a group. The view `entity_rows` gives each `row_id` its `entity`."""

    header: str  # of the column that names them
    names: tuple[str, ...]  # of those with rows in the period, the largest first
    tables: tuple[str, ...]  # all that the reader stored
    # The reference tables that name entities: SQL for that cell, and each value's entity key.
    split: Mapping[str, tuple[str, dict[str, str]]]


@dataclass
class Book:
    """Safe to query from several threads. Close it, or use it in a `with` block."""

    connection: DuckDBPyConnection
    kind: Kind
    size: int
    roles: frozenset[str]  # those that hold values, with `party`, `invoice_key` and `moment`
    sources: list[Source]
    columns: dict[str, str | None]  # original column -> the role it plays
    units: list[str] = field(default_factory=list[str])  # original columns, narrowest first
    links: list[str] = field(default_factory=list[str])  # original columns
    failures: dict[str, str] = field(default_factory=dict[str, str])  # unread file -> why
    notes: list[str] = field(default_factory=list[str])  # about the book, such as missing months
    amount_floor: float | None = None  # an extract that holds nothing smaller
    failed_assertions: list[FailedAssertion] = field(default_factory=list[FailedAssertion])
    references: dict[str, Reference] = field(default_factory=dict[str, Reference])
    balances: list[Balances] = field(default_factory=list[Balances], repr=False)
    completeness: Completeness | None = None  # with a trial balance
    history_size: int = 0  # the rows of `lines` that `main.history_rows` lists
    masked: Callable[[str], str] = field(default=str, repr=False)  # hides staff bank details
    documents: list[Document] = field(default_factory=list[Document], repr=False)
    entities: Entities | None = None  # in a group's book
    schema: str = "main"
    store: Store | None = field(default=None, repr=False)  # owns the folder that DuckDB spills to
    cut_from: "Book | None" = field(default=None, repr=False)
    _opening: RLock = field(default_factory=RLock, init=False, repr=False)
    _memo: dict[object, Any] = field(default_factory=dict[object, Any], init=False, repr=False)
    _locks: dict[object, RLock] = field(default_factory=dict[object, RLock], init=False, repr=False)

    @property
    def whole(self) -> "Book":
        """The book that this slice was cut from, or this book."""
        return self.cut_from or self

    @property
    def tables(self) -> list[str]:
        """The names of the tables that hold rows."""
        return ["lines", *(["history"] if self.history_size else []), *self.references]

    @property
    def audited(self) -> "Book":
        """This book without its history."""
        if not self.history_size:
            return self
        return self.once("audited", lambda: self.where("row_id NOT IN (FROM main.history_rows)"))

    def table_of(self, row_id: int) -> str:
        for name, reference in self.references.items():
            if row_id in reference.ids:
                return name
        return "history" if row_id in self._history_ids else "lines"

    def is_reference(self, row_id: int) -> bool:
        return row_id >= self.whole.size

    @property
    def _history_ids(self) -> Collection[int]:
        def fetch() -> Collection[int]:
            ids = self.arrays("FROM main.history_rows")["row_id"]
            run = range(ids.min(), ids.max() + 1)
            return run if len(run) == len(ids) else frozenset(ids.tolist())

        return self.whole.once("history ids", fetch) if self.whole.history_size else ()

    def has(self, *roles: str) -> bool:
        return self.roles.issuperset(roles)

    @contextmanager
    def cursor(self) -> Generator[DuckDBPyConnection]:
        with self.whole._opening:
            cursor = self.connection.cursor()
        with interruptible(), cursor:
            cursor.execute(f"USE {self.schema}").fetchall()
            yield cursor

    def query(self, sql: str, parameters: Parameters = None) -> list[Row]:
        with self.cursor() as cursor:
            cursor.execute(sql, parameters)
            names = [column[0] for column in cursor.description]
            row: Any = namedtuple("Row", names, rename=True)  # pyright: ignore[reportUntypedNamedTuple]
            return [row(*values) for values in cursor.fetchall()]

    def value(self, sql: str, parameters: Parameters = None) -> Any:
        """The first cell of the result, or None when it has no rows."""
        rows = self.query(sql, parameters)
        return rows[0][0] if rows else None

    def arrays(self, sql: str, parameters: Parameters = None) -> dict[str, Any]:
        """The result as a numpy array per column."""
        with self.cursor() as cursor:
            return cursor.execute(sql, parameters).fetchnumpy()

    def once(self, key: object, compute: Callable[[], T]) -> T:
        """Compute something that several tools share only once for this book."""
        with self._locks.setdefault(key, RLock()):
            if key not in self._memo:
                self._memo[key] = compute()
            return self._memo[key]

    def derive(self, table: str, sql: str) -> str:
        """Store a shared query's result as a table, once, and return the table's name."""
        self.once(table, lambda: self.query(f"CREATE TABLE {table} AS {sql}"))
        return table

    def where(self, condition: str, parameters: Parameters = None) -> "Book":
        """The rows that meet a trusted SQL condition, as a book with the same row ids."""
        schema = f"slice_{uuid4().hex}"
        self.query(f"CREATE SCHEMA {schema}")
        size = self.value(
            f"CREATE TABLE {schema}.lines AS FROM lines WHERE {condition} ORDER BY row_id",
            parameters,
        )
        history = self.history_size and self.value(
            f"SELECT count(*) FROM {schema}.lines SEMI JOIN main.history_rows USING (row_id)"
        )
        return replace(self, schema=schema, size=size, history_size=history, cut_from=self.whole)

    def rows(self, row_ids: Sequence[int], columns: str = "lines.*") -> list[Row]:
        """The given rows of any table, in the given order and in the columns of `lines`."""
        relation = "lines"
        if self.references and self.is_reference(max(row_ids, default=-1)):
            names = [row[0] for row in self.query("DESCRIBE lines")]
            relation = f"{every_row_sql(self.references, names)} AS lines"
        return self.rows_of(relation, row_ids, columns)

    def reference_rows(self, table: str, row_ids: Sequence[int]) -> tuple[list[str], list[Row]]:
        """The headers and cells of those rows that are in a reference table, as in its files.

        The first four are `row_id`, `file`, `sheet` and `line`.
        """
        names = [*PLACE, *self.references[table].columns]
        rows = self.rows_of(f"main.{table}", row_ids, ", ".join(map(quote_name, names)))
        return [name.removesuffix("_original") for name in names], rows

    def rows_of(self, relation: str, row_ids: Sequence[int], columns: str) -> list[Row]:
        return self.query(
            f"""SELECT {columns}
            FROM (SELECT unnest(ids) AS row_id, generate_subscripts(ids, 1) AS wanted_position
                  FROM (SELECT from_json($ids, '["BIGINT"]') AS ids)) AS wanted
            JOIN {relation} USING (row_id) ORDER BY wanted_position""",
            {"ids": _as_json(row_ids)},
        )

    def fingerprints(self, row_ids: Sequence[int]) -> list[str]:
        """A lasting name for each row, from its content and never its file, line or label."""
        wanted = """(SELECT unnest(from_json($ids, '["BIGINT"]')))"""
        buckets = f"SELECT {BUCKET} FROM main.lines WHERE row_id IN {wanted}"
        tables = {self.table_of(row_id) for row_id in row_ids if self.is_reference(row_id)}
        rows = self.query(
            f"FROM {self._fingerprints_sql(buckets, tables)} WHERE row_id IN {wanted}",
            {"ids": _as_json(row_ids)},
        )
        found: dict[int, str] = dict(rows)
        return [found[row_id] for row_id in row_ids]

    def rows_with(self, fingerprints: Iterable[str]) -> dict[str, int]:
        """The row id of each of these fingerprints that the book holds."""
        names = list(fingerprints)
        if not names:
            return {}
        wanted = """(SELECT unnest(from_json($names, '["VARCHAR"]')) AS name)"""
        buckets = f"SELECT try_cast('0x' || name[:6] AS BIGINT) FROM {wanted}"
        tables = {name.partition("-")[0] for name in names}
        rows = self.query(
            f"FROM {self._fingerprints_sql(buckets, tables)} WHERE fingerprint IN {wanted}",
            {"names": json.dumps(names)},
        )
        return {row.fingerprint: row.row_id for row in rows}

    def _fingerprints_sql(self, buckets: str, tables: set[str]) -> str:
        selects = [f"FROM ({fingerprints_sql(self.columns, buckets)})"]
        selects += [f"FROM main.{name}_fingerprints" for name in self.references if name in tables]
        return f"({' UNION ALL '.join(selects)})"

    def merged_parties(self) -> dict[str, list[str]]:
        """Each party that stands for several spellings, with them; the most spellings first."""
        return dict(
            self.query(
                """SELECT party, list(vendor ORDER BY vendor) AS names
                FROM (SELECT DISTINCT party, vendor FROM lines WHERE party IS NOT NULL)
                GROUP BY party HAVING count(vendor) > 1 ORDER BY count(*) DESC, party"""
            )
        )

    def close(self) -> None:
        if self.schema == "main":
            (self.store or self.connection).close()
        else:
            self.whole.query(f"DROP SCHEMA {self.schema} CASCADE")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _as_json(row_ids: Sequence[int]) -> str:
    """Lists bind very slowly."""
    return json.dumps([int(row_id) for row_id in row_ids])
