"""Run a query that a user or a model wrote, where it can harm nothing.

The query runs in a process of its own, on a private copy of the rows. DuckDB's own limits do not
cover everything that a query can allocate, nor can every step be interrupted; a process can be
measured and ended.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from ...findings import Table
from ...ledger import TABLES, Book, quote_name
from ..contract import ToolError
from ..profiles.filled import filled_columns
from .select_only import own_names, require_select, tables_named

WORKER = Path(__file__).with_name("worker.py")
POLL_SECONDS = 0.02
REVIVE: dict[str, Callable[[str], object]] = {
    "decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
}


@dataclass(frozen=True)
class Caps:
    rows: int = 250_000
    seconds: float = 30
    megabytes: int = 2_000


USER_CAPS = Caps()


def run_select(book: Book, sql: str, caps: Caps = USER_CAPS) -> Table:
    """Answer one SELECT over the book's tables. Raises `ToolError` for anything else."""
    require_select(sql)
    named = tables_named(sql)
    wanted = [table for table in book.tables if table in named] or ["lines"]
    if absent := named & set(TABLES) - {*book.tables} - own_names(sql):
        raise ToolError(f"this book has no table {min(absent)}, only {', '.join(book.tables)}")
    job = {"paths": {table: _copy_of(book, table) for table in wanted}, "sql": sql, **vars(caps)}
    answer = json.loads(_run_worker(json.dumps(job), caps), object_hook=_revive)
    if "error" in answer:
        raise ToolError(answer["error"])
    rows = answer["rows"]
    return Table(columns=answer["columns"], rows=rows[: caps.rows], truncated=len(rows) > caps.rows)


def _copy_of(book: Book, table: str) -> str:
    return book.once(("sandbox copy", table), lambda: _copy_rows(book, table))


def _copy_rows(book: Book, table: str) -> str:
    """Into the book's private folder, which is removed along with it."""
    assert book.store, "only a book that was read has a folder"
    path = str(book.store.folder / f"sandbox-{book.schema}-{table}.parquet")
    rows = "lines" if table == "history" else table
    if book.history_size and rows == "lines":
        rows += f" WHERE row_id {'NOT' if table == 'lines' else ''} IN (FROM main.history_rows)"
    columns = ", ".join(map(quote_name, filled_columns(book, table)))
    book.query(f"COPY (SELECT {columns} FROM {rows}) TO $path (FORMAT parquet)", {"path": path})
    return path


def _run_worker(job: str, caps: Caps) -> str:
    import psutil

    deadline = time.monotonic() + caps.seconds
    pipe = subprocess.PIPE
    command = [sys.executable, "-P", str(WORKER)]
    with psutil.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
    ) as worker:
        try:
            worker.stdin.write(job)
            while True:
                if time.monotonic() > deadline:
                    raise ToolError(f"the query was stopped after {caps.seconds:g} seconds")
                with suppress(psutil.NoSuchProcess):  # it has just finished
                    held = sum(each.memory_info().rss for each in _family(worker))
                    if held > caps.megabytes * 1e6:
                        raise ToolError(f"the query was stopped at {caps.megabytes:,} MB of memory")
                try:
                    output, _ = worker.communicate(timeout=POLL_SECONDS)
                except subprocess.TimeoutExpired:
                    continue
                if worker.returncode:
                    raise ToolError("the query ended without an answer")
                return output
        finally:
            with suppress(psutil.NoSuchProcess):
                for each in _family(worker) if worker.poll() is None else ():
                    with suppress(psutil.NoSuchProcess):
                        each.kill()


def _family(worker: Any) -> list[Any]:
    """In a Windows venv, python.exe is a launcher, and its child does the work."""
    return [*worker.children(recursive=True), worker]


def _revive(value: dict[str, Any]) -> Any:
    return REVIVE[value["$type"]](value["text"]) if value.get("$type") in REVIVE else value
