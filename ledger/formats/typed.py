"""Formats that name their own columns, as grids: Parquet, JSON and tables in memory."""

from pathlib import Path
from typing import Any

from ..source import ReadError
from ..store import Store, quote_name, quote_path, quote_text
from ..table import NUMBER_TYPES, Grid
from .limits import MAX_COLUMNS, TOO_WIDE
from .text import Text


def typed_grid(store: Store, relation: str) -> Grid:
    """A relation that names and types its own columns."""
    types = store.types(relation)
    if len(types) > MAX_COLUMNS:
        raise ReadError(TOO_WIDE)
    cells = ", ".join(
        f"{_plain_value(quote_name(name), kind)} AS c{place}"
        for place, (name, kind) in enumerate(types.items())
    )
    table = store.save(f"SELECT row_number() OVER () AS line, {cells} FROM {relation}")
    return Grid(table, list(store.types(table).values())[1:], headers=list(types), stored=table)


def _plain_value(column: str, kind: str) -> str:
    if kind in ("FLOAT", "DOUBLE"):
        return f"CASE WHEN isfinite({column}) THEN {column} END"
    if NUMBER_TYPES.fullmatch(kind) or kind in ("DATE", "BOOLEAN"):
        return column
    if kind.startswith("TIMESTAMP") and not kind.endswith("]"):
        return f"timezone('UTC', {column})" if "ZONE" in kind else f"{column}::TIMESTAMP"
    return f"nullif(trim({column}::VARCHAR), '')"


def parquet_grid(store: Store, path: Path) -> Grid:
    relation = f"read_parquet({quote_path(path)}, hive_partitioning = false)"
    if "TIMESTAMP WITH TIME ZONE" not in store.types(relation).values():
        return typed_grid(store, relation)
    # DuckDB keeps only the instant. The zone that gives it a local day is in Arrow's schema.
    from pyarrow import ArrowException, compute, parquet

    try:
        with path.open("rb") as file:
            table: Any = parquet.read_table(file)
        for place, column in enumerate(table.schema):
            if getattr(column.type, "tz", None):
                local = compute.call_function("local_timestamp", [table[place]])
                table = table.set_column(place, column.name, local)
    except ArrowException as error:
        raise ReadError(f"its times cannot be read ({error})") from None
    return registered_grid(store, table)


def registered_grid(store: Store, table: object) -> Grid:
    """A pandas or Arrow table that is in memory."""
    store.connection.register("in_memory", table)
    try:
        return typed_grid(store, "in_memory")
    finally:
        store.connection.unregister("in_memory")


def json_grid(store: Store, text: Text) -> Grid:
    """JSON Lines, or one array of objects. Values stay text, so that money stays exact."""
    objects = store.save(
        f"""SELECT json FROM read_json_objects({quote_path(text.path)}, format = 'auto',
            hive_partitioning = false)"""
    )
    keys = store.rows(
        f"""SELECT key FROM (SELECT unnest(keys) AS key, generate_subscripts(keys, 1) AS place
            FROM (SELECT DISTINCT json_keys(json) AS keys FROM {objects}))
        GROUP BY key ORDER BY min(place), key LIMIT {MAX_COLUMNS + 1}"""
    )
    if len(keys) > MAX_COLUMNS:
        raise ReadError(TOO_WIDE)
    headers: list[str] = [key for (key,) in keys]
    pointers = [quote_text("/" + key.replace("~", "~0").replace("/", "~1")) for key in headers]
    with text.path.open(encoding="utf-8") as file:
        starts = [number for number, line in enumerate(file, 1) if line.lstrip().startswith("{")]
    (size,) = store.row(f"SELECT count(*) FROM {objects}")
    lines = store.save_lines(starts if len(starts) == size else range(1, size + 1))
    cells = ", ".join(f"nullif(trim(cells[{n + 1}]), '') AS c{n}" for n in range(len(headers)))
    table = store.save(
        f"""SELECT line, {cells} FROM (SELECT line, json ->> [{", ".join(pointers)}] AS cells
            FROM {objects} POSITIONAL JOIN {lines})"""
    )
    store.drop(objects)
    return Grid(table, ["VARCHAR"] * len(headers), headers=headers, stored=table)
