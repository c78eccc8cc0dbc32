"""Give a table's relation a typed column for each role that it has."""

import re
from dataclasses import replace

from ..cells.dates import (
    UNIX_TIME,
    Order,
    clock_sql,
    day_text_sql,
    julian_day,
    lacks_year,
    six_digit_days,
    time_sql,
    without_time,
)
from ..columns.shapes import BAD_OUTCOMES, GOOD_OUTCOMES
from ..store import Store, quote_name, quote_text
from ..table import Column, SourceTable
from .date_order import days_written, decide_order, parse_days, year_first
from .money import find_decimal_marks, money_values, number_columns
from .short_dates import Days, read_short_dates

TEXT_ROLES = (
    *("vendor", "vendor_id", "bank_account", "address", "category", "account", "account_type"),
    *("description", "invoice", "entry", "source", "user", "approver", "id", "text"),
    *("matching", "original_currency"),
)
KEPT_AS_TEXT = r"""="(.*)"|'(\d+)"""  # how exports stop Excel from dropping leading zeros
CODE_ROLES = ("vendor_id", "account", "invoice", "entry", "id", "category")


def read_values(
    store: Store, table: SourceTable, given: Order | None, nearby: set[Order]
) -> SourceTable:
    roles = table.roles
    values = {role: _text(role, roles[role]) for role in TEXT_ROLES if role in roles}
    if "account_name" in roles:
        values["account"] = code_and_name(values["account"], roles["account_name"].text)
    if "bank_code" in roles and "bank_account" in roles:
        values["bank_account"] = code_and_account(roles["bank_code"].text, values["bank_account"])
    elif "bank_code" in roles:
        table = table.without_roles("bank_code")
    if "description" in roles and "header_text" in roles:
        values["description"] = f"coalesce({values['description']}, {roles['header_text'].text})"
    if "original_currency" in roles:
        values["original_currency"] = f"upper({values['original_currency']})"
    if "label" in roles:
        cell = f"lower({roles['label'].text})"
        values["label"] = f"""CASE WHEN regexp_full_match({cell}, '{BAD_OUTCOMES}') THEN true
            WHEN regexp_full_match({cell}, '{GOOD_OUTCOMES}') THEN false END"""
    table = find_decimal_marks(store, table)
    numbers = number_columns(store, table)
    table, money = money_values(store, table.with_columns(numbers), numbers)
    values |= money
    joins = ""
    for role, clock in (("date", "time"), ("posted_at", "posted_time")):
        if role in roles:
            table, day, time, join = _day_and_time(store, table, role, given, nearby)
            if clock in roles:
                time = clock_sql(roles[clock].text)
            joins += join
            if role == "date":
                values["date"] = day
            if time or role == "posted_at":
                moment = f"{day} + coalesce({time or 'NULL'}, TIME '00:00')"
                values["moment" if role == "date" else role] = moment
    same = {name: sql for name, sql in values.items() if sql in table.grid.cells}
    parsed = [f"{sql} AS {column.parsed}" for column, sql in numbers.items()]
    typed = [f"{sql} AS {quote_name(n)}" for n, sql in values.items() if n not in same]
    cells = [column.name for column in table.columns]
    stored = store.save(
        f"""SELECT {", ".join(["line", *cells, *(str(c.parsed) for c in numbers), *typed])}
        FROM (SELECT {", ".join(["*", *parsed])} FROM {table.relation}) {joins}"""
    )
    copies = "".join(f", {cell} AS {quote_name(name)}" for name, cell in same.items())
    relation = f"(SELECT * {copies} FROM {stored})"
    return replace(table, relation=relation, values=frozenset(values), copies=same)


def _text(role: str, column: Column) -> str:
    if column.share(lambda value: re.fullmatch(KEPT_AS_TEXT, value)) > 0.5:
        return rf"regexp_replace({column.text}, {quote_text(f'^(?:{KEPT_AS_TEXT})$')}, '\1\2')"
    if role in CODE_ROLES and column.share(lambda value: value.endswith(".0")) > 0.5:
        return rf"regexp_replace({column.text}, '^(\d+)\.0$', '\1')"
    return column.text


def code_and_name(number: str, name: str) -> str:
    return f"""CASE WHEN contains({name}, {number}) THEN {name}
        ELSE nullif(concat_ws(' ', {number}, {name}), '') END"""


def code_and_account(code: str, account: str) -> str:
    """An IBAN holds its bank's code already."""
    return rf"""CASE WHEN regexp_matches({account}, '^[A-Za-z]{{2}}\d\d') THEN {account}
        WHEN {account} IS NOT NULL THEN concat_ws(' ', {code}, {account}) END"""


def _read_days(
    table: SourceTable, days: list[str], given: Order | None, nearby: set[Order]
) -> tuple[SourceTable, Days]:
    julian = [(text, day) for text in days if (day := julian_day(text))]
    if len(julian) > 0.9 * len(days) and not all(six_digit_days(text) for text, _ in julian):
        return table.noted(f"Dates such as {julian[0][0]} are read as JD Edwards' Julian."), julian
    bare = {day: re.sub(r"^(\d\d)(\d\d)(\d\d)$", r"\1/\2/\3", without_time(day)) for day in days}
    distinct = sorted(set(bare.values()))
    if not given and (read := year_first(distinct)):
        doubt = f"Dates such as {read[0][0]} are read year first."
        table = table.warned(f"{doubt} If not, give --date-order.")
    else:
        table, order = decide_order(table, distinct, given, nearby)
        read = parse_days(distinct, order)
    found = dict(read)
    return table, [(day, found[text]) for day, text in bare.items() if text in found]


def _day_and_time(
    store: Store, table: SourceTable, role: str, given: Order | None, nearby: set[Order]
) -> tuple[SourceTable, str, str | None, str]:
    """SQL for the day, for the time if there is one, and the join that they need."""
    column = table.roles[role]
    if column.type in ("DATE", "TIMESTAMP"):
        time = f"{column.name}::TIME" if column.type == "TIMESTAMP" else None
        return table, f"{column.name}::DATE", time, ""
    days = days_written(store, table, column)
    if column.share(lacks_year) > 0.5:
        table, read = read_short_dates(table, days, given, nearby)
    else:
        table, read = _read_days(table, days, given, nearby)
    if read and UNIX_TIME.fullmatch(read[0][0]):
        table = table.noted(f"{column.header!r} is read as Unix time, in UTC.")
    lookup = store.save_rows({"written": "VARCHAR", "day": "DATE"}, read)
    timed = column.share(lambda value: re.search(r":|^\d{5}\.|^\d{10}", value))
    join = f" LEFT JOIN {lookup} AS {role}_of ON {role}_of.written = {day_text_sql(column.text)}"
    return table, f"{role}_of.day", time_sql(column.text) if timed else None, join
