"""The files' own columns in `lines`: one name and one type each, however the headers differ."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from ..cells.amounts import Mark, is_number
from ..columns.roles import ROLES
from ..columns.vocabulary import words
from ..store import Store
from ..table import Column, SourceTable
from ..values.money import number_of
from ..values.typed_columns import TEXT_ROLES

MISSING = ("na", "n/a", "#n/a", "nan", "null", "none", "-", "?", ".")
MANY_NUMBERS = 40  # columns
HELPING_ROLES = {
    "account_name": "account",
    "bank_code": "bank_account",
    "side": "amount",
    "unit_name": "unit",
    "sign": "amount",
    "header_text": "description",
    "time": "date",
    "posted_time": "posted_at",
}
PLAIN_ROLES = ("balance", "status", "contra")  # they help the reader, and stay ordinary columns


@dataclass(eq=False)
class Original:
    name: str
    role: str | None
    columns: dict[SourceTable, Column] = field(default_factory=dict[SourceTable, Column])
    type: str = "VARCHAR"

    def sql(self, table: SourceTable) -> str:
        column = self.columns[table]
        if column.type == self.type:
            return column.name
        return column.text if self.type == "VARCHAR" else number_of(column, self.type)


def role_of(table: SourceTable, column: Column) -> str | None:
    for role, holder in table.roles.items():
        if holder == column and role in (*ROLES, *HELPING_ROLES) and role not in PLAIN_ROLES:
            return HELPING_ROLES.get(role, role)
    return "unit" if column in table.units else "link" if column in table.links else None


def gather_originals(
    store: Store, tables: list[SourceTable], reserved: Collection[str]
) -> list[Original]:
    """Columns of different files are one when their headers agree but for case or a slip."""
    by_key: dict[str, Original] = {}
    taken = set(reserved)
    for table in sorted(tables, key=lambda table: [column.header for column in table.columns]):
        keys = [words(column.header).replace(" ", "") for column in table.columns]
        unmatched = sorted(by_key.keys() - set(keys))[:100]
        for column, key in zip(table.columns, keys, strict=True):
            if key not in by_key:
                key = _respelling(key, unmatched)
            while key in by_key and table in by_key[key].columns:
                key += "+"
            if key not in by_key:
                name = column.header
                while name.lower() in taken:
                    name += "_original"
                taken.add(name.lower())
                by_key[key] = Original(name, None)
            by_key[key].columns[table] = column
            by_key[key].role = by_key[key].role or role_of(table, column)
    originals = list(by_key.values())
    found = {table: _number_types(store, table) for table in tables}
    for original in originals:
        read = {t: found[t].get(c, (c, c.type)) for t, c in original.columns.items()}
        original.columns = {table: column for table, (column, _) in read.items()}
        kinds = {kind for column, kind in read.values() if column.filled}
        if len(kinds) == 1:
            original.type = kinds.pop()
        elif kinds and all(re.match("DOUBLE|FLOAT|DECIMAL|.*INT", kind) for kind in kinds):
            original.type = "DOUBLE"
    return originals


def _respelling(key: str, known: list[str]) -> str:
    """`Service divison` is `Service division`, but `Address 2` is not `Address 1`."""
    alike = [other for other in known if re.findall(r"\d", other) == re.findall(r"\d", key)]
    return next(iter(get_close_matches(key, alike, n=1, cutoff=0.93)), key)


def with_many_numbers_parsed(store: Store, table: SourceTable) -> SourceTable:
    """Planning the number grammar for each of hundreds of columns takes minutes.

    So the spare columns of a wide table go through it together, as a list.
    """
    spare = [column for column in _could_be_numbers(table) if not role_of(table, column)]
    spare = [column for column in spare if column not in table.roles.values()]
    if len(spare) <= MANY_NUMBERS or table.size > 100 * len(spare):  # lists cost more for each row
        return table
    marks: set[Mark] = {column.mark for column in spare}
    for mark in marks:
        columns = [column for column in spare if column.mark == mark]
        cells = f"[{', '.join(column.name for column in columns)}]"
        any_cell = Column("", "cell", "VARCHAR", mark=mark)
        kinds = store.rows(
            f"""SELECT place, {_type_sql(table, any_cell)} FROM (
                SELECT unnest(cells) AS cell, generate_subscripts(cells, 1) AS place
                FROM (SELECT {cells} AS cells FROM {table.relation})) GROUP BY place"""
        )
        numbers = {columns[place - 1]: (place, kind) for place, kind in kinds if kind}
        typed = "".join(f", n[{n}]::{kind} AS {c.name}_typed" for c, (n, kind) in numbers.items())
        parsed = f"list_transform({cells}, lambda cell: {number_of(any_cell, 'DOUBLE')})"
        relation = (
            f"(SELECT * EXCLUDE (n) {typed} FROM (SELECT *, {parsed} AS n FROM {table.relation}))"
        )
        typed_columns = {
            c: replace(c, name=f"{c.name}_typed", type=k) for c, (_, k) in numbers.items()
        }
        # With no sample, a column that proved to be text is not tried again.
        changed = {c: typed_columns.get(c, replace(c, sample=[])) for c in columns}
        table = replace(
            table, relation=relation, columns=[changed.get(c, c) for c in table.columns]
        )
    return table


def _could_be_numbers(table: SourceTable) -> list[Column]:
    def could_be(value: str) -> object:
        return is_number(value) or value.lower() in MISSING

    return [
        column
        for column in table.columns
        if column.type == "VARCHAR" and column.share(could_be) > 0.5
        if role_of(table, column) not in (*TEXT_ROLES, "date", "posted_at", "unit", "label")
    ]


def _number_types(store: Store, table: SourceTable) -> dict[Column, tuple[Column, str]]:
    """The text columns that hold nothing but numbers. Codes keep their leading zeros."""
    columns = _could_be_numbers(table)
    found: dict[Column, tuple[Column, str]] = {}
    # Most columns need only a cast, which is far cheaper to plan than the whole grammar.
    for bare in (True, False):
        columns = [replace(c, bare=bare and _is_bare(c)) for c in columns if c not in found]
        if columns:
            tests = ", ".join(_type_sql(table, column) for column in columns)
            kinds = store.row(f"SELECT {tests} FROM {table.relation}")
            found |= {c: (c, kind) for c, kind in zip(columns, kinds, strict=True) if kind}
    return found


def _is_bare(column: Column) -> bool:
    return column.mark == "." and not column.signs and not column.share(lambda cell: "," in cell)


def _type_sql(table: SourceTable, column: Column) -> str:
    cell = column.name
    unread = f"""{cell} IS NOT NULL AND {number_of(column, "DOUBLE")} IS NULL
        AND lower({cell}) NOT IN {MISSING}"""
    if role_of(table, column) in ("amount", "debit", "credit", "unit_price", "quantity"):
        return f"CASE WHEN NOT bool_or({unread}) THEN 'DOUBLE' END"
    code = f"""NOT contains({cell}, '{column.mark}')
        AND (strlen({cell}) > 15 OR strlen({cell}) > 1 AND {cell}[1] IN ('0', '+'))"""
    return f"""CASE WHEN bool_or({unread} OR {code}) THEN NULL
        WHEN bool_and(coalesce(try_cast({cell} AS BIGINT)::VARCHAR = {cell}, {cell} IS NULL))
        THEN 'BIGINT' ELSE 'DOUBLE' END"""
