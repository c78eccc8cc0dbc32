"""The DuckDB connection that a book lives in, and its private folder."""

import json
from collections.abc import Generator, Iterable, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import duckdb

from .private_folder import PrivateFolder

MEMORY_LIMIT = "3GB"
SHARING_LIMIT = "2300MB"  # beside a detector's arrays or an embedding model
SORTING_LIMIT = "700MB"
MAX_THREADS = 4  # each needs its own share of the memory


def quote_name(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


def quote_text(text: str | None) -> str:
    return "NULL::VARCHAR" if text is None else "'" + text.replace("'", "''") + "'"


def quote_path(path: Path) -> str:
    """DuckDB expands globs in every path, so their characters are bracketed."""
    return quote_text("".join(f"[{c}]" if c in "*?[" else c for c in str(path.absolute())))


@contextmanager
def interruptible() -> Generator[None]:
    """DuckDB turns Ctrl-C into an ordinary error, which callers would report and carry on past."""
    try:
        yield
    except (RuntimeError, duckdb.InterruptException) as error:
        if isinstance(error.__cause__, SystemExit):
            raise error.__cause__ from None
        if isinstance(error, duckdb.InterruptException) or "Query interrupted" in str(error):
            raise KeyboardInterrupt from None
        raise


class Store:
    """Working tables go in the schema `reading`, which is dropped once `lines` is built."""

    def __init__(self) -> None:
        self._private = PrivateFolder()
        self.folder = self._private.path
        self.connection = duckdb.connect(
            config={
                "memory_limit": MEMORY_LIMIT,
                "temp_directory": str(self.folder / "spill"),
                # Hand freed memory back at once, or reading's peak stays with the process.
                "allocator_background_threads": True,
                "allocator_bulk_deallocation_flush_threshold": "32MB",
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
            }
        )
        self.run("SET enable_progress_bar = false; CREATE SCHEMA reading")
        (threads,) = self.row("SELECT current_setting('threads')")
        self.run(f"SET threads = {min(threads, MAX_THREADS)}")
        self._numbers = count()

    def run(self, sql: str) -> None:
        self.connection.execute(sql).fetchall()

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql).fetchall()

    def row(self, sql: str) -> tuple[Any, ...]:
        return self.rows(sql)[0]

    def types(self, relation: str) -> dict[str, str]:
        return {row[0]: row[1] for row in self.rows(f"DESCRIBE FROM {relation}")}

    def save(self, sql: str) -> str:
        """Keep a query's result as a working table, and return its name."""
        name = f"reading.t{next(self._numbers)}"
        self.run(f"CREATE TABLE {name} AS {sql}")
        return name

    def save_rows(self, columns: dict[str, str], rows: Iterable[Sequence[object]]) -> str:
        """Keep Python rows as a working table. JSON is far quicker than bound lists."""
        name = f"reading.t{next(self._numbers)}"
        cells = ", ".join(
            f"cells[{place}]::{kind} AS {quote_name(column)}"
            for place, (column, kind) in enumerate(columns.items(), 1)
        )
        self.connection.execute(
            f"""CREATE TABLE {name} AS SELECT {cells}
            FROM (SELECT unnest(from_json($rows, '[["VARCHAR"]]')) AS cells)""",
            {"rows": json.dumps(list(rows), default=str)},
        ).fetchall()
        return name

    def save_lines(self, lines: Iterable[int]) -> str:
        return self.save_rows({"line": "BIGINT"}, zip(lines))

    @contextmanager
    def held_to(self, limit: str) -> Generator[None]:
        """Whatever is past the limit goes to disk meanwhile."""
        try:
            self.run(f"SET memory_limit = '{limit}'")
            yield
        finally:
            self.run(f"SET memory_limit = '{MEMORY_LIMIT}'")

    def run_sparingly(self, sql: str) -> None:
        """Spill early, for a sort that would otherwise hold three copies of every row."""
        try:
            with self.held_to(SORTING_LIMIT):
                self.run(sql)
        except duckdb.OutOfMemoryException:  # hundreds of columns need the room
            self.run(sql)

    def drop(self, table: str) -> None:
        self.run(f"DROP TABLE IF EXISTS {table}")

    def scratch_file(self) -> Path:
        return self.folder / f"{next(self._numbers)}.txt"

    def close(self) -> None:
        self.connection.close()
        self._private.remove()
