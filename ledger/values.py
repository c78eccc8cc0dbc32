"""Values: give a table's relation a typed column for each role that it has."""

import re

from .amounts import (
    Mark,
    currency_in,
    currency_sql,
    is_number,
    number_sql,
    other_mark,
    written_with,
)
from .dates import Order, clock_sql, day_text_sql, time_sql
from .order import days_written, decide_order, parse_days
from .roles import BAD_OUTCOMES, CREDIT_WORDS, GOOD_OUTCOMES
from .store import Store, quote_name, quote_text
from .table import Column, Table

TEXT_ROLES = (
    *("vendor", "vendor_id", "bank_account", "address", "category", "account", "account_type"),
    *("description", "invoice", "entry", "source", "user", "approver", "id", "text"),
)
KEPT_AS_TEXT = r"""="(.*)"|'(\d+)"""  # how exports stop Excel from dropping leading zeros
CODE_ROLES = ("vendor_id", "account", "invoice", "entry", "id", "category")


def read_values(store: Store, table: Table, given: Order | None, nearby: set[Order]) -> None:
    roles = table.roles
    values = {role: _text(role, roles[role]) for role in TEXT_ROLES if role in roles}
    if "account_name" in roles:
        values["account"] = _joined(values["account"], roles["account_name"].text)
    if "label" in roles:
        cell = f"lower({roles['label'].text})"
        values["label"] = f"""CASE WHEN regexp_full_match({cell}, '{BAD_OUTCOMES}') THEN true
            WHEN regexp_full_match({cell}, '{GOOD_OUTCOMES}') THEN false END"""
    _find_decimal_marks(store, table)
    values |= _money(store, table)
    joins = ""
    for role, clock in (("date", "time"), ("posted_at", "posted_time")):
        if role in roles:
            day, time, join = _day_and_time(store, table, role, given, nearby)
            if clock in roles:
                time = clock_sql(roles[clock].text)
            joins += join
            if role == "date":
                values["date"] = day
            if time or role == "posted_at":
                moment = f"{day} + coalesce({time or 'NULL'}, TIME '00:00')"
                values["moment" if role == "date" else role] = moment
    typed = "".join(f", {sql} AS {quote_name(name)}" for name, sql in values.items())
    cells = "".join(f", {column.name}" for column in table.columns)
    table.relation = store.save(f"SELECT line {cells} {typed} FROM {table.relation} {joins}")
    table.values = set(values)


def _text(role: str, column: Column) -> str:
    if column.share(lambda value: re.fullmatch(KEPT_AS_TEXT, value)) > 0.5:
        return rf"regexp_replace({column.text}, {quote_text(f'^(?:{KEPT_AS_TEXT})$')}, '\1\2')"
    if role in CODE_ROLES and column.share(lambda value: value.endswith(".0")) > 0.5:
        return rf"regexp_replace({column.text}, '^(\d+)\.0$', '\1')"
    return column.text


def _joined(number: str, name: str) -> str:
    return f"""CASE WHEN contains({name}, {number}) THEN {name}
        ELSE nullif(concat_ws(' ', {number}, {name}), '') END"""


def _day_and_time(
    store: Store, table: Table, role: str, given: Order | None, nearby: set[Order]
) -> tuple[str, str | None, str]:
    """SQL for the day, for the time if there is one, and the join that they need."""
    column = table.roles[role]
    if column.type in ("DATE", "TIMESTAMP"):
        return f"{column.name}::DATE", f"{column.name}::TIME" if column.type != "DATE" else None, ""
    days = days_written(store, table, column)
    order = decide_order(table, days, given, nearby)
    lookup = store.save_rows({"written": "VARCHAR", "day": "DATE"}, parse_days(days, order))
    timed = column.share(lambda value: ":" in value or value[5:6] == "." and is_number(value))
    join = f" LEFT JOIN {lookup} AS {role}_of ON {role}_of.written = {day_text_sql(column.text)}"
    return f"{role}_of.day", time_sql(column.text) if timed else None, join


def _find_decimal_marks(store: Store, table: Table) -> None:
    """1.234 is settled by its column, then by the other money columns, then by the delimiter."""
    roles = ("amount", "debit", "credit", "balance", "unit_price", "quantity")
    columns = {table.roles[r] for r in roles if r in table.roles and not table.roles[r].numeric}
    counts = {column: _count_marks(store, table, column) for column in columns}
    points, commas = (sum(count[place] for count in counts.values()) for place in (0, 1))
    continental = commas > points or (commas == points and table.grid.delimiter == ";")
    for column in table.columns:
        column.mark = "," if continental else "."
    for column, (point, comma, either) in counts.items():
        if point or comma:
            column.mark = "," if comma > point else "."
        if column is table.roles.get("quantity"):
            continue
        if point and comma:
            table.warn(f"'{column.header}' mixes decimal points and decimal commas.")
        elif either and not points and not commas:
            # Money seldom has three decimals, so the mark is likelier to part thousands.
            used: Mark = "," if "," in either else "."
            column.mark = other_mark(used) if used == "," or continental else "."
            if used == "." or continental:
                meaning = "a decimal mark" if column.mark == used else "a thousands mark"
                table.warn(f"The '{used}' in amounts such as {either} is read as {meaning}.")


def _count_marks(store: Store, table: Table, column: Column) -> tuple[int, int, str | None]:
    """Values that need a decimal point, those that need a comma, and one that allows either."""
    cell = column.name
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
    if column.type == "FLOAT":  # by way of text, which gives 0.1 and not 0.100000001
        return f"try_cast({column.name}::VARCHAR AS {kind})"
    if column.numeric or column.bare:
        return f"try_cast({column.name} AS {kind})"
    return number_sql(column.text, column.mark, kind)


def _money_type(store: Store, table: Table, columns: list[Column]) -> str:
    """Six decimals absorb a float's residue. Wide decimals are slow, so they are a last resort."""
    lengths = [
        f"max(strlen(split_part({column.text}, '{column.mark}', 1)))"
        if not column.numeric
        else f"max(log10(abs({column.name}::DOUBLE) + 1)) + 1"
        for column in columns
    ]
    (longest,) = store.row(f"SELECT greatest({', '.join(lengths)}) FROM {table.relation}")
    return "DECIMAL(18, 6)" if (longest or 0) < 12 else "DECIMAL(30, 6)"


def _money(store: Store, table: Table) -> dict[str, str]:
    roles = table.roles
    values = {"quantity": number_of(roles["quantity"], "DOUBLE")} if "quantity" in roles else {}
    money = {r: roles[r] for r in ("amount", "debit", "credit", "unit_price") if r in roles}
    if not money:
        return values
    kind = _money_type(store, table, list(money.values()))
    values |= {role: number_of(column, kind) for role, column in money.items()}
    sides = [role for role in ("debit", "credit") if role in money]
    if sides and "amount" not in money:
        values |= _from_sides(table, {side: values[side] for side in sides})
    elif "side" in roles:
        values["amount"] = _signed_by_side(store, table, values["amount"])
    if currency := _currency(store, table, [c for r, c in money.items() if r != "unit_price"]):
        values["currency"] = currency
    return values


def _signed_by_side(store: Store, table: Table, amount: str) -> str:
    """A debit or credit flag signs an amount, unless the amounts already carry that sign."""
    credit = f"regexp_full_match(lower({table.roles['side'].text}), '{CREDIT_WORDS}')"
    sides = store.rows(
        f"""SELECT avg((amount < 0)::INTEGER) FROM (
            SELECT {amount} AS amount, {credit} AS credit FROM {table.relation})
        WHERE amount != 0 AND credit IS NOT NULL GROUP BY credit"""
    )
    if any(negative > 0.9 for (negative,) in sides):
        table.roles["sign"] = table.roles.pop("side")
        return amount
    return f"CASE WHEN {credit} THEN -{amount} ELSE {amount} END"


def _from_sides(table: Table, sides: dict[str, str]) -> dict[str, str]:
    """Debit minus credit. Some banks print one of the two with a minus, which says nothing more."""
    for side in sides:
        column = table.roles[side]
        if not column.share(lambda v: v.strip("0.,") and not set(v) & set("-(")):
            sides[side] = f"abs({sides[side]})"
    unread = " OR ".join(f"{s} IS NULL AND {table.roles[s].name} IS NOT NULL" for s in sides)
    debit, credit = (side if side in sides else "NULL" for side in ("debit", "credit"))
    return sides | {
        "amount": f"""CASE WHEN coalesce({debit}, {credit}) IS NULL THEN NULL
            WHEN ({unread}) AND coalesce({debit}, {credit}) = 0 THEN NULL
            ELSE coalesce({debit}, 0) - coalesce({credit}, 0) END"""
    }


def _currency(store: Store, table: Table, money: list[Column]) -> str | None:
    """From its column, else from the amounts' own signs, else from their header."""
    stated = next(filter(None, (currency_in(column.header) for column in money)), None)
    if column := table.roles.get("currency"):
        cell = column.text
        if not stated or column.share(lambda value: value.upper() == stated) == 1:
            return (
                f"CASE WHEN {cell} IN ('£', '€') THEN {currency_sql(cell)} ELSE upper({cell}) END"
            )
        del table.roles["currency"]
    texts = [column.name for column in money if not column.numeric]
    if texts:
        cell = f"coalesce({', '.join(texts)})"
        signs = store.rows(
            f"""SELECT DISTINCT {currency_sql("sign")} AS currency
            FROM (SELECT DISTINCT regexp_replace({cell}, '[-0-9.,() ]+', '', 'g') AS sign
                FROM {table.relation} WHERE try_cast({cell} AS DOUBLE) IS NULL AND {cell} != ''
                AND is_amount) WHERE currency IS NOT NULL""".replace(
                "is_amount", f"({written_with(cell, '.')} OR {written_with(cell, ',')})"
            )
        )
        if len(signs) > 1:
            return f"coalesce({currency_sql(cell)}, {quote_text(stated)})"
        if signs and "$" not in signs[0][0]:
            stated = signs[0][0]
    return quote_text(stated) if stated else None
