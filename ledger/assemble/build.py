"""From tables that have been read to a `Book`: its rows, its roles and its kind."""

from ..batch import Batch
from ..book import Book, Kind
from ..journal.accounts import name_accounts_once
from ..source import ReadOptions, Source
from ..store import Store, quote_name
from ..table import SourceTable
from .lines import BUILT_IN, create_lines, paying_out_negative
from .originals import Original, gather_originals, with_many_numbers_parsed
from .reconcile import describe_source


def build_book(store: Store, batch: Batch, options: ReadOptions) -> Book:
    tables = name_accounts_once(store, batch.population)
    tables = [with_many_numbers_parsed(store, table) for table in tables]
    sources = [describe_source(store, source, batch.tables_of(source)) for source in batch.sources]
    originals = gather_originals(store, tables, {"row_id", "rowid", "table_number", *BUILT_IN})
    units = _narrowest_first(originals)
    links = [o.name for o in originals if any(c in t.links for t, c in o.columns.items())]
    negative = paying_out_negative(store, tables)
    _mark_reversed_signs(sources, tables, negative)
    supplied = create_lines(store, tables, originals, negative, options)
    _create_tolerances(store, tables)
    _create_listed_accounts(store, tables)
    store.run("DROP SCHEMA reading CASCADE")
    size, roles = _roles_with_values(store, supplied)
    if links:
        roles.add("link")
    return Book(
        store.connection,
        _kind(roles, tables),
        size,
        frozenset(roles),
        sources,
        {original.name: original.role for original in originals},
        units=[original.name for original in units],
        links=links,
        failures=dict(batch.failures),
        notes=list(batch.notes),
        failed_assertions=list(batch.failed_assertions),
        store=store,
    )


def _mark_reversed_signs(
    sources: list[Source], tables: list[SourceTable], negative: set[SourceTable]
) -> None:
    """A bank's statement and a card's would cancel out, if their totals were added as written."""
    positive = {t.source.file for t in tables if t not in negative and "amount" in t.values}
    turned = {table.source.file for table in negative} - positive
    for source in sources:
        if positive and source.file in turned:
            source.signs_reversed = True
            source.notes.append(
                "Payments have a minus here and none in other files, so the book's total counts "
                "this file's with its sign reversed."
            )


def _narrowest_first(originals: list[Original]) -> list[Original]:
    def place(original: Original) -> int:
        return min(t.units.index(c) for t, c in original.columns.items() if c in t.units)

    units = [o for o in originals if any(c in t.units for t, c in o.columns.items())]
    return sorted(units, key=place)


def _create_listed_accounts(store: Store, tables: list[SourceTable]) -> None:
    """Each account that the reader renamed, with how the file writes it."""
    numbers = {name: n for table in tables for name, n in table.numbers_of_accounts.items()}
    listed = store.save_rows({"named": "VARCHAR", "number": "VARCHAR"}, numbers.items())
    store.run(f"CREATE TABLE listed_accounts AS FROM {listed}")


def _create_tolerances(store: Store, tables: list[SourceTable]) -> None:
    rows = "".join(
        f" UNION SELECT entry, currency, tolerance FROM {table.relation}"
        for table in tables
        if "tolerance" in table.values
    )
    store.run(
        f"""CREATE TABLE entry_tolerances AS SELECT '' AS entry, '' AS currency,
        0::DECIMAL(38, 18) AS tolerance WHERE false {rows}"""
    )


def _roles_with_values(store: Store, supplied: set[str]) -> tuple[int, set[str]]:
    names = sorted(supplied - {"line"})
    counts = "".join(
        ", count_if(moment != date)" if name == "moment" else f", count({quote_name(name)})"
        for name in names
    )
    size, *filled = store.row(f"SELECT count(*) {counts} FROM lines")
    return size, {name for name, count in zip(names, filled, strict=True) if count}


def _kind(roles: set[str], tables: list[SourceTable]) -> Kind:
    if 2 * sum(table.size for table in tables if table.journal) > sum(t.size for t in tables):
        return "journal"
    if "amount" not in roles:
        return "messages" if "text" in roles else "table"
    if "link" in roles and ("party" not in roles or "label" in roles):
        return "transactions"
    return "payments" if roles & {"party", "vendor", "date"} or len(roles) == 2 else "table"
