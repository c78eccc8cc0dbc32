"""Which entity each row of a group's book belongs to, in the view `entity_rows`."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import PurePath

from ..book import Book, Entities
from ..columns.vocabulary import words
from ..file_names import short_names
from ..references.stored import Reference
from ..source import ReadError
from ..store import Store, quote_name
from ..wording import some_lines

MOST_ENTITIES = 1000
UNNAMED = "(blank)"
EVERY_ENTITY = ("", "*", "all", "group", "shared")  # in a reference table's column of entities
# Anyone may have a tie to a vendor, and one account may serve several entities.
NEVER_SPLIT = ("staff", "bank")


def column_called(wanted: str, columns: Collection[str]) -> str | None:
    for form in (str.casefold, words):
        for column in columns:
            if form(column.removesuffix("_original")) == form(wanted.strip()):
                return column
    return None


def same_entity(name: str) -> str:
    """One key for the spellings that differ only in case or spaces."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def list_entities(store: Store, book: Book, wanted: str) -> Entities:
    column = column_called(wanted, [*book.columns, "file", "sheet"])
    if column is None:
        known = ", ".join(name.removesuffix("_original") for name in book.columns)
        raise ReadError(f"--each: there is no column '{wanted}'; choose from {known}, file, sheet")
    if not book.size:
        raise ReadError("--each needs payments or a journal")
    tables = store.rows("SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main'")
    cell = _cell(store, "lines", column)
    current = "row_id NOT IN (FROM history_rows)" if book.history_size else "true"
    rows = dict(store.rows(f"SELECT {cell}, count_if({current}) FROM lines GROUP BY 1"))
    names = _names(rows, of_files=column == "file")
    if len(set(names.values())) > MOST_ENTITIES:
        raise ReadError(
            f"--each: '{wanted}' has {len(set(names.values())):,} different values, and the limit "
            f"is {MOST_ENTITIES:,} entities; is it the right column?"
        )
    lookup = store.save_rows({"written": "VARCHAR", "entity": "VARCHAR"}, names.items())
    store.run(
        f"""CREATE TABLE entity_names AS FROM {lookup};
        CREATE VIEW entity_rows AS SELECT row_id, entity
        FROM (SELECT row_id, {cell} AS written FROM main.lines)
        JOIN main.entity_names USING (written)"""
    )
    sizes = Counter[str]()
    for text in sorted(names, key=names.__getitem__):
        sizes[names[text]] += rows[text]
    header = column.removesuffix("_original")
    if UNNAMED in sizes:
        _warn_of_blanks(store, book, header)
    owners = {name: _owners(store, table, header, sizes) for name, table in book.references.items()}
    return Entities(
        header,
        names=tuple(name for name, size in sizes.most_common() if size),
        tables=tuple(sorted(name for (name,) in tables)),
        split={name: found for name, found in owners.items() if found},
    )


def _cell(store: Store, table: str, column: str) -> str:
    """SQL for it as text. A company's code loses the .0 that a float gave it."""
    text = f"coalesce({quote_name(column)}::VARCHAR, '')"
    is_text = store.types(table)[column] == "VARCHAR"
    return text if is_text else rf"regexp_replace({text}, '\.0+$', '')"


def _names(rows: dict[str, int], of_files: bool) -> dict[str, str]:
    """Each value as written, with its entity's commonest spelling."""
    shown = {text: " ".join(text.split()) or UNNAMED for text in rows}
    if of_files:  # the same however their folder was typed
        shown = short_names(rows)
        stems = {text: PurePath(name).with_suffix("").as_posix() for text, name in shown.items()}
        shown = stems if len(set(stems.values())) == len(stems) else shown
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, name in shown.items():
        spellings[same_entity(name)][name] += rows[text]
    usual = {key: min(seen, key=lambda s: (-seen[s], s)) for key, seen in spellings.items()}
    return {text: usual[same_entity(name)] for text, name in shown.items()}


def _warn_of_blanks(store: Store, book: Book, header: str) -> None:
    for file, lines, number in store.rows(
        f"""SELECT file, min(line, 5), count(*) FROM lines JOIN entity_rows USING (row_id)
            WHERE entity_rows.entity = '{UNNAMED}' GROUP BY file"""
    ):
        source = next(source for source in book.sources if source.file == file)
        where = some_lines(lines, number)
        source.warnings.append(f"No {header} on {where}; such rows are audited as {UNNAMED}.")


def _owners(
    store: Store, table: Reference, header: str, entities: Collection[str]
) -> tuple[str, dict[str, str]] | None:
    """Where a table says whose each row is: SQL for that cell, and each value's entity key."""
    column = column_called(header, table.columns)
    if column is None or table.name in NEVER_SPLIT:
        return None
    cell = _cell(store, table.name, column)
    rows = dict(store.rows(f"SELECT {cell}, count(*) FROM {table.name} GROUP BY 1"))
    keys = {text: same_entity(text) for text in rows if same_entity(text) not in EVERY_ENTITY}
    known = set(map(same_entity, entities))
    ours = [text for text, key in keys.items() if key in known]
    # A vendor's own "Company" is different on each row, and seldom names an entity.
    repeats = 2 * len(keys) <= sum(rows[text] for text in keys)
    return (cell, keys) if ours and (repeats or 2 * len(ours) >= len(keys)) else None
