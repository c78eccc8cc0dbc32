"""The files' own columns in `lines`: one name and one type each, however the headers differ."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from ..cells.amounts import is_number
from ..columns.roles import ROLES
from ..columns.vocabulary import words
from ..store import Store
from ..table import Column, SourceTable
from ..values.money import number_of
from ..values.typed_columns import TEXT_ROLES

MISSING = ("na", "n/a", "#n/a", "nan", "null", "none", "-", "?", ".")
HELPING_ROLES = {
    "account_name": "account",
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


def _number_types(store: Store, table: SourceTable) -> dict[Column, tuple[Column, str]]:
    """The text columns that hold nothing but numbers. Codes keep their leading zeros."""

    def could_be(value: str) -> object:
        return is_number(value) or value.lower() in MISSING

    columns = [
        column
        for column in table.columns
        if column.type == "VARCHAR" and column.share(could_be) > 0.5
        if role_of(table, column) not in (*TEXT_ROLES, "date", "posted_at", "unit", "label")
    ]
    found: dict[Column, tuple[Column, str]] = {}
    # Most columns need only a cast, which is far cheaper to plan than the whole grammar.
    for bare in (True, False):
        columns = [
            replace(
                c, bare=bare and c.mark == "." and not c.signs and not c.share(lambda v: "," in v)
            )
            for c in columns
            if c not in found
        ]
        if columns:
            tests = ", ".join(_type_sql(table, column) for column in columns)
            kinds = store.row(f"SELECT {tests} FROM {table.relation}")
            found |= {c: (c, kind) for c, kind in zip(columns, kinds, strict=True) if kind}
    return found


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
