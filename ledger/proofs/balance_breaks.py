"""Test the running balance on every row, and report where it breaks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from operator import eq

from ..columns.vocabulary import meanings
from ..store import Store
from ..table import MONEY_ROLES, SourceTable
from ..values.money import number_of
from ..wording import some_lines
from .running_balance import Run, best_run

FIGURE = "DECIMAL(18, 4)"
MOST_LISTED = 1_000
ACCOUNT_ROLES = {"account", "account_name", "bank_account", "currency", "unit", "description"}


def check_running_balance(
    store: Store, table: SourceTable, whole: str, stating: Sequence[int]
) -> SourceTable:
    """`stating` holds the lines that only state a balance, and `whole` a relation that has them."""
    if "balance" not in table.roles or not {"amount", "date"} <= table.values or table.size < 2:
        return table
    figures = _figures(store, table, whole, stating)
    if sign := _sign_if_unbroken(store, figures):
        return _with_outcome(store, table, sign, [])
    as_integer = "({}::DECIMAL(24, 4) * 10000)::BIGINT"
    lines, amounts, balances = store.row(
        f"""SELECT list(line),
            list({as_integer.format("amount")}), list({as_integer.format("balance")})
        FROM (FROM {figures} ORDER BY line)"""
    )
    run = best_run(amounts, balances)
    ledger = "section" in table.values or _has_several_accounts(table)
    if ledger:
        run = _either_way(run, balances)
    if not run.holds:
        return _unexplained(table, amounts, balances)
    breaks = _breaks(store, table, lines, run, amounts, balances)
    if not ledger:  # where an account may well have a balance and no rows
        breaks += _moved_by_nothing(lines, run, balances, set(stating))
    return _with_outcome(store, table, run.sign, sorted(breaks))


def _has_several_accounts(table: SourceTable) -> bool:
    return "account" in table.roles and len(table.roles["account"].levels) != 1


def _moved_by_nothing(
    lines: list[int], run: Run, balances: list[int | None], stating: set[int]
) -> list[int]:
    """Rows with no amount, whose balance is neither another row's nor a stated opening one."""
    known, wanted = Counter(balances), set(run.earlier)
    return [
        line
        for line, before, balance in zip(lines, run.earlier, balances, strict=True)
        if before is None and balance is not None and known[balance] < 2
        if not (balance in wanted and (line in stating or line in (lines[0], lines[-1])))
    ]


def _with_outcome(store: Store, table: SourceTable, sign: int, breaks: list[int]) -> SourceTable:
    if table.basis.get("balance") != "proved":
        proof = f"'{table.roles['balance'].header}' is the running balance of the amounts."
        table = table.proving(proof, "balance", *(MONEY_ROLES & table.roles.keys()))
    if sign > 0 and {"debit", "side"} & table.roles.keys():  # a cash book or a card, not a bank's
        (credits,) = store.row(f"SELECT count_if(amount < 0) FROM {table.relation}")
        table = replace(table, pays_out_negative=credits > table.size / 2)
    if breaks or store.row(f"SELECT count(amount) = count(*) FROM {table.relation}")[0]:
        table = table.tied("running balance", not breaks)
    if not breaks:
        return table
    return replace(table, balance_breaks=tuple(breaks[:MOST_LISTED])).warned(
        f"The running balance breaks on {some_lines(breaks)}: "
        "a row is missing, repeated or altered."
    )


def _figures(store: Store, table: SourceTable, whole: str, stating: Sequence[int]) -> str:
    """A table of each line's amount and balance."""

    def figure(role: str) -> str:
        return number_of(table.roles[role], FIGURE)

    amount = "amount"
    if table.basis.get("fee") == "proved":
        sign = "+" if {"debit", "side"} & table.roles.keys() else "-"
        amount += f" {sign} abs(coalesce({figure('fee')}, 0))"
    listed = store.save_lines(stating)
    balance = figure("balance")
    return store.save(
        f"""SELECT line, coalesce(try_cast({amount} AS {FIGURE}), 0) AS amount, {balance} AS balance
        FROM {table.relation}
        UNION ALL SELECT line, 0, {balance} FROM {whole} SEMI JOIN {listed} USING (line)"""
    )


def _sign_if_unbroken(store: Store, figures: str) -> int | None:
    """The usual case, in which every row follows from its neighbour, needs no search."""
    tests = [(sign, f"step = {sign} * amount") for sign in (1, -1)]
    tests += [(sign, f"step = {-sign} * above") for sign in (1, -1)]
    *holds, moves = store.row(
        f"""SELECT {", ".join(f"bool_and(coalesce({test}, false))" for _, test in tests)},
            bool_or(step != 0)
        FROM (SELECT amount, lag(amount) OVER own AS above, balance - lag(balance) OVER own AS step
            FROM {figures} WINDOW own AS (ORDER BY line))
        WHERE above IS NOT NULL"""
    )
    return next(
        (sign for (sign, _), held in zip(tests, holds, strict=True) if held and moves), None
    )


def _either_way(run: Run, balances: list[int | None]) -> Run:
    """A ledger's balances rise with debits in some accounts, and with credits in others."""
    known = set(balances)
    earlier = [
        before
        if before is None or balance is None or before in known or 2 * balance - before not in known
        else 2 * balance - before
        for before, balance in zip(run.earlier, balances, strict=True)
    ]
    following = sum(before is not None and before in known for before in earlier)
    return replace(run, earlier=earlier, following=following)


def _unexplained(table: SourceTable, amounts: list[int], balances: list[int | None]) -> SourceTable:
    """What is left to pay of each invoice is called a balance too."""
    rows = zip(amounts, balances, strict=True)
    outstanding = sum(abs(balance or 0) <= abs(amount) for amount, balance in rows)
    no_statement = {"invoice", "account", "label"} & table.roles.keys()
    if outstanding > len(amounts) / 2 or no_statement or table.size < 4:
        return table
    return table.warned(
        f"'{table.roles['balance'].header}' is not the running sum of the amounts, so rows may be "
        "missing or signs wrong."
    )


def _breaks(
    store: Store,
    table: SourceTable,
    lines: list[int],
    run: Run,
    amounts: list[int],
    balances: list[int | None],
) -> list[int]:
    """The rows that follow from no other balance, but for the first of each account."""
    spare = Counter(balances)
    short = Counter(run.earlier) - spare
    del short[None]
    loose = [row for row, before in enumerate(run.earlier) if before in short]
    # Of rows that need one balance, those beside it have the better claim.
    loose.sort(key=lambda row: run.earlier[row] not in balances[max(row - 1, 0) : row + 2])
    starts: list[int] = []
    for row in loose:
        spare[run.earlier[row]] -= 1
        from_nil = abs(amounts[row]) == abs(balances[row] or 0)
        if spare[run.earlier[row]] < 0 and not from_nil:
            starts.append(lines[row])
    above = sum(map(eq, run.earlier[1:], balances))
    below = sum(map(eq, run.earlier, balances[1:]))
    return sorted(set(starts) - _openings(store, table, starts, upwards=below > above))


def _openings(store: Store, table: SourceTable, starts: list[int], upwards: bool) -> set[int]:
    """Those of these lines that open an account: one for each, on its first day.

    `upwards` says that each row follows from the one below it. If that is also the later one, the
    balances are those before each row, and it is the last day that has nothing to follow from.
    """
    if not starts:
        return set()
    listed = store.save_lines(starts)
    (slope,) = store.row(f"SELECT corr(line, epoch(date)) FROM {table.relation}")
    first_day = "max" if (slope or 0) * (1 if upwards else -1) > 0.95 else "min"

    def first_starts(account: str) -> list[int | None]:
        rows = store.rows(
            f"""SELECT {"max" if upwards else "min"}(line)
                FILTER (line IN (FROM {listed}) AND (date = first_day OR date IS NULL))
            FROM (SELECT line, date, {account} AS own,
                    {first_day}(date) OVER (PARTITION BY own) AS first_day
                FROM {table.relation}
                WHERE amount != 0 AND {table.roles["balance"].name} IS NOT NULL)
            GROUP BY own"""
        )
        return [line for (line,) in rows]

    known = ["1", *(name for name in ("section", "account", "currency") if name in table.values)]
    found = max(({*filter(None, first_starts(name))} for name in known), key=len)
    for column in table.columns if len(found) < len(starts) else ():
        if (
            len(column.levels) > max(len(found), 1)
            and meanings(column.header).keys() <= ACCOUNT_ROLES
        ):
            # Another column parts the accounts only if each of its values opens one.
            lines = first_starts(column.name)
            found = {*filter(None, lines)} if all(lines) else found
    return found
