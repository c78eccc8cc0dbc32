"""A reference table as it is kept in the book, beside `lines`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..store import Store, quote_name, quote_text

PLACE = ("row_id", "file", "sheet", "line")


@dataclass(frozen=True)
class Reference:
    name: str
    ids: range
    fields: frozenset[str]  # its standard columns that hold values
    columns: tuple[str, ...]  # the files' own, for a reader


def store_reference(
    store: Store, name: str, rows: str, own: Sequence[str], naming: Sequence[str], first_id: int
) -> Reference:
    """Keep a relation that has `file`, `sheet` and `line`, standard columns and its `own`.

    The `naming` columns order the rows and give them their fingerprints.
    """
    types = store.types(rows)
    standard = [column for column in types if column not in (*PLACE, *own)]
    named = ", ".join(f"coalesce(lower({quote_name(c)}::VARCHAR), '')" for c in naming)
    content = ", ".join(map(quote_name, [*naming, *standard, *own]))
    store.run(
        f"""CREATE TABLE main.{name} AS SELECT {first_id} + row_number() OVER () - 1 AS row_id, *
        FROM (FROM {rows} ORDER BY {", ".join(map(quote_name, naming))}, hash({content}), line)"""
    )
    store.run(
        f"""CREATE VIEW main.{name}_fingerprints AS
        SELECT row_id, printf('%s-%s-%d', {quote_text(name)}, digest[:24],
            row_number() OVER (PARTITION BY digest ORDER BY row_id)) AS fingerprint
        FROM (SELECT row_id, md5(concat_ws(chr(31), {named})) AS digest FROM main.{name})"""
    )
    store.run(  # for checks, whose own names a file's headers could otherwise clash with
        f"""CREATE VIEW main.{name}_fields AS
        SELECT {", ".join(map(quote_name, [*PLACE, *standard]))} FROM main.{name}"""
    )
    counts = "".join(f", count({quote_name(column)})" for column in standard)
    size, *filled = store.row(f"SELECT count(*) {counts} FROM main.{name}")
    fields = frozenset(column for column, count in zip(standard, filled, strict=True) if count)
    return Reference(name, range(first_id, first_id + size), fields, tuple(own))


def every_row_sql(references: Mapping[str, Reference], line_columns: Sequence[str]) -> str:
    """All the tables' rows in the columns of `lines`, NULL where a table has no such column."""
    selects = ["FROM lines"]
    for name, reference in references.items():
        shared = [c for c in line_columns if c in PLACE or c in reference.fields]
        selects.append(f"SELECT {', '.join(map(quote_name, shared))} FROM main.{name}")
    return f"({' UNION ALL BY NAME '.join(selects)})"
