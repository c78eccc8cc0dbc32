"""Say where a guess could change the result, once arithmetic has proved what it can."""

from ..cells.dates import is_date
from ..cells.locales import plain
from ..table import Column, SourceTable
from .shapes import holds_currencies, holds_numbers, matches, written_as_money
from .vocabulary import meanings, plain_words


def warn_of_guesses(table: SourceTable) -> SourceTable:
    roles = table.roles
    for role, basis in table.basis.items():
        if basis == "model" and role in roles:
            table = table.warned(
                f"The model proposed '{roles[role].header}' as {role}, and nothing proves it."
            )
    if "amount" not in roles and "debit" not in roles:
        return table
    free = [
        column
        for column in table.leading_columns
        if column.filled and column not in (*roles.values(), *table.units, *table.links)
    ]
    for warn in (_of_the_date, _of_the_amount, _of_the_sign):
        table = warn(table, free)
    return table


def _is_open(table: SourceTable, role: str) -> bool:
    return role in table.roles and table.basis.get(role) == "values" and role not in table.unsettled


def _of_the_date(table: SourceTable, free: list[Column]) -> SourceTable:
    if not _is_open(table, "date"):
        return table
    date = table.roles["date"]
    rivals = [c for c in free if c.share(is_date) > 0.8 and c.sample != date.sample]
    doubtful = rivals or not date.share(is_date)
    return table.guessing(_no_header(date, "date"), date=date) if doubtful else table


def _of_the_amount(table: SourceTable, free: list[Column]) -> SourceTable:
    if not _is_open(table, "amount"):
        return table
    amount = table.roles["amount"]
    numbers = [c for c in free if holds_numbers(c) and not meanings(c.header)]
    if written_as_money(amount):
        # Two more columns of numbers may be the accounts of a journal.
        rivals = numbers if len(numbers) > 1 else [c for c in numbers if written_as_money(c)]
    else:
        rivals = [amount] if "date" in table.roles else []
    return table.guessing(_no_header(amount, "amount"), amount=amount) if rivals else table


def _no_header(column: Column, role: str) -> str:
    return (
        f"No header says which column is the {role}, so '{column.header}' was used. "
        f"Correct it with --map {role}=COLUMN."
    )


def _of_the_sign(table: SourceTable, free: list[Column]) -> SourceTable:
    """Amounts with no signs, beside a column that may hold them."""
    roles = table.roles
    amount = roles.get("amount")
    if not amount or "side" in roles or table.basis.get("balance") == "proved":
        return table
    if amount.share(lambda cell: not set(cell).isdisjoint("-(\u2212") or cell[-2:].upper() == "CR"):
        return table
    kinds = [c for c in table.columns if {"side", "source"} & meanings(c.header).keys()]
    for column in kinds:
        refunds = [cell for cell in column.levels if plain(cell) in plain_words("refunds")]
        if refunds and len(column.levels) > 1:
            return table.warned(
                f"Rows with {refunds[0]!r} under '{column.header}' have no minus, and are added "
                "to the payments. If they are credits, give "
                f"--map 'side={column.header}={refunds[0]}'."
            )
    for column in (*free, *filter(None, [roles.get("source")])):
        if len(column.levels) == 2 and table.size > 4 and _could_be_sides(table, column):
            values = " and ".join(repr(cell[:20]) for cell in sorted(column.levels))
            return table.warned(
                f"'{column.header}' holds only {values}. If they part payments from receipts, "
                f"the two were added together: give --map 'side={column.header}=VALUE' with the "
                "value of a receipt."
            )
    return table


def _could_be_sides(table: SourceTable, column: Column) -> bool:
    named = meanings(column.header).keys()
    if holds_currencies(column):
        return False
    if named == {"side"} or (table.basis.get("amount") == "values" and not named):
        return True
    # On what may be a statement, two kinds of row in words that are not known.
    if {"invoice", "account", "vendor_id", "label"} & table.roles.keys() or table.units:
        return False
    known = plain_words("methods") | plain_words("done") | plain_words("open")
    if any(known & {*plain(cell).split()} for cell in column.levels):
        return False
    beside = abs(table.columns.index(column) - table.columns.index(table.roles["amount"])) == 1
    worded = column.filled > 0.9 * table.size and column.share(matches(r"[^\W\d]\D{0,20}")) > 0.9
    return worded and (bool({"side", "source"} & named) or (beside and not named))
