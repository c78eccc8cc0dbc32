"""A general ledger report signs each amount by its account's normal side. Recover the sides.

Every transaction balances, so once one account's side is known, the others follow.
"""

import re
from collections.abc import Mapping
from decimal import Decimal
from itertools import product

from ..store import Store
from ..table import SourceTable

DEBIT_NORMAL = re.compile(r"(?i)checking|chequing|cash|\bbank\b(?! (loan|over))|receivable|savings")
TRANSACTIONS_USED = 50_000
Sums = dict[str, Decimal]  # one transaction's amounts, by account


def sign_by_account(store: Store, table: SourceTable) -> SourceTable | None:
    """With `amount` as debit minus credit. None if the rows never balance."""
    # Sub-accounts of different parents may share a name, but not a heading.
    account = "concat(section, ' ', account)" if "section" in table.values else "account"
    key = ", ".join(name for name in ("date", "source", "invoice") if name in table.values)
    rows = store.rows(
        f"""SELECT list(name), list(net) FROM (
            SELECT {key}, {account} AS name, sum(amount) AS net FROM {table.relation}
            WHERE account IS NOT NULL GROUP BY ALL HAVING net != 0)
        GROUP BY {key} ORDER BY count(*), {key} LIMIT {TRANSACTIONS_USED}"""
    )
    transactions: list[Sums] = [dict(zip(names, nets, strict=True)) for names, nets in rows]
    in_report_order = f"""SELECT {account} FROM {table.relation} WHERE account IS NOT NULL
        GROUP BY 1 ORDER BY min(line)"""
    names: list[str] = [name for (name,) in store.rows(in_report_order)]
    signs: dict[str, int] = {}
    unsettled = transactions
    for name in sorted(names, key=lambda name: not DEBIT_NORMAL.search(name)):
        if name not in signs:
            signs[name] = 1
            unsettled = _spread(unsettled, signs)
    balanced = sum(not _net(sums, signs) for sums in transactions)
    if balanced <= len(transactions) / 2:
        return None
    credits = store.save_rows({"name": "VARCHAR"}, ([name] for name in names if signs[name] < 0))
    table = table.with_values(
        {"amount": f"CASE WHEN {account} IN (FROM {credits}) THEN -amount ELSE amount END"}
    )
    return table.noted(
        "Amounts are signed by each account's normal side; debits and credits were worked out "
        "from the transactions."
    )


def _net(sums: Sums, signs: Mapping[str, int]) -> Decimal:
    return sum((amount * signs.get(name, 0) for name, amount in sums.items()), Decimal(0))


def _spread(transactions: list[Sums], signs: dict[str, int]) -> list[Sums]:
    """Add each sign that is the only way to balance a transaction. Returns those left open."""
    while True:
        known, still_open = len(signs), list[Sums]()
        for sums in transactions:
            unknown = [name for name in sums if name not in signs]
            if 0 < len(unknown) <= 6 and (net := _net(sums, signs)):
                ways = [
                    dict(zip(unknown, way, strict=True))
                    for way in product((1, -1), repeat=len(unknown))
                ]
                ways = [way for way in ways if net + _net(sums, way) == 0]
                if len(ways) == 1:
                    signs |= ways[0]
                    continue
            if unknown:
                still_open.append(sums)
        transactions = still_open
        if len(signs) == known:
            return transactions
