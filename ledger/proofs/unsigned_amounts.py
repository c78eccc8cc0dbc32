"""Where amounts have no signs and no column of directions, the balance still shows each one."""

from dataclasses import replace

from ..cells.amounts import usual_mark
from ..store import Store
from ..table import Column, SourceTable
from ..values.money import number_of
from .excerpt import Excerpt
from .running_balance import best_run

SIDES = {"out": 1, "in": -1}


def sign_by_balance(store: Store, table: SourceTable, excerpt: Excerpt) -> SourceTable:
    """With a column of directions, worked out from whether each row raised the balance."""
    roles = table.roles
    amount, balance = roles.get("amount"), roles.get("balance")
    if amount not in excerpt.figures or balance not in excerpt.figures or table.balanced:
        return table
    assert amount and balance
    amounts, balances = [a or 0 for a in excerpt.figures[amount]], excerpt.figures[balance]
    if {"side", "split", "account"} & roles.keys() or min(amounts) < 0:
        return table
    before = balances[:-1]
    steps = [
        a - b if a is not None and b is not None else 0
        for a, b in zip(balances[1:], before, strict=True)
    ]
    forwards, backwards = (
        sum(abs(step) == size != 0 for step, size in zip(steps, sizes, strict=True))
        for sizes in (amounts[1:], amounts[:-1])
    )
    if max(forwards, backwards) <= max(best_run(amounts, balances).following, 0.9 * len(steps), 2):
        return table
    figure = number_of(replace(balance, mark=usual_mark(balance.sample)), "DECIMAL(18, 6)")
    order = "line" if forwards > backwards else "line DESC"
    side = Column("Direction (from the balance)", "direction", "VARCHAR", filled=table.size)
    relation = store.save(
        f"""SELECT *, CASE sign({figure} - lag({figure} IGNORE NULLS) OVER (ORDER BY {order}))
            WHEN 1 THEN 'in' WHEN -1 THEN 'out' ELSE 'unknown' END AS {side.name}
        FROM {table.relation}"""
    )
    table = replace(
        table, relation=relation, columns=[*table.columns, side], sides=SIDES, proofs=()
    )
    proof = f"'{balance.header}' moves by '{amount.header}', and so gives it its sign."
    return table.with_roles(side=side).proving(proof, "amount", "side", "balance")
