"""Prove statements: the lines join each one's balances, and each opens where the last closed."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

from ...proofs.stated_balances import STATED_BALANCES
from ...table import SourceTable
from .statement import Balance, Statement

Account = tuple[str | None, str | None]  # its number and currency
MOST_WARNINGS = 10


def proved(table: SourceTable, statements: Sequence[Statement]) -> SourceTable:
    breaks = list(_breaks(statements))
    doubts = [doubt for one in statements if (doubt := _doubt(one))] + breaks
    table = table.warned(*doubts[:MOST_WARNINGS])
    if len(doubts) > MOST_WARNINGS:
        table = table.warned(f"And {len(doubts) - MOST_WARNINGS:,} more such differences.")
    if breaks or any(_in_one_currency(one) and _doubt(one) for one in statements):
        return table.tied(STATED_BALANCES, False)
    if not all(one.opening for one in statements):
        return table.noted("It states no opening balance, so its lines cannot be proved complete.")
    if doubts:
        return table
    which = "its" if len(statements) == 1 else "each"
    proof = f"The lines take {which} statement from its opening to its closing balance."
    return table.tied(STATED_BALANCES, True).proving(proof, "amount")


def _in_one_currency(statement: Statement) -> bool:
    parts = [statement.opening, statement.closing, *statement.movements]
    return len({part.currency for part in parts if part and part.currency}) < 2


def _doubt(statement: Statement) -> str | None:
    opening, closing = statement.opening, statement.closing
    about = f"The statement on line {statement.line}"
    if not opening:
        return None
    if not closing:
        return f"{about} has no closing balance, so it may be cut short."
    if not _in_one_currency(statement):
        return f"{about} has balances and lines in different currencies, so it cannot be proved."
    moved = sum((movement.amount or 0 for movement in statement.movements), Decimal(0))
    if gap := opening.amount + moved - closing.amount:
        return (
            f"{about} opens at {opening.amount:,.2f} and its lines add {moved:,.2f}, but it closes "
            f"at {closing.amount:,.2f} on line {closing.line}: a difference of {abs(gap):,.2f}."
        )
    return None


def gaps_between(files: Mapping[str, Sequence[Statement]]) -> Iterator[tuple[str, str]]:
    """Each file that opens at a balance at which no other file closed, and what to say of it."""
    ends: dict[Account, list[tuple[Balance, Balance, str]]] = {}
    for file, statements in files.items():
        for key, run in _runs(statements).items():
            ends.setdefault(key, []).append((run[0][0], run[-1][1], file))
    for run in ends.values():
        run.sort(key=lambda end: (str(end[0].date), str(end[1].date)))
        closings = {closing.amount for _, closing, _ in run}
        for (_, closing, before), (opening, _, file) in pairwise(run):
            overlap = str(opening.date) < str(closing.date) or not opening.date
            if opening.amount not in closings and not overlap:
                yield file, _break(opening, closing, Path(before).name)


def _breaks(statements: Sequence[Statement]) -> Iterator[str]:
    """Each statement of an account opens where the one before it closed."""
    for run in _runs(statements).values():
        for (_, closing), (opening, _) in pairwise(run):
            if closing.amount != opening.amount:
                yield _break(opening, closing, "the statement before")


def _runs(statements: Sequence[Statement]) -> dict[Account, list[tuple[Balance, Balance]]]:
    """Each account's opening and closing balances, in order of date."""
    runs: dict[Account, list[tuple[Balance, Balance]]] = {}
    for one in statements:
        if one.opening and one.closing:
            account = one.account, one.opening.currency
            runs.setdefault(account, []).append((one.opening, one.closing))
    return {key: sorted(run, key=lambda ends: str(ends[1].date)) for key, run in runs.items()}


def _break(opening: Balance, closing: Balance, before: str) -> str:
    return (
        f"The balance on line {opening.line} opens at {opening.amount:,.2f}, but {before} closed "
        f"at {closing.amount:,.2f}: a statement may be missing or repeated."
    )
