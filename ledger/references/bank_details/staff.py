"""Find the bank details in a staff list, and mask them throughout the book."""

import re
from dataclasses import replace

from ...book import Book
from ...cells.dates import is_date
from ...store import Store, quote_name
from ...table import MONEY_ROLES, Column, SourceTable
from ..stored import PLACE
from .masking import Mask, hide_columns

BANKING = re.compile(r"(?i)bank|banc|banq|iban|acc(oun)?t|a/c|konto|compte|cuenta|conto|rekening")
UNMASKED = {*PLACE, "table_number", "date", "unit_price", "quantity", "posted_at", *MONEY_ROLES}


def _may_be_account(column: Column) -> bool:
    """Of a column of the staff list that is no known field. In doubt, it is masked."""
    numbers = column.share(
        lambda cell: re.fullmatch(r"[A-Z]{0,6}[\d -]{8,}", cell) and not is_date(cell)
    )
    has_digits = column.share(re.compile(r"\d").search) > 0
    return numbers > 0.5 or (has_digits and bool(BANKING.search(column.header)))


def mask_staff(store: Store, book: Book, tables: list[SourceTable]) -> None:
    """Findings show a member of staff by the columns that were matched, and so never their pay."""
    reference = book.references["staff"]
    stored = {name.lower().removesuffix("_original"): name for name in reference.columns}
    fields = {
        stored[column.header.lower().removesuffix("_original")]: next(
            (field for field, held in table.roles.items() if held == column),
            "other account" if _may_be_account(column) else None,
        )
        for table in tables
        for column in table.columns
    }
    others = [name for name, field in fields.items() if field == "other account"]
    cells = " UNION ALL ".join(
        f"SELECT {quote_name(name)} AS cell FROM staff"
        for name in ("bank_account", "iban", *others)
    )
    mask = book.masked = Mask(store, cells)
    accounts = [name for name, field in fields.items() if field in ("bank_account", "iban")]
    codes = [name for name, field in fields.items() if field == "bank_code"]
    hide_columns(store, "staff", ["bank_account", "iban", *accounts], codes + others)
    shown = tuple(name for name, field in fields.items() if field not in (None, "personal"))
    book.references["staff"] = replace(reference, columns=shown)
    spared = UNMASKED | {name for name, role in book.columns.items() if role in UNMASKED}
    for table in ("stored_lines", *book.references):
        hidden = {"bank_account", "iban", *accounts, *codes, *others} if table == "staff" else ()
        mask.apply(store, table, spared.union(hidden))
    types = store.types("stored_lines")
    for name, role in book.columns.items():
        value = "amount" if role in MONEY_ROLES else role
        if role in UNMASKED and value in types and types.get(name) == "VARCHAR":
            mask.apply_to_unread(store, "stored_lines", name, value)
    for source in book.sources:
        for remarks in (source.warnings, source.notes, source.proofs):
            remarks[:] = map(mask, remarks)
        source.columns = {role: mask(header) for role, header in source.columns.items()}
        if source.unsettled:
            source.unsettled.rows = [list(map(mask, row)) for row in source.unsettled.rows]
    book.failures = {file: mask(why) for file, why in book.failures.items()}
