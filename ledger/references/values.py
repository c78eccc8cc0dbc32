"""A reference table's rows, with typed standard columns before the file's own."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from ..cells.amounts import is_number, number_sql
from ..cells.dates import Order, day_text_sql
from ..source import ReadError
from ..store import Store, quote_name, quote_text
from ..table import Column, SourceTable
from ..values.date_order import days_written, decide_order, parse_days
from ..values.typed_columns import code_and_account
from ..wording import some_lines
from .recognising.kinds import DATES, FORMS, NUMBERS
from .stored import PLACE

MONEY = "DECIMAL(18, 4)"
YES = "y|yes|true|t|1|x|j|ja|o|oui|s|si|sim|wahr|vrai|active|aktiv|actif|approved"
NO = r"n|no|false|f|0|nein|non|nee|nao|falsch|faux|none|never|-|n/a|active|open|not .*|unblocked"
STOPPED = (
    r"block|hold|inactiv|inaktiv|inactif|inattiv|inactief|inativ|suspend|disabled|deactiv|closed"
    r"|barred|banned|blacklist|terminated|deleted|archived|frozen|stop|do not|reject|gesperrt"
    r"|bloqu|blocc|geblok|baja|^[ibh]$"
)
TOTAL = r"(grand |sub ?|report )?(totals?|totaux|totaal|totale|summen?|gesamt(summe)?)\b.*"
FOOTER = r".{50}|\b(end of|page \d|report|records?|rows|printed|generated|basis|seite \d)|\d:\d\d"
SAP_RETURNS = ("102", "122", "161")  # movement types that take goods back out


@dataclass(frozen=True)
class Dating:
    given: Order | None
    nearby: set[Order]  # proven by the other files


@dataclass(frozen=True)
class Piece:
    """The rows that one grid gives to a reference table."""

    kind: str
    table: SourceTable
    standard: Mapping[str, str]  # column -> SQL
    own: Mapping[str, str]  # header -> SQL


def read_piece(store: Store, table: SourceTable, kind: str, dating: Dating) -> Piece:
    table = without_furniture(store, table, kind)
    values: dict[str, str] = {}
    for field, column in table.roles.items():
        if field in DATES:
            table, values[field] = with_day(store, table, column, dating)
        else:
            values[field] = number(table, column) if field in NUMBERS else text(column)
    table = table.warned(*_unread(store, table, values))
    values |= _composed(values)
    standard = {
        name: next((values[field] for field in fields if field in values), _null(fields[0]))
        for name, fields in FORMS[kind].columns.items()
    }
    return piece_of(kind, table, standard)


def piece_of(kind: str, table: SourceTable, standard: Mapping[str, str]) -> Piece:
    own = {column.header: column.text for column in table.columns}
    return Piece(kind, table, standard, own)


def without_furniture(store: Store, table: SourceTable, kind: str) -> SourceTable:
    """Without blank lines, repeated headers, totals and footers, which are listed."""
    keys = [table.roles[f] for group in FORMS[kind].needs for f in group if f in table.roles]
    key = f"coalesce({', '.join(column.text for column in keys)})"
    filled = " + ".join(f"({column.name} IS NOT NULL)::INTEGER" for column in table.columns)
    full = sum(column.filled > table.size / 2 for column in table.columns)
    heading = " AND ".join(f"{c.text} = {quote_text(c.written)}" for c in keys if c.written)
    is_total = f"regexp_full_match(lower({key}), '{TOTAL}')"
    if kind != "trial_balance":  # Total is also a company
        is_total += f" AND {filled} < {min(full, 4)}"
    lone = f"{filled} = 1 AND {full > 2} AND regexp_matches(lower({key}), '{FOOTER}')"
    reasons = store.rows(
        f"""SELECT line, CASE WHEN {filled} = 0 THEN 'blank line'
            WHEN {heading or "false"} THEN 'repeated header' WHEN {is_total} THEN 'total'
            WHEN {key} IS NULL OR {lone} THEN 'heading or note' END AS reason
        FROM {table.relation} WHERE reason IS NOT NULL"""
    )
    table = table.without_lines(store, dict(reasons))
    return replace(table, size=store.row(f"SELECT count(*) FROM {table.relation}")[0])


def text(column: Column) -> str:
    """Without what stops a spreadsheet from dropping leading zeros, or a float's .0."""
    if column.share(re.compile(r"""=".*"|'\d+|\d+\.0""").fullmatch):
        return rf"""regexp_replace({column.text}, '^(?:="(.*)"|''(\d+)|(\d+)\.0)$', '\1\2\3')"""
    return column.text


def number(table: SourceTable, column: Column) -> str:
    if column.numeric:
        return f"try_cast({column.name} AS {MONEY})"
    figures = [cell for other in table.columns for cell in other.sample if is_number(cell)]
    commas, points = (
        sum(bool(re.search(rf"\d[{mark}](\d\d?|\d{{4}})\D*$", cell)) for cell in figures)
        for mark in ",."
    )
    continental = commas > points or (commas == points and table.grid.delimiter == ";")
    return number_sql(column.text, "," if continental else ".", MONEY)


def with_day(
    store: Store, table: SourceTable, column: Column, dating: Dating
) -> tuple[SourceTable, str]:
    """The table, joined to what its dates mean, and the SQL for them."""
    if column.type in ("DATE", "TIMESTAMP"):
        return table, f"{column.name}::DATE"
    days = days_written(store, table, column)
    try:
        table, order = decide_order(table, days, dating.given, dating.nearby)
    except ReadError as doubt:  # the rest of the table is still of use
        return table.warned(f"'{column.header}' was not read: {doubt}."), "NULL::DATE"
    lookup = store.save_rows({"written": "VARCHAR", "day": "DATE"}, parse_days(days, order))
    name = f"{column.name}_day"
    relation = f"""(SELECT own.*, days.day AS {name} FROM {table.relation} AS own
        LEFT JOIN {lookup} AS days ON days.written = {day_text_sql(column.text)})"""
    return replace(table, relation=relation), name


def _unread(store: Store, table: SourceTable, values: Mapping[str, str]) -> list[str]:
    doubts: list[str] = []
    for field in sorted(values.keys() & (DATES | NUMBERS)):
        if values[field] == _null(field):
            continue
        column = table.roles[field]
        (lines,) = store.row(
            f"""SELECT list(line ORDER BY line) FROM {table.relation} WHERE {values[field]} IS NULL
            AND regexp_matches({column.text}, '[1-9]')
            AND NOT regexp_matches({column.text}, '9999|2999|4712|1900|1899|1753|0001')"""
        )
        if lines:
            doubts.append(f"'{column.header}' could not be read on {some_lines(lines)}.")
    return doubts


def _null(field: str) -> str:
    kind = "DATE" if field in DATES else MONEY if field in NUMBERS else "VARCHAR"
    return f"NULL::{kind}"


def _composed(values: Mapping[str, str]) -> dict[str, str]:
    """The standard columns that several fields make up."""

    def joined(gap: str, fields: Collection[str]) -> str:
        cells = ", ".join(values.get(field, "NULL") for field in fields)
        return f"nullif(concat_ws('{gap}', {cells}), '')"

    def says(field: str, pattern: str) -> str:
        return f"regexp_full_match(lower({values.get(field, _null(field))}), '{pattern}')"

    made: dict[str, str] = {}
    if "last_name" in values or "first_name" in values:
        whole = values.get("name", "NULL")
        parts = joined(" ", [f if f in values else "name" for f in ("first_name", "last_name")])
        made["name"] = f"coalesce({parts}, {whole})"
    if "bank_account" in values:
        code = values.get("bank_code", "NULL")
        made["bank_account"] = code_and_account(code, values["bank_account"])
    if "address" in values:
        rest = joined(", ", ("address_2", "city", "postcode"))
        made["address"] = f"{joined(' ', ('address', 'house'))} || coalesce(', ' || {rest}, '')"
    if values.keys() & {"blocked", "active", "status"}:
        made["blocked"] = f"""coalesce(NOT {says("blocked", NO)} OR NOT {says("active", YES)}
            OR {says("status", f"(.* )?({STOPPED}).*")} AND NOT {says("status", NO)}, false)"""
    else:
        made["blocked"] = "NULL::BOOLEAN"
    if "price_unit" in values and "unit_price" in values:
        per = f"coalesce(nullif({values['price_unit']}, 0), 1)"
        made["unit_price"] = f"({values['unit_price']} / {per})::{MONEY}"
    if "movement_type" in values:
        sign = f"if({values['movement_type']} IN {SAP_RETURNS}, -1, 1)"
        made |= {f: f"{sign} * abs({values[f]})" for f in ("quantity", "amount") if f in values}
    return made


def rows_sql(pieces: list[Piece]) -> tuple[str, list[str]]:
    """The pieces of one table as one relation, and the names of the files' own columns in it."""
    reserved = {*PLACE, *(n for p in pieces for n in p.standard)}
    names: dict[str, str] = {}
    selects: list[str] = []
    for piece in pieces:
        cells = [
            f"{quote_text(piece.table.source.file)} AS file",
            f"{quote_text(piece.table.grid.sheet)} AS sheet, line",
            *(f"{sql} AS {quote_name(name)}" for name, sql in piece.standard.items()),
        ]
        for header, sql in piece.own.items():
            name = f"{header}_original" if header.lower() in reserved else header
            cells.append(f"{sql} AS {quote_name(names.setdefault(name.lower(), name))}")
        selects.append(f"SELECT {', '.join(cells)} FROM {piece.table.relation}")
    return f"({' UNION ALL BY NAME '.join(selects)})", list(names.values())
