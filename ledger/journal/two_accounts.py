"""Rows that name both accounts, as DATEV's and Japanese journals do, and so hold two postings."""

import re
from dataclasses import replace

from ..store import Store
from ..table import Column, SourceTable

IBAN = r"[A-Z]{2}\d\d[A-Z\d ]{11,}"
# DATEV marks a general reversal in a column of its own, or by the first of a key's two digits.
REVERSALS = {"reversal": "[1Gg]", "posting_key": r"[23678]\d"}


def is_at_a_bank(column: Column) -> bool:
    return column.share(lambda cell: re.fullmatch(IBAN, cell)) > 0.5


def names_two_accounts(table: SourceTable) -> bool:
    """A statement names two accounts as well: its own, and the other party's."""
    roles = table.roles
    if "contra" not in roles or is_at_a_bank(roles["account"]) or is_at_a_bank(roles["contra"]):
        return False
    return len(roles["account"].levels) != 1 or not {"vendor", "balance"} & roles.keys()


def has_two_amounts(store: Store, table: SourceTable) -> bool:
    """Whether each of the two accounts has an amount of its own."""
    if not {"debit", "credit"} <= table.values:
        return False
    both = "coalesce(debit != 0 AND credit != 0, false)::INTEGER"
    return bool(store.row(f"SELECT avg({both}) > 0.2 FROM {table.relation}")[0])


def as_two_postings(store: Store, table: SourceTable) -> SourceTable:
    contra = table.roles["contra"].text
    if "entry" not in table.values:
        named = [n for n in ("invoice", "account", "amount", "description") if n in table.values]
        digest = f"md5(concat_ws('|', {', '.join(named)}, {contra}))[:8]"
        day = "date" if "date" in table.values else "NULL"
        twin = f"nullif(row_number() OVER (PARTITION BY {day}, {digest} ORDER BY line), 1)"
        entry = f"concat_ws(' ', {day}, {digest}, '(' || {twin} || ')')"
        whole = f"account IS NOT NULL AND {contra} IS NOT NULL"  # or else part of a larger entry
        table = table.with_values(
            {"entry": f"CASE WHEN {whole} THEN {entry} ELSE {day}::VARCHAR END"}
        )
    separate = has_two_amounts(store, table)
    first, second = ("debit", "-credit") if separate else ("amount", "-amount")
    has_first, has_second = f"account IS NOT NULL OR {contra} IS NULL", f"{contra} IS NOT NULL"
    if separate:
        has_first, has_second = "debit != 0 OR account IS NOT NULL", f"credit != 0 OR {has_second}"
    relation = store.save(
        f"""SELECT * REPLACE ({first} AS amount) FROM {table.relation} WHERE {has_first}
        UNION ALL SELECT * REPLACE ({contra} AS account, {second} AS amount)
        FROM {table.relation} WHERE {has_second}"""
    )
    values = table.values - {"debit", "credit"}
    table = replace(table, relation=relation, values=values, copies={}, mirrored=not separate)
    return table.noted("Each row names both accounts, and is read as two postings.")


def apply_reversals(store: Store, table: SourceTable) -> SourceTable:
    """A general reversal keeps its accounts and their sides, and counts as negative on both."""
    marks = [
        f"regexp_full_match({table.roles[role].text}, '{pattern}')"
        for role, pattern in REVERSALS.items()
        if role in table.roles
    ]
    marked = f"coalesce({' OR '.join(marks) or 'false'}, false)"
    if not marks or not store.row(f"SELECT bool_or({marked}) FROM {table.relation}")[0]:
        return table
    negated = {
        n: f"CASE WHEN {marked} THEN -{n} ELSE {n} END" for n in ("amount", "debit", "credit")
    }
    return table.with_values(negated).noted("A Generalumkehr is read as negative on its own sides.")
