"""Cut one entity out of a group's book, in a form that can travel, and open it as a book."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..assemble.coverage import note_coverage
from ..book import Book, Entities
from ..references.stored import Reference
from ..references.trial_balance.balances import Balances
from ..references.trial_balance.roll_forward import prove_completeness
from ..store import Store, quote_name, quote_text
from .listing import same_entity
from .sources import entity_sources


@dataclass(frozen=True)
class Part:
    """The reading is the group's. Its rows are numbered afresh, and keep their files and lines."""

    database: bytes
    views: list[str]  # their SQL
    facts: dict[str, Any]  # the other fields of its `Book`
    digest: str  # of all that it holds


def cut_part(group: Book, entity: str) -> tuple[Part, Sequence[int]]:
    """Also returns the group's id for each of the part's row ids."""
    assert group.store and group.entities
    path, withheld = group.store.scratch_file(), _withheld(group.entities)
    group.query(f"ATTACH {quote_text(str(path))} AS part (TYPE duckdb)")
    try:
        references = _number_rows(group, group.entities, entity)
        tables = [name for name in group.entities.tables if name not in withheld]
        contents = [_copy_table(group, name) for name in tables]
        group_ids = group.arrays("SELECT row_id FROM renumbered ORDER BY own_id")["row_id"]
        balances = _own_balances(group) if "trial_balance" in references else []
    finally:
        group.query("DETACH part; DROP TABLE IF EXISTS renumbered")
    database = path.read_bytes()
    path.unlink()
    shown = ["lines", *(f"{n}_{view}" for n in references for view in ("fields", "fingerprints"))]
    views = dict(group.query("SELECT view_name, sql FROM duckdb_views() WHERE NOT internal"))
    facts = {
        name: getattr(group, name)
        for name in ("kind", "columns", "units", "links", "failures", "documents")
    }
    facts |= {
        "size": len(group_ids) - sum(len(table.ids) for table in references.values()),
        "sources": [source for source in group.sources if source.table not in withheld],
        "notes": [_scope(group, group.entities, entity)],
        "roles": sorted(group.roles),
        "references": references,
        "balances": balances,
    }
    told = repr([contents, facts | {"references": list(references)}])
    digest = hashlib.sha256(told.encode()).hexdigest()
    return Part(database, [views[name] for name in shown], facts, digest), group_ids


def open_part(part: Part) -> Book:
    store = Store()
    try:
        path = store.scratch_file()
        path.write_bytes(part.database)
        store.run(f"ATTACH {quote_text(str(path))} AS part (TYPE duckdb, READ_ONLY)")
        store.run("COPY FROM DATABASE part TO memory; DETACH part")
        path.unlink()
        for view in part.views:
            store.run(view)
        book = Book(store.connection, store=store, **part.facts)
        book.notes, book.roles = [*book.notes], _roles_with_values(book)
        if store.rows("FROM duckdb_tables() WHERE table_name = 'history_rows'"):
            book.history_size = book.value("SELECT count(*) FROM history_rows")
        book.sources = entity_sources(book)
        note_coverage(book)
        if book.balances:
            prove_completeness(book, book.balances)
    except BaseException:
        store.close()
        raise
    return book


def _number_rows(group: Book, entities: Entities, entity: str) -> dict[str, Reference]:
    """Create `renumbered (row_id, own_id)`, and return the part's reference tables."""
    tables = {
        name: each for name, each in group.references.items() if name not in _withheld(entities)
    }
    selects = ["SELECT row_id FROM entity_rows WHERE entity = $entity"]
    selects += [_own_rows(entities, entity, name) for name in tables]
    next_id = group.value(
        f"""CREATE TABLE renumbered AS
        SELECT row_id, row_number() OVER (ORDER BY row_id) - 1 AS own_id
        FROM ({" UNION ALL ".join(selects)})""",
        {"entity": entity},
    )
    references: dict[str, Reference] = {}
    for name, table in reversed(tables.items()):
        within = f"row_id BETWEEN {table.ids[0]} AND {table.ids[-1]}"
        if size := group.value(f"SELECT count(*) FROM renumbered WHERE {within}"):
            references = {name: replace(table, ids=range(next_id - size, next_id)), **references}
            next_id -= size
    return references


def _withheld(entities: Entities) -> set[str]:
    """The tables that can be tested only against the whole."""
    return {"trial_balance", "bank"} - entities.split.keys()


def _own_rows(entities: Entities, entity: str, table: str) -> str:
    """All of a table, but for rows that name another entity."""
    cell, keys = entities.split.get(table, ("''", {}))
    others = ", ".join(quote_text(text) for text in keys if keys[text] != same_entity(entity))
    return f"SELECT row_id FROM {table} WHERE NOT list_contains([{others}]::VARCHAR[], {cell})"


def _own_balances(group: Book) -> list[Balances]:
    own = set(group.query("SELECT file, sheet, line FROM part.trial_balance"))

    def cut(whole: Balances) -> Balances:
        rows = [row for row in whole.rows if (whole.file, whole.sheet, row.line) in own]
        return replace(whole, rows=rows, opening=whole.opening and cut(whole.opening))

    return [balances for balances in map(cut, group.balances) if balances.rows]


def _copy_table(group: Book, name: str) -> int | None:
    """Returns a digest of the rows copied."""
    rows = f"FROM main.{name}"
    if any(column[0] == "row_id" for column in group.query(f"DESCRIBE main.{name}")):
        rows = f"""SELECT own.* REPLACE (renumbered.own_id AS row_id)
            FROM main.{name} AS own JOIN renumbered USING (row_id) ORDER BY renumbered.own_id"""
    group.query(f"CREATE TABLE part.{name} AS {rows}")
    return group.value(f"SELECT sum(hash(*COLUMNS(*))) FROM part.{name}")


def _roles_with_values(book: Book) -> frozenset[str]:
    roles = sorted(set(book.roles) - {"link"})
    counts = "".join(f", count({quote_name(role)})" for role in roles)
    [[_, *filled]] = book.query(f"SELECT count(*) {counts} FROM lines")
    return frozenset(book.roles) - {role for role, n in zip(roles, filled, strict=True) if not n}


def _scope(group: Book, entities: Entities, entity: str) -> str:
    scope = f"These are the rows whose {entities.header} is {entity}."
    if tables := sorted(group.references.keys() & _withheld(entities)):
        named = " and the ".join(tables).replace("_", " ")
        return f"{scope} The group's report tests the {named}, for all its entities together."
    return scope
