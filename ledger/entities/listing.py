"""Which entity each row of a group's book belongs to, in the view `entity_rows`."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from ..columns.vocabulary import words
from ..source import ReadError
from ..store import Store, quote_name

MOST_ENTITIES = 1000
UNNAMED = "(blank)"


@dataclass(frozen=True)
class Entities:
    column: str  # of `lines`
    names: tuple[str, ...]  # of those with rows in the period, the largest first
    tables: tuple[str, ...]  # all that the reader stored

    @property
    def header(self) -> str:
        return self.column.removesuffix("_original")


def column_called(wanted: str, columns: Collection[str]) -> str | None:
    for form in (str.casefold, words):
        for column in columns:
            if form(column.removesuffix("_original")) == form(wanted.strip()):
                return column
    return None


def same_entity(name: str) -> str:
    """One key for the spellings that differ only in case or spaces."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def list_entities(
    store: Store, wanted: str, columns: Collection[str], has_history: bool
) -> Entities:
    column = column_called(wanted, [*columns, "file", "sheet"])
    if column is None:
        known = ", ".join(name.removesuffix("_original") for name in columns)
        raise ReadError(f"--each: there is no column '{wanted}'; choose from {known}, file, sheet")
    tables = store.rows("SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main'")
    cell = f"coalesce({quote_name(column)}::VARCHAR, '')"
    current = "row_id NOT IN (FROM history_rows)" if has_history else "true"
    written = store.rows(f"SELECT {cell}, count_if({current}) FROM lines GROUP BY 1")
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, rows in written:
        spellings[same_entity(text)][" ".join(text.split()) or UNNAMED] += rows
    if len(spellings) > MOST_ENTITIES:
        raise ReadError(
            f"--each: '{wanted}' has {len(spellings):,} different values, and the limit is "
            f"{MOST_ENTITIES:,} entities; is it the right column?"
        )
    names = {key: min(seen, key=lambda s: (-seen[s], s)) for key, seen in spellings.items()}
    store.run("CREATE SCHEMA reading")
    lookup = store.save_rows(
        {"written": "VARCHAR", "entity": "VARCHAR"},
        ((text, names[same_entity(text)]) for text, _ in written),
    )
    store.run(
        f"""CREATE TABLE entity_names AS FROM {lookup};
        DROP SCHEMA reading CASCADE;
        CREATE VIEW entity_rows AS SELECT row_id, entity
        FROM (SELECT row_id, {cell} AS written FROM main.lines)
        JOIN main.entity_names USING (written)"""
    )
    sizes = Counter[str]()
    for key in sorted(spellings):
        sizes[names[key]] += spellings[key].total()
    if not sizes:
        raise ReadError("--each needs payments or a journal")
    present = tuple(name for name, size in sizes.most_common() if size)
    return Entities(column, present, tuple(sorted(name for (name,) in tables)))
