"""What must be known of columns before they get roles, beyond a sample of their values."""

import re
from dataclasses import replace

from ..cells.amounts import is_number
from ..cells.locales import currency_signs
from ..store import Store
from ..table import LEADING_COLUMNS, MONEY_ROLES, Column, SourceTable
from .vocabulary import meanings

MOST_LEVELS = 24
SIGNED = re.compile(
    r"[-+(\s]*([^\d\s()+-]{0,5}?)\.?[-\s]*(\d[\d.,'\s]*?)\s*([^\d\s().,+-]{0,5})[-.)\s]*"
)


def with_levels(store: Store, table: SourceTable) -> SourceTable:
    """Every value of the columns that have few, since the rare one may be VOID or a credit."""
    few = [
        column
        for place, column in enumerate(table.columns)
        if column.filled and column.distinct <= MOST_LEVELS
        if place < LEADING_COLUMNS or meanings(column.header)
    ]
    if not few:
        return table
    counts = ", ".join(f"histogram({column.name})" for column in few)
    texts = ", ".join(f"{column.text} AS {column.name}" for column in few)
    found = store.row(f"SELECT {counts} FROM (SELECT {texts} FROM {table.relation})")
    return table.with_columns(
        replace(column, levels=levels) for column, levels in zip(few, found, strict=True)
    )


def with_currency_signs(table: SourceTable) -> SourceTable:
    """Amounts such as `Rp 109.000`, whose signs are too many for the grammar of numbers."""
    return table.with_columns(filter(None, map(_with_signs, table.leading_columns)))


def _with_signs(column: Column) -> Column | None:
    odd = [cell for cell in column.sample if len(cell) < 40 and not is_number(cell)]
    found = [match for cell in odd if (match := SIGNED.fullmatch(cell))]
    if not found or len(found) < 0.8 * len(odd):
        return None
    roles = meanings(column.header).keys()
    marked = sum(bool(re.search(r"\d[.,]\d\d", match[2])) for match in found) > len(found) / 4
    if not roles & {*MONEY_ROLES, "balance", "fee", "unit_price"} and (roles or not marked):
        return None
    signs = sorted({match[1] or match[3] for match in found} & currency_signs().keys())
    signed = replace(column, signs=tuple(signs))
    sample = [re.sub(signed.sign_pattern, "", cell).strip() for cell in column.sample]
    return replace(signed, sample=sample) if signs else None
