"""A file's statements as one table, proved by their opening and closing balances."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

from ...source import ReadError, Source
from ...store import Store
from ...table import Column, Grid, SourceTable
from .statement import Statement

# Each column's header, type and role, in the order of `Movement` after its line.
COLUMNS = (
    ("Booking date", "DATE", "date"),
    ("Signed amount", "DECIMAL(30, 6)", "amount"),
    ("Currency code", "VARCHAR", "currency"),
    ("Counterparty", "VARCHAR", "vendor"),
    ("Counterparty account", "VARCHAR", "bank_account"),
    ("Details", "VARCHAR", "description"),
    ("Bank reference", "VARCHAR", "id"),
    ("Type", "VARCHAR", None),
    ("Value date", "DATE", None),
    ("Cheque", "VARCHAR", None),
    ("Own account", "VARCHAR", "unit"),
)
CONTROL = "opening and closing balances"
MOST_WARNINGS = 10


def statement_table(store: Store, source: Source, statements: Sequence[Statement]) -> SourceTable:
    rows = [(*movement, one.account) for one in statements for movement in one.movements]
    skipped = {line: why for one in statements for line, why in one.skipped.items()}
    table = _table(store, source, rows).listing(skipped)
    if "investment transaction" in skipped.values():
        if not rows:
            raise ReadError("it holds only investment transactions; export them as CSV")
        table = table.warned("Its investment transactions were set aside; only cash is audited.")
    if unread := [row[0] for row in rows if row[1] is None or row[2] is None]:
        lines = ", ".join(map(str, unread[:5]))
        table = table.warned(f"No date or no amount can be read on line {lines}.")
    return _proved(table, statements)


def _table(store: Store, source: Source, rows: list[tuple[object, ...]]) -> SourceTable:
    types = {f"c{place}": kind for place, (_, kind, _) in enumerate(COLUMNS)}
    saved = store.save_rows({"line": "BIGINT"} | types, rows)
    columns: list[Column] = []
    roles: dict[str, Column] = {}
    for place, (header, kind, role) in enumerate(COLUMNS):
        cells = [row[place + 1] for row in rows if row[place + 1] is not None]
        sample = [str(cell) for cell in cells[:100]]
        column = Column(header, f"c{place}", kind, len(cells), len(set(cells)), sample, header)
        if cells:
            columns.append(column)
        if cells and role and (role != "id" or column.distinct == column.filled):
            roles[role] = column
    units = [roles.pop("unit")] if "unit" in roles else []
    values = {role: column.name for role, column in roles.items()}
    # Where a line names nobody, its details are all that tell of the other party.
    if "description" in roles:
        named = roles.setdefault("vendor", roles["description"])
        values["vendor"] = f"coalesce({named.name}, {values['description']})"
    grid = Grid(saved, list(types.values()), [header for header, _, _ in COLUMNS], statement=True)
    table = SourceTable(source, grid, saved, columns, len(rows), roles=roles, units=units)
    return table.with_values({"amount": "c1"} | values)


def _proved(table: SourceTable, statements: Sequence[Statement]) -> SourceTable:
    breaks = list(_breaks(statements))
    doubts = [doubt for one in statements if (doubt := _doubt(one))] + breaks
    table = table.warned(*doubts[:MOST_WARNINGS])
    if len(doubts) > MOST_WARNINGS:
        table = table.warned(f"And {len(doubts) - MOST_WARNINGS:,} more such differences.")
    if breaks or any(_in_one_currency(one) and _doubt(one) for one in statements):
        return table.tied(CONTROL, False)
    if not all(one.opening for one in statements):
        return table.noted("It states no opening balance, so its lines cannot be proved complete.")
    if doubts:
        return table
    which = "its" if len(statements) == 1 else "each"
    proof = f"The lines take {which} statement from its opening to its closing balance."
    return table.tied(CONTROL, True).proving(proof, "amount")


def _in_one_currency(statement: Statement) -> bool:
    parts = [statement.opening, statement.closing, *statement.movements]
    return len({part.currency for part in parts if part and part.currency}) < 2


def _doubt(statement: Statement) -> str | None:
    opening, closing = statement.opening, statement.closing
    about = f"The statement on line {statement.line}"
    if not opening:
        return None
    if not closing:
        return f"{about} has no closing balance, so it may be cut short."
    if not _in_one_currency(statement):
        return f"{about} has balances and lines in different currencies, so it cannot be proved."
    moved = sum((movement.amount or 0 for movement in statement.movements), Decimal(0))
    if gap := opening.amount + moved - closing.amount:
        return (
            f"{about} opens at {opening.amount:,.2f} and its lines add {moved:,.2f}, but it closes "
            f"at {closing.amount:,.2f} on line {closing.line}: a difference of {abs(gap):,.2f}."
        )
    return None


def _breaks(statements: Sequence[Statement]) -> Iterator[str]:
    """Each statement of an account opens where the one before it closed."""
    runs: dict[tuple[str | None, str | None], list[Statement]] = {}
    for statement in statements:
        if statement.opening and statement.closing:
            runs.setdefault((statement.account, statement.opening.currency), []).append(statement)
    for run in runs.values():
        run.sort(key=lambda statement: str(statement.closing and statement.closing.date))
        for before, after in pairwise(run):
            closing, opening = before.closing, after.opening
            if closing and opening and closing.amount != opening.amount:
                yield (
                    f"The balance on line {opening.line} opens at {opening.amount:,.2f}, but the "
                    f"statement before closed at {closing.amount:,.2f}: one may be missing or "
                    "repeated."
                )
