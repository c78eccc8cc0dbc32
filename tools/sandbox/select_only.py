"""Refuse, from its parse tree, any SQL but a single SELECT that only reads."""

import json
from collections.abc import Iterator
from typing import Any

import duckdb

from ...ledger import TABLES
from ..contract import ToolError

LONGEST_QUERY = 100_000
READING_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "CTE_NODE", "RECURSIVE_CTE_NODE"}
HARMLESS_TABLE_FUNCTIONS = {"range", "generate_series", "unnest", "json_each", "json_tree"}
SETTINGS = ("current_setting", "getenv", "write_log", "duckdb_", "pg_", "pragma_")
ONLY_SELECT = "only a single SELECT over the book's tables is allowed"


def require_select(sql: str) -> None:
    for node in _parts(_parse(sql)):
        kind = str(node.get("type"))
        name = str(node.get("table_name") or node.get("function_name") or "").lower()
        if kind.endswith("_NODE") and kind not in READING_NODES:  # a WITH clause can hold an INSERT
            raise ToolError(ONLY_SELECT)
        if kind == "TABLE_FUNCTION":
            name = str(node["function"].get("function_name")).lower()
            if name not in HARMLESS_TABLE_FUNCTIONS:
                raise ToolError(f"{ONLY_SELECT}, not {name}()")
        if name.startswith(SETTINGS):
            raise ToolError(f"{ONLY_SELECT}, not {name}")


def tables_named(sql: str) -> set[str]:
    return {str(part["table_name"]).lower() for part in _parts(_parse(sql)) if "table_name" in part}


def own_names(sql: str) -> set[str]:
    """Those that the query's WITH clauses define."""
    steps = (part["cte_map"]["map"] for part in _parts(_parse(sql)) if "cte_map" in part)
    return {str(step["key"]).lower() for defined in steps for step in defined}


def draws_on_rows(sql: str) -> bool:
    """Whether the query reads the book, and works out no column from constants alone."""
    parts = list(_parts(_parse(sql)))
    columns = (column for part in parts for column in part.get("select_list", []))
    return bool(tables_named(sql) & {*TABLES, "voided"} - own_names(sql)) and all(
        column["class"] == "CONSTANT" or any(map(_varies_with_rows, _parts(column)))
        for column in columns
    )


def computes_row_ids(sql: str) -> bool:
    """Whether a column called row_id is anything but a row's own id, such as min(row_id)."""
    columns = (column for part in _parts(_parse(sql)) for column in part.get("select_list", []))
    return any(
        str(column.get("alias")).lower() == "row_id"
        and str(column.get("column_names", [""])[-1]).lower() != "row_id"
        for column in columns
    )


def _varies_with_rows(part: dict[str, Any]) -> bool:
    is_count = part.get("function_name") in ("count", "count_star")
    return is_count or part.get("class") in ("COLUMN_REF", "STAR", "WINDOW")


def _parse(sql: str) -> object:
    if len(sql) > LONGEST_QUERY:
        raise ToolError(f"the query is longer than {LONGEST_QUERY:,} characters")
    with duckdb.connect(config={"threads": 1}) as parser:
        try:
            [[text]] = parser.execute("SELECT json_serialize_sql($1::VARCHAR)", [sql]).fetchall()
            tree = json.loads(text)
        except (duckdb.Error, RecursionError, UnicodeError) as error:
            raise ToolError("the query cannot be parsed") from error
    if tree.get("error_type") == "parser":
        raise ToolError(" ".join(tree["error_message"].split()))
    if len(tree.get("statements", [])) != 1:
        raise ToolError(ONLY_SELECT)
    return tree["statements"]


def _parts(tree: object) -> Iterator[dict[str, Any]]:
    waiting: list[Any] = [tree]
    while waiting:
        part = waiting.pop()
        if isinstance(part, dict):
            yield part
            waiting += part.values()
        elif isinstance(part, list):
            waiting += part
