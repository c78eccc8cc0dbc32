"""A column that is the running sum of another is a balance, and proves the amount and its sign.

A row follows on when its balance, less its amount, is the balance of some other row. That needs no
order, so it holds for files that run newest first or mix several accounts.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import eq

from ..columns.vocabulary import meanings
from ..table import Column, SourceTable
from .excerpt import Excerpt, Figures
from .signings import Signing, directed, pairs, possible_sides, single, singles, unsigned


@dataclass(frozen=True)
class Run:
    """How a column of balances follows from the amounts."""

    sign: int  # 1 if a positive amount raises the balance
    earlier: Figures  # for each row, the balance that must have come before it
    following: int  # the rows for which there is such a balance
    tested: int

    @property
    def holds(self) -> bool:
        return self.following > 0 and self.following >= (self.tested - 1) / 2


@dataclass(frozen=True)
class BalanceProof:
    signing: Signing
    balance: Column
    run: Run


def best_run(amounts: Sequence[int], balances: Figures) -> Run:
    """Of both signs and, where a balance is printed only now and then, of both orders."""
    known = Counter(balances)
    del known[None]
    runs: list[Run] = []
    for moves in _movements(amounts, balances):
        for sign in (1, -1):
            earlier = [
                balance - sign * move if move and balance is not None else None
                for balance, move in zip(balances, moves, strict=True)
            ]
            wanted = Counter(earlier)
            del wanted[None]
            runs.append(Run(sign, earlier, (wanted & known).total(), wanted.total()))
            if runs[-1].following >= max(known.total() - 1, 2):
                return runs[-1]
    return max(runs, key=lambda run: run.following)


def _movements(amounts: Sequence[int], balances: Figures) -> Iterator[Sequence[int]]:
    yield amounts
    if None in balances or sum(map(eq, balances, balances[1:])) > len(balances) / 5:
        yield _since_last_balance(amounts, balances)
        yield _since_last_balance(amounts[::-1], balances[::-1])[::-1]


def _since_last_balance(amounts: Sequence[int], balances: Figures) -> list[int]:
    """A day's closing balance may stand on its last row only, or on each of them."""
    moves: list[int] = []
    move = 0
    for amount, balance, following in zip(amounts, balances, [*balances[1:], None], strict=True):
        move += amount
        closes = balance is not None and balance != following
        moves.append(move if closes else 0)
        if closes:
            move = 0
    return moves


def prove_by_balance(
    table: SourceTable, excerpt: Excerpt, named: Signing | None, fixed: bool
) -> BalanceProof | None:
    """The signing that explains the most balances. With `fixed`, only the named one is tried."""
    best: BalanceProof | None = None
    for balance, figures in excerpt.figures.items():
        if len(set(figures)) < max(2, sum(figure is not None for figure in figures) / 4):
            continue
        headed = "balance" in meanings(balance.header)
        if not headed and {"debit", "credit"} & meanings(balance.header).keys():
            continue
        for signing in (
            filter(None, [named]) if fixed else _signings(table, excerpt, named, balance)
        ):
            if balance in signing.columns:
                continue
            run = best_run(signing.amounts, figures)
            # Of a balance before and a balance after, the latter stands on the right.
            tie = bool(best and best.signing.roles == signing.roles and best.balance != balance)
            if not run.holds or (best and run.following + tie <= best.run.following):
                continue
            if (headed and signing is named) or _is_no_accident(signing, figures, run):
                best = BalanceProof(signing, balance, run)
    return best


def _is_no_accident(signing: Signing, balances: Figures, run: Run) -> bool:
    """Small whole numbers beside a counter follow on by chance, and then do so in any order."""
    rows = [(abs(a), abs(b)) for a, b in zip(signing.amounts, balances, strict=True) if b]
    if sum(amount == balance for amount, balance in rows) >= len(rows) / 2:
        return False  # another copy of the amounts
    half = len(signing.amounts) // 2
    by_chance = best_run(signing.amounts[half:] + signing.amounts[:half], balances).following
    return run.following >= 2 and by_chance < run.following / 2


def _signings(
    table: SourceTable, excerpt: Excerpt, named: Signing | None, balance: Column
) -> Iterator[Signing]:
    """In order of preference, should two explain as many rows."""
    if named:
        yield named
    if named and (fee := table.roles.get("fee")):
        fees = single(excerpt, fee).amounts
        for sign in (-1, 1):
            net = [a + sign * abs(fee) for a, fee in zip(named.amounts, fees, strict=True)]
            yield replace(named, roles={**named.roles, "fee": fee}, amounts=net)
    yield from pairs(table, excerpt)
    yield from singles(excerpt)
    for amount in unsigned(excerpt):
        for side in possible_sides(table, excerpt) if amount != balance else ():
            sides = _sides_shown(excerpt, amount, side, balance)
            if len(set(sides.values())) == 2:
                yield directed(excerpt, amount, side, sides)


def _sides_shown(excerpt: Excerpt, amount: Column, side: Column, balance: Column) -> dict[str, int]:
    """For each value of `side`, 1 if its rows lower the balance and -1 if they raise it."""
    known = set(excerpt.figures[balance])
    votes: Counter[str] = Counter()
    rows = zip(excerpt.cells[side], excerpt.figures[amount], excerpt.figures[balance], strict=True)
    for cell, figure, after in rows:
        if figure and after is not None:
            votes[cell or ""] += (after + figure in known) - (after - figure in known)
    return {cell: 1 if vote > 0 else -1 for cell, vote in votes.items() if vote}
