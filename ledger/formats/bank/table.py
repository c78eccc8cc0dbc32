"""A file's statements as one table, with its roles known."""

from collections.abc import Sequence
from dataclasses import replace

from ...source import ReadError, Source
from ...store import Store
from ...table import Column, Grid, SourceTable
from ...wording import some_lines
from .balances import proved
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


def statement_table(store: Store, source: Source, statements: Sequence[Statement]) -> SourceTable:
    rows = [(*movement, one.account) for one in statements for movement in one.movements]
    skipped = {line: why for one in statements for line, why in one.skipped.items()}
    table = _table(store, source, rows).listing(skipped)
    if "investment transaction" in skipped.values():
        if not rows:
            raise ReadError("it holds only investment transactions; export them as CSV")
        table = table.warned("Its investment transactions were set aside; only cash is audited.")
    movements = (movement for one in statements for movement in one.movements)
    if unread := [m.line for m in movements if m.date is None or m.amount is None]:
        table = table.warned(f"No date or no amount can be read on {some_lines(unread)}.")
    return proved(table, statements)


def _table(store: Store, source: Source, rows: Sequence[tuple[object, ...]]) -> SourceTable:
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
    table = replace(table, basis=dict.fromkeys([*roles, "unit"], "given"))
    return table.with_values({"amount": "c1"} | values)
