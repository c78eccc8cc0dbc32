"""Take the reference tables out of a batch, before the rest is read as transactions."""

from dataclasses import dataclass, replace

from ..batch import FILE_ERRORS, Batch
from ..source import ReadError, ReadOptions
from ..store import Store
from ..table import Grid, SourceTable
from .recognising.headers import head_of, names_amounts
from .recognising.kinds import FORMS
from .recognising.recognition import recognise, with_fields
from .recognising.relations import Taken, related
from .told import names, told_about

FEWEST_ROWS = 3  # below which a sheet may be only a cover note


@dataclass(frozen=True)
class Found:
    kind: str
    table: SourceTable  # with that kind's fields as its roles
    told: bool
    is_population: bool = False  # a staff list audited alone, which is kept only to be masked


def take_references(store: Store, batch: Batch, options: ReadOptions) -> tuple[Batch, list[Found]]:
    _refuse_strays(batch, options)
    alone = len(batch.grids) == 1 and not batch.tables
    if alone and not options.tables and _is_plainly_population(store, batch.grids[0][1], options):
        return batch, []
    found: list[Found] = []
    has_population = bool(batch.tables)
    taken: dict[SourceTable, Taken] = {}
    rest: list[SourceTable] = []
    for source, grid in batch.grids:
        told = told_about(options, source.file, grid.sheet)
        try:
            head = head_of(store, source, grid) if told in (None, *FORMS) else None
            if head and told:
                found.append(Found(told, with_fields(head, told, told=True), told=True))
            elif head:
                if kind := recognise(head):
                    taken[head] = (kind, with_fields(head, kind))
                else:
                    rest.append(head)
            else:
                has_population |= bool(told)
        except FILE_ERRORS as error:
            if told:
                raise ReadError(f"{source.file}: {error}") from None
    taken = related(store, taken, rest)
    found += [Found(kind, table, told=False) for kind, table in taken.values()]
    has_population |= any(head.size >= FEWEST_ROWS for head in rest if head not in taken)
    if not has_population and (len(found) == len(batch.grids) or _has_orders(found)):
        found = _with_no_population(found)
    for one in found:
        one.table.grid.stored = None  # so that reading it as the population does not drop its cells
    gone = [one.table.grid for one in found if not one.is_population]
    grids = tuple(pair for pair in batch.grids if not any(pair[1] is grid for grid in gone))
    emptied = {one.table.source.file for one in found} - {source.file for source, _ in grids}
    sources = tuple(source for source in batch.sources if source.file not in emptied)
    return replace(batch, grids=grids, sources=sources), found


def stand_alone(found: list[Found]) -> bool:
    """Whether there is something to audit with no payments or journal."""
    return any(one.kind == "vendors" or (one.kind == "staff" and one.told) for one in found)


def account_lists(found: list[Found]) -> list[SourceTable]:
    """The trial balances, as lists that can name a journal's numbered accounts."""
    tables = [one.table for one in found if one.kind == "trial_balance"]
    return [
        t if "account" in t.roles else t.with_roles(account=t.roles["account_name"]) for t in tables
    ]


def _has_orders(found: list[Found]) -> bool:
    return any(one.kind == "orders" and not one.told for one in found)


def _is_plainly_population(store: Store, grid: Grid, options: ReadOptions) -> bool:
    mapped = options.roles.keys() & {"amount", "debit", "credit", "label", "text"}
    return bool(mapped) or names_amounts(store, grid)


def _with_no_population(found: list[Found]) -> list[Found]:
    """Orders with no payments are what is to be audited. Of the rest, only vendors stand alone."""
    if _has_orders(found):
        return [one for one in found if one.kind != "orders" or one.told]
    if stand_alone(found):
        return found
    return [
        replace(one, is_population=not one.told) for one in found if one.told or one.kind == "staff"
    ]


def _refuse_strays(batch: Batch, options: ReadOptions) -> None:
    places = [(source.file, grid.sheet) for source, grid in batch.grids]
    places += [(file, None) for file in (*(s.file for s in batch.sources), *batch.failures)]
    for table, typed in options.tables.items():
        for one in typed:
            if not any(names(one, file, sheet) for file, sheet in places):
                raise ReadError(f"--as {table}={one}: there is no such file or sheet")
