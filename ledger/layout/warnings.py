"""Signs that a table was not what it seemed. None of them is passed over in silence."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from ..cells.dates import PLACEHOLDER, is_date
from ..columns.shapes import holds_numbers, is_proper, matches, written_as_money
from ..columns.vocabulary import meanings
from ..source import ReadError
from ..store import Store, quote_text
from ..table import MONEY_ROLES, SourceTable
from ..wording import some_lines

SCALED = re.compile(r"(?i)[£$€'(] ?(000s?|[km])\b|thousands|millions|cents|pence|minor")


def refuse_unsplit(table: SourceTable) -> None:
    if len(table.columns) == 1:
        roles = {
            role for word in re.split(r"\W+", table.columns[0].header) for role in meanings(word)
        }
        if {"date", "amount"} <= roles:
            raise ReadError(
                "all its columns are in one: it has fixed widths, or quotes around whole lines; "
                "export it as CSV or Excel"
            )


def refuse_unread_amounts(table: SourceTable, given: Collection[str]) -> None:
    """A ledger with no amounts would pass every check."""
    roles = table.roles.keys()
    if MONEY_ROLES & {*roles, *given} or "label" in roles:
        return
    dated = "date" in roles or any(c.sample and "date" in meanings(c.header) for c in table.columns)
    if not dated:
        return
    has_names = "text" not in roles and any(c.share(is_proper) > 0.7 for c in table.leading_columns)
    fix = "give --map amount=COLUMN"
    if not all(column.header.isascii() for column in table.columns):
        fix += ", or --encoding if its headers are garbled"
    for column in table.columns:
        ranks = [rank for role, rank in meanings(column.header).items() if role in MONEY_ROLES]
        figures = column.share(lambda cell: len(cell) < 30 and re.search(r"\d[.,]\d\d\b", cell))
        unknown = (
            not meanings(column.header)
            and not holds_numbers(column)
            and column.share(is_date) < 0.5
        )
        named = min(ranks, default=9) < 4 or ((ranks or (unknown and has_names)) and figures > 0.8)
        if column.filled > table.size / 2 and named:
            raise ReadError(
                f"'{column.header}' holds values such as {column.sample[0][:40]!r}, which "
                f"cannot be read as amounts; export plain numbers, or {fix}"
            )
    parties = {"vendor", "vendor_id", "account", "invoice", "entry", "balance"} & roles
    if parties and "text" not in roles and table.size > 4 and not table.excluded:
        raise ReadError(f"it looks like a ledger, but no column holds amounts; {fix}")


def distrust_shifted_rows(store: Store, table: SourceTable) -> SourceTable:
    """An unquoted comma, in 1,234.56 or in a name, pushes the rest of a row to the right."""
    amount = table.roles.get("amount")
    if not amount or not amount.written or amount is table.columns[-1]:
        return table
    if not table.grid.delimiter or table.grid.sheet:
        return table
    following = table.columns[table.columns.index(amount) + 1]
    last = max(place for place, column in enumerate(table.columns) if column.written)
    signs = [f"{column.name} IS NOT NULL" for column in table.columns[last + 1 : last + 2]]
    seldom_money = following.filled < table.size / 2 or not holds_numbers(following)
    if seldom_money and "description" in meanings(following.header):
        signs.append(f"contains({following.name}, '.')")
    shifted = rf"""({" OR ".join(signs) or "false"})
        AND regexp_full_match({amount.name}, '\D{{0,3}}\d+')
        AND regexp_full_match({following.name}, '-?\d{{2,3}}\)?|-?[\d,]+\.\d\d?\)?')"""
    if rows := store.rows(f"SELECT line FROM {table.relation} WHERE {shifted} ORDER BY line"):
        table = table.with_values({"amount": f"CASE WHEN {shifted} THEN NULL ELSE amount END"})
        return table.warned(
            f"Cells have shifted on {some_lines([line for (line,) in rows])}: a name or "
            f"amount probably holds a '{table.grid.delimiter}' and needs quotes."
        )
    return table


def misfits(table: SourceTable, given: Collection[str]) -> Iterator[str]:
    """Headers that promise something other than what was read."""
    for role in sorted({"date", "amount"} - table.values):
        for column in table.columns:
            named = meanings(column.header).get(role, 9) < 3 and not holds_numbers(column)
            if role == "date" and "amount" in table.values and not meanings(column.header):
                named = column.share(matches(r"\d{2,4}([-/.])\d\d?\1\d{2,4}")) > 0.8
            if column.sample and (named or column.header.lower().endswith(role)):
                yield (
                    f"'{column.header}' holds values such as {column.sample[0][:40]!r}, "
                    f"which cannot be read as {role}s."
                )
    if not {"amount", "text", "label"} & table.values and "amount" not in given:
        columns = table.leading_columns
        priced = [c for c in columns if c.share(matches(r"\D{0,4}[\d., ]+[.,]\d\d\D{0,4}")) > 0.8]
        if priced and any(column.share(is_proper) > 0.5 for column in columns):
            yield (
                f"No column was read as the amount. If '{priced[0].header}' holds money, "
                "give --map amount=COLUMN."
            )
    money = [table.roles[role] for role in sorted(MONEY_ROLES) if role in table.roles]
    if money and SCALED.search(money[0].header):
        yield f"'{money[0].header}' is not in whole units; amounts are read as written."
    if money and money[0].header.upper() == "GLAA" and not written_as_money(money[0]):
        yield "JD Edwards stores 'GLAA' without its decimal point; amounts are read as written."
    twins = [
        any(c.written == column.written and c.filled and c is not column for c in table.columns)
        for column in (*money[:1], *filter(None, [table.roles.get("date")]))
        if column.written
    ]
    if twins == [True, True]:
        yield "Tables stand side by side, and only one was read. Put one under the other."


def report_unreadable(store: Store, table: SourceTable) -> SourceTable:
    for role, held_in in (("date", ["date"]), ("amount", ["amount", "debit", "credit"])):
        written = [table.roles[name].text for name in held_in if name in table.roles]
        if not written:
            continue
        cell = f"coalesce({', '.join(written)})"
        absent = f"{cell} IS NULL"
        if role == "date":
            absent += f" OR regexp_full_match({cell}, {quote_text(PLACEHOLDER.pattern)})"
        for blank, count, lines, example in store.rows(
            f"""SELECT {absent} AS blank, count(*), min(line, 5), min_by({cell}, line)
            FROM {table.relation} WHERE {role} IS NULL GROUP BY blank ORDER BY blank"""
        ):
            where = some_lines(lines, count)
            if not blank and role == "amount":
                if count > table.size / 2:
                    raise ReadError(
                        f"most amounts, such as {example[:40]!r}, cannot be read; "
                        "export plain numbers, or give --map amount=COLUMN"
                    )
                table = replace(table, unread_amounts=count)
            if not blank:
                table = table.warned(
                    f"Kept with an unreadable {role}, such as {example[:40]!r}: {where}."
                )
            elif table.journal and role == "amount":
                table = table.noted(f"Kept with no amount: {where}.")
            else:
                table = table.warned(f"Kept with no {role}: {where}.")
    return table
