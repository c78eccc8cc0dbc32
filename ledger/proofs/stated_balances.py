"""A statement with no running balance may still give an opening and a closing one."""

from collections.abc import Sequence

from ..store import Store
from ..table import SourceTable
from ..wording import money

STATED_BALANCES = "opening and closing balances"  # as a control


def unlabelled_balances(store: Store, table: SourceTable) -> list[int]:
    """The first and last lines, if the rows between lead from the one's amount to the other's."""
    if not {"date", "amount"} <= table.values or {"balance", "account"} & table.roles.keys():
        return []
    start, end, first, last, total = store.row(
        f"""SELECT min(line), max(line), min_by(amount, line), max_by(amount, line), sum(amount)
        FROM {table.relation} WHERE amount IS NOT NULL"""
    )
    if not first or not last or not 0 < abs(total - first - last) == abs(last - first):
        return []
    # Among round sums it could be chance, and in a table that cancels out it is no balance.
    (endings,) = store.row(f"SELECT count(DISTINCT abs(amount) % 100) FROM {table.relation}")
    return [start, end] if endings > 6 and total else []


def check_stated_balances(
    store: Store, table: SourceTable, whole: str, stating: Sequence[int]
) -> SourceTable:
    """`stating` holds the lines that only state a balance, and `whole` a relation that has them."""
    if len(stating) < 2 or "amount" not in table.values or "balance" in table.roles:
        return table
    if "section" in table.values or table.balanced or not table.size:
        return table
    listed = store.save_lines(stating)
    stated = store.rows(
        f"""SELECT line, amount FROM {whole} SEMI JOIN {listed} USING (line)
        WHERE amount IS NOT NULL ORDER BY line"""
    )
    if len(stated) < 2:
        return table
    (moved,) = store.row(f"SELECT abs(coalesce(sum(amount), 0)) FROM {table.relation}")
    (first_line, first), (last_line, last) = stated[0], stated[-1]
    # A cash book writes its closing balance on the other side.
    if moved in (abs(last - first), abs(last + first)):
        proof = "The rows lead from the opening balance to the closing one."
        return table.tied(STATED_BALANCES, True).proving(proof)
    if len(stated) > 2:  # of several accounts, perhaps
        return table
    return table.tied(STATED_BALANCES, False).warned(
        f"The balances on lines {first_line} and {last_line} differ by "
        f"{money(abs(last - first)):,}, but the rows add up to {money(moved):,}."
    )
