"""A table's money: its decimal mark, its sign and its currency."""

import re
from dataclasses import replace

from ..cells.amounts import (
    Mark,
    currency_in,
    currency_sql,
    millionths,
    number_sql,
    other_mark,
    written_with,
)
from ..cells.locales import currency_signs
from ..columns.vocabulary import is_day_first_language
from ..store import Store, quote_text
from ..table import Column, SourceTable
from ..wording import some_lines

MONEY = ("amount", "debit", "credit", "unit_price")
MARKED_DEBIT = re.compile(r"(?i)\bdr\W*$|\ddr$")
WHOLE_CURRENCIES = {"IDR", "VND", "CLP", "COP", "PYG", "ISK", "HUF", "JPY", "KRW"}


def find_decimal_marks(store: Store, table: SourceTable) -> SourceTable:
    """1.234 is settled by its column, then by the other money columns, then by the delimiter."""
    roles = ("amount", "debit", "credit", "balance", "fee", "unit_price", "quantity")
    columns = {table.roles[r] for r in roles if r in table.roles and not table.roles[r].numeric}
    counts = {column: _count_marks(store, table, column) for column in columns}
    points = sum(point for point, _, _ in counts.values())
    commas = sum(comma for _, comma, _ in counts.values())
    foreign = sum(is_day_first_language(column.header) for column in table.leading_columns) > 1
    continental = commas > points or (commas == points and (table.grid.delimiter == ";" or foreign))
    marks: dict[Column, Mark] = dict.fromkeys(table.columns, "," if continental else ".")
    for column, (point, comma, either) in counts.items():
        if point or comma:
            marks[column] = "," if comma > point else "."
        if column in map(table.roles.get, ("quantity", "fee", "balance")):
            continue
        if point and comma:
            table = table.warned(f"'{column.header}' mixes decimal points and decimal commas.")
        elif either and not points and not commas:
            # Money seldom has three decimals, so the mark is likelier to part thousands.
            used: Mark = "," if "," in either else "."
            thousands = used == "," or continental or _has_no_cents(table, column)
            marks[column] = other_mark(used) if thousands else "."
            if (used == "." or continental) and not _has_no_cents(table, column):
                meaning = "a decimal mark" if marks[column] == used else "a thousands mark"
                table = table.warned(
                    f"The '{used}' in amounts such as {either} is read as {meaning}."
                )
    return table.with_columns(replace(column, mark=mark) for column, mark in marks.items())


def _has_no_cents(table: SourceTable, column: Column) -> bool:
    """Whether the currency is one whose amounts run to thousands, with no decimals."""
    codes = {currency_signs()[sign] for sign in column.signs} | {currency_in(column.header)}
    if "currency" in table.roles:
        codes.update(table.roles["currency"].levels)
    codes.discard(None)
    return bool(codes) and codes <= WHOLE_CURRENCIES


def _count_marks(store: Store, table: SourceTable, column: Column) -> tuple[int, int, str | None]:
    """Values that need a decimal point, those that need a comma, and one that allows either."""
    cell = column.figure
    point, comma = written_with(cell, "."), written_with(cell, ",")
    found = store.row(
        f"""SELECT count(*) FILTER (mark = '.'), count(*) FILTER (mark = ','),
            min(cell) FILTER (mark = 'either')
        FROM (SELECT {cell} AS cell, CASE
            WHEN {cell}[-3] = '.' AND try_cast({cell}[-2:] AS UTINYINT) IS NOT NULL
                AND {cell}[-6] != '.' THEN '.'
            WHEN NOT contains({cell}, '.') AND NOT contains({cell}, ',') THEN NULL
            WHEN {point} THEN CASE WHEN {comma} THEN 'either' ELSE '.' END
            WHEN {comma} THEN ',' END AS mark FROM {table.relation})"""
    )
    return found[0], found[1], found[2]


def number_of(column: Column, kind: str) -> str:
    if column.parsed:
        return f"{column.parsed}::{kind}"
    if column.type == "FLOAT":  # by way of text, which gives 0.1 and not 0.100000001
        return f"try_cast({column.name}::VARCHAR AS {kind})"
    if column.numeric or column.bare:
        return f"try_cast({column.name} AS {kind})"
    return number_sql(column.figure, column.mark, kind)


def _money_type(store: Store, table: SourceTable, columns: list[Column]) -> str:
    """Six decimals absorb a float's residue. Wide decimals are slow, so they are a last resort."""
    lengths = [
        f"max(strlen(split_part({column.text}, '{column.mark}', 1)))"
        if not column.numeric
        else f"max(log10(abs({column.name}::DOUBLE) + 1)) + 1"
        for column in columns
    ]
    (longest,) = store.row(f"SELECT greatest({', '.join(lengths)}) FROM {table.relation}")
    return "DECIMAL(18, 6)" if (longest or 0) < 12 else "DECIMAL(30, 6)"


def number_columns(store: Store, table: SourceTable) -> dict[Column, str]:
    """SQL that parses each column of money or quantities, to be kept as `Column.parsed`."""
    money = [table.roles[role] for role in MONEY if role in table.roles]
    kinds = dict.fromkeys(money, _money_type(store, table, money)) if money else {}
    if quantity := table.roles.get("quantity"):
        kinds.setdefault(quantity, "DOUBLE")
    return {
        replace(column, parsed=f"{column.name}_number"): number_of(column, kind)
        for column, kind in kinds.items()
    }


def money_values(
    store: Store, table: SourceTable, numbers: dict[Column, str]
) -> tuple[SourceTable, dict[str, str]]:
    roles = table.roles
    values = {role: str(roles[role].parsed) for role in (*MONEY, "quantity") if role in roles}
    sides = {role: values[role] for role in ("debit", "credit") if role in values}
    if sides and "amount" not in values:
        values |= _from_sides(store, table, sides, numbers)
    elif "side" in roles:
        table, values["amount"] = _directed(store, table, numbers[roles["amount"]])
    elif "amount" in roles and roles["amount"].share(MARKED_DEBIT.search):
        table = replace(table, pays_out_negative=False)
    money = [roles[role] for role in ("amount", "debit", "credit") if role in roles]
    stated = next(filter(None, (currency_in(column.header) for column in money)), table.currency)
    if stated and "currency" in roles and roles["currency"].share(lambda v: v.upper() != stated):
        table = table.without_roles("currency").with_roles(original_currency=roles["currency"])
        values["original_currency"] = f"upper({roles['currency'].text})"
    if currency := _currency(store, table, money, stated):
        values["currency"] = currency
    return table, values


def _directed(store: Store, table: SourceTable, number: str) -> tuple[SourceTable, str]:
    """SQL for the amount with credits negative, unless the amounts already carry their signs."""
    side, amount = table.roles["side"], table.roles["amount"].parsed

    def on_side(sign: int) -> str:
        cells = [quote_text(cell) for cell, own in table.sides.items() if own == sign]
        return f"list_contains([{', '.join(cells)}]::VARCHAR[], coalesce({side.text}, ''))"

    debit, credit = on_side(1), on_side(-1)
    minus_debits, minus_credits, unknown, lines = store.row(
        f"""SELECT avg((amount < 0)::INTEGER) FILTER (debit) > 0.9,
            avg((amount < 0)::INTEGER) FILTER (credit) > 0.9,
            count(*) FILTER (unknown), min(line, 5) FILTER (unknown)
        FROM (SELECT line, {number} AS amount, {debit} AS debit, {credit} AS credit,
                NOT (debit OR credit) AND {side.name} IS NOT NULL AS unknown
            FROM {table.relation})
        WHERE amount != 0"""
    )
    if minus_debits or minus_credits:
        signed = table.without_roles("side").with_roles(sign=side)
        return replace(signed, pays_out_negative=bool(minus_debits)), str(amount)
    if unknown:
        where = some_lines(lines, unknown)
        table = table.warned(f"'{side.header}' says neither debit nor credit on {where}.")
    return table, f"CASE WHEN {credit} THEN -{amount} ELSE {amount} END"


def _from_sides(
    store: Store, table: SourceTable, parsed: dict[str, str], numbers: dict[Column, str]
) -> dict[str, str]:
    """Debit minus credit. Where a side is written with a minus, a plus on it is a reversal."""
    sides = dict(parsed)
    for side, number in parsed.items():
        column = table.roles[side]
        if any((millionths(cell, column.mark) or 0) < 0 for cell in column.sample):
            (signs,) = store.row(f"SELECT sum(sign({numbers[column]})) FROM {table.relation}")
            sides[side] = f"(-{number})" if (signs or 0) < 0 else number
    unread = " OR ".join(f"{sides[s]} IS NULL AND {table.roles[s].name} IS NOT NULL" for s in sides)
    debit, credit = (sides.get(side, "NULL") for side in ("debit", "credit"))
    return sides | {
        "amount": f"""CASE WHEN coalesce({debit}, {credit}) IS NULL THEN NULL
            WHEN ({unread}) AND coalesce({debit}, {credit}) = 0 THEN NULL
            ELSE coalesce({debit}, 0) - coalesce({credit}, 0) END"""
    }


def _currency(
    store: Store, table: SourceTable, money: list[Column], stated: str | None
) -> str | None:
    """From its column, else from the amounts' own signs, else from their header."""
    if column := table.roles.get("currency"):
        cell = column.text
        return f"CASE WHEN {cell} IN ('£', '€') THEN {currency_sql(cell)} ELSE upper({cell}) END"
    if signs := {sign: currency_signs()[sign] for column in money for sign in column.signs}:
        cell = f"coalesce({', '.join(column.text for column in money)})"
        cases = " ".join(
            f"WHEN contains({cell}, {quote_text(sign)}) THEN {quote_text(signs[sign] or stated)}"
            for sign in sorted(signs, key=len, reverse=True)
        )
        usual = stated or (signs[min(signs)] if len(signs) == 1 else None)
        return f"CASE {cases} ELSE coalesce({currency_sql(cell)}, {quote_text(usual)}) END"
    texts = [column.name for column in money if not column.numeric]
    if texts:
        cell = f"coalesce({', '.join(texts)})"
        signs = store.rows(
            f"""SELECT DISTINCT {currency_sql("example")} AS currency FROM (
                SELECT min({cell}) AS example FROM {table.relation}
                WHERE try_cast({cell} AS DOUBLE) IS NULL
                GROUP BY regexp_replace({cell}, '[0-9][0-9.,]*', '0'))
            WHERE currency IS NOT NULL
                AND ({written_with("example", ".")} OR {written_with("example", ",")})"""
        )
        if len(signs) > 1:
            return f"coalesce({currency_sql(cell)}, {quote_text(stated)})"
        if signs and "$" not in signs[0][0]:
            stated = signs[0][0]
    return quote_text(stated) if stated else None
