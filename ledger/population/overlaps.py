"""Load once the rows that two exports share. Where they may be real repeats, keep them and warn."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import date
from typing import Literal

from ..store import Store, quote_text
from ..table import SourceTable
from .layouts import name_of, same_layout, to_keep
from .near_days import NearDays, near_days, with_matched_days
from .owners import different_owners
from .pairing import ROW, Pairing, pair_rows
from .shared_days import ALIKE, MANY, UNDATED, SharedDays, shared_days

Verdict = Literal["same", "unclear", "different"]


def without_overlaps(
    store: Store, tables: list[SourceTable], whole: Collection[SourceTable], each: str | None
) -> dict[SourceTable, SourceTable]:
    """The fuller table of a pair keeps the rows. Those in `whole` lose none."""
    tables = sorted((table for table in tables if "amount" in table.values), key=_fullest_first)
    if len(tables) < 2:
        return {}
    numbered: dict[int, SourceTable] = {}
    repeats: dict[int, list[str]] = defaultdict(list)
    doubts: dict[int, list[str]] = defaultdict(list)
    as_read, tables = tables, list(tables)
    moved: dict[int, dict[int, date]] = defaultdict(dict)
    for near in near_days(store, tables):
        fuller, other = tables[near.fuller], tables[near.other]
        if other in whole or different_owners(store, fuller, other, each):
            continue
        if near.clear and not other.journal:
            moved[near.other] |= near.days
        else:
            doubts[near.other].append(_doubt_of_days(near, name_of(fuller, other)))
    for place, days in moved.items():
        tables[place] = with_matched_days(store, tables[place], days)
    for on in list(shared_days(store, tables)):
        if tables[on.other] in whole or not _could_be_one(store, tables, on, each):
            continue
        for place in {on.fuller, on.other} - numbered.keys():
            numbered[place] = _with_row_numbers(store, tables[place])
        fuller, other = numbered[on.fuller], numbered[on.other]
        pairing = pair_rows(store, fuller, other, on)
        verdict, name = _verdict(fuller, other, on, pairing), name_of(fuller, other)
        if verdict == "same":
            repeats[on.other].append(_repeated_rows(pairing, on.fuller, name))
        elif verdict == "unclear":
            doubts[on.other].append(_doubt(on, name))
    changed = {as_read[place]: as_read[place].warned(*said[:3]) for place, said in doubts.items()}
    for place, found in repeats.items():
        table = _without(store, numbered[place], " UNION ALL ".join(found))
        changed[as_read[place]] = table if table.excluded else table.warned(*doubts[place][:3])
    return changed


def _fullest_first(table: SourceTable) -> tuple[object, ...]:
    """Of a Journal and a General Ledger, the one with entry numbers is kept."""
    numbered = table.journal and "entry" in table.roles
    return not numbered, -table.size, -len(table.roles), bool(table.grid.sheet), table.source.file


def _could_be_one(
    store: Store, tables: list[SourceTable], on: SharedDays, each: str | None
) -> bool:
    fuller, other = tables[on.fuller], tables[on.other]
    if on.sign < 0 and (other.journal or same_layout(fuller, other) or min(on.shares) < ALIKE):
        return False  # transfers between two accounts, or reversals
    if on.matched < MANY and min(on.shares) < 0.5 and on.shares[1] < 1:
        return False
    return fuller.journal == other.journal and not different_owners(store, fuller, other, each)


def _with_row_numbers(store: Store, table: SourceTable) -> SourceTable:
    saved = store.save(
        f"SELECT *, row_number() OVER (ORDER BY line) AS {ROW} FROM {table.relation}"
    )
    return replace(table, relation=saved)


def _verdict(fuller: SourceTable, other: SourceTable, on: SharedDays, pairs: Pairing) -> Verdict:
    def mostly(share: float | None) -> bool:
        return share is None or share >= 0.5

    chance = pairs.amounts < MANY
    alike = same_layout(fuller, other)
    if not mostly(pairs.same_owner):
        return "different"
    if not mostly(pairs.same_document) and (alike or not other.journal):
        return "different"
    if not mostly(pairs.alike):
        if pairs.same_balance == 1 and not chance:
            return "same"
        return "different" if chance else "unclear"
    # Other ids may be a batch paid again. Balances count only if no late row has moved them.
    if not mostly(pairs.same_id) or (pairs.same_balance == 0 and min(on.shares) == 1):
        return "different" if chance else "unclear"
    if max(on.shares) < ALIKE or (not alike and min(on.shares) < ALIKE):
        return "unclear"
    proved = pairs.same_id == 1 or pairs.same_balance == 1
    twins = on.matched >= fuller.size
    if chance and not (proved or twins or (pairs.amounts > 1 and min(on.shares) >= 0.5)):
        return "unclear"
    return "same"


def _repeated_rows(pairing: Pairing, place: int, name: str) -> str:
    """Unless the export rewords its rows, a row of other words is another transaction."""
    same = "true" if pairing.identical < 0.5 else "identical OR coalesce(alike, true)"
    if (pairing.same_id or 0) >= 0.5:
        same = "coalesce(same_id, identical)"
    elif (pairing.same_document or 0) >= 0.5:
        same = f"({same}) AND coalesce(same_document, true)"
    return f"""SELECT row AS {ROW}, {place} AS place, {quote_text(name)} AS name
        FROM {pairing.pairs} WHERE {same}"""


def _doubt(on: SharedDays, name: str) -> str:
    return (
        f"{name} has the same date and amount as {_rows(on.matched)} here"
        f"{_when(on.first, on.last)}. Both are loaded, since they may be real repeats; "
        "if the exports overlap, cut one short."
    )


def _doubt_of_days(near: NearDays, name: str) -> str:
    return (
        f"{name} has the amounts of {len(near.days):,} rows here{_when(near.first, near.last)}, "
        "dated a few days apart. Both are loaded; if the exports overlap, cut one short."
    )


def _rows(count: int) -> str:
    return f"{count:,} rows" if count > 1 else f"{count} row"


def _when(first: date | None, last: date | None) -> str:
    if first is None or first == UNDATED:
        return ""
    return f" on {first}" if first == last else f" from {first} to {last}"


def _without(store: Store, table: SourceTable, repeated: str) -> SourceTable:
    day = "date" if "date" in table.values else "NULL::DATE"
    # An entry goes whole or not at all.
    together = f"coalesce(entry, {ROW}::VARCHAR)" if "entry" in table.values else ROW
    marked = store.save(
        f"""SELECT {ROW}, line, {day} AS day, amount != 0 AS counts,
            CASE WHEN bool_and(kept_in IS NOT NULL OR coalesce(amount, 0) = 0) OVER together
                THEN min(kept_in) OVER together END AS kept_in
        FROM {table.relation} LEFT JOIN (
            SELECT {ROW}, min_by(name, place) AS kept_in FROM ({repeated}) GROUP BY 1) USING ({ROW})
        WINDOW together AS (PARTITION BY {together})"""
    )
    names, first, last, dropped = store.row(
        f"""SELECT list(DISTINCT kept_in ORDER BY kept_in), min(day), max(day), count(*)
        FROM {marked} WHERE kept_in IS NOT NULL"""
    )
    rows, left = store.row(
        f"SELECT count(*), count(*) FILTER (counts AND kept_in IS NULL) FROM {marked}"
    )
    if not dropped:
        return table
    others = " and ".join(names[:3])
    if not left:
        return replace(table, excluded=f"a second export of rows in {others}")
    lines = store.rows(f"SELECT line, min(kept_in) FROM {marked} GROUP BY 1 HAVING count(kept_in)")
    size = round(table.size * dropped / rows)  # a row that names two accounts is two postings
    kept = f"(FROM {table.relation} SEMI JOIN (FROM {marked} WHERE kept_in IS NULL) USING ({ROW}))"
    table = table.listing({line: f"also in {name}" for line, name in lines})
    return replace(table, relation=kept, size=table.size - size).warned(
        f"Set aside {_rows(size)}{_when(first, last)}, also in {others}. "
        f"If they are real repeats, give {to_keep(table)}."
    )
