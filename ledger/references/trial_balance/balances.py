"""Read a trial balance: its rows, and the balances that it states at each moment."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from ...cells.dates import Order
from ...store import Store
from ...table import SourceTable
from ..recognising.balance_columns import BalanceColumn, balance_columns, days_in, names_a_month
from ..recognising.recognition import other_columns
from ..recognising.vocabulary import names_in
from ..values import MONEY, Dating, Piece, number, piece_of, text, without_furniture

PRINTED = re.compile(r"(?i)printed|run (on|date|at)|generated|exported|gedruckt|edit[eé]|\d:\d\d")
Row = tuple[Any, ...]


@dataclass(frozen=True)
class Balance:
    line: int
    account: str | None
    name: str | None
    type: str | None
    amount: Decimal  # a debit is positive


@dataclass(frozen=True)
class Balances:
    """What one trial balance says of every account at one moment."""

    file: str
    sheet: str | None
    rows: list[Balance]
    days: list[date]  # those that its header, else its title, else its name gives
    is_opening: bool
    is_exact: bool  # dated to the day or month, and not just by a year
    opening: "Balances | None" = None  # from the same rows


def read_balances(store: Store, table: SourceTable, dating: Dating) -> tuple[Piece, list[Balances]]:
    order: Order = dating.given or ("mdy" if dating.nearby == {"mdy"} else "dmy")
    money = balance_columns(other_columns(table), order)
    table = without_furniture(store, table, "trial_balance")
    names = {
        name: text(table.roles[name]) if name in table.roles else "NULL::VARCHAR"
        for name in ("account", "account_name", "account_type", "as_of")
    }
    groups: defaultdict[tuple[str, date | None], list[BalanceColumn]] = defaultdict(list)
    for column in money:
        groups[column.moment, column.day].append(column)
    figures = {key: _net(table, columns) for key, columns in groups.items()}

    def by_day(wanted: str) -> dict[date | None, str]:
        return {day: sql for (moment, day), sql in figures.items() if moment == wanted}

    openings = by_day("opening") or by_day("earlier")
    opened, opening = next(iter(openings.items()), (None, None))
    movement = next(iter(by_day("movement").values()), None)
    closings = by_day("closing")
    if not closings and movement:
        closings[None] = f"{opening or 0} + {movement}"
    elif not opening and movement and len(closings) == 1:
        worked_back = f"{next(iter(closings.values()))} - ({movement})"
        if store.row(f"SELECT bool_or({worked_back} != 0) FROM {table.relation}")[0]:
            opening = worked_back
    stated = _stated(store, table, names, closings, opening, opened, order)
    last = max(closings, key=lambda day: day or date.max, default=None)
    days = [day for one in stated for day in one.days]
    standard = {
        "account": f"coalesce({names['account']}, {names['account_name']})",
        "account_name": names["account_name"],
        "account_type": names["account_type"],
        "date": f"DATE '{max(days)}'" if days and "as_of" not in table.roles else "NULL::DATE",
        **{
            name: f"({sql or 'NULL'})::{MONEY}"
            for name, sql in (
                ("opening", opening),
                ("movement", movement),
                ("closing", closings.get(last)),
            )
        },
    }
    return piece_of("trial_balance", table, standard), stated


def _net(table: SourceTable, columns: list[BalanceColumn]) -> str:
    """Debit less credit. Of several columns for one side, the last is the final figure."""
    by_side = {column.side: column for column in columns}
    if {"debit", "credit"} <= by_side.keys():
        by_side.pop(None, None)
    parts: list[str] = []
    for side, one in by_side.items():
        figure = f"coalesce({number(table, one.column)}, 0)"
        if one.marks:
            figure = f"if(lower({one.marks.name}[1]) IN ('c', 'h'), -abs({figure}), {figure})"
        elif side and not one.column.share(lambda v: v.strip("0.,") and not set(v) & set("-(")):
            figure = f"abs({figure})"  # some systems print every credit with a minus
        parts.append(f"-{figure}" if side == "credit" and not one.marks else figure)
    return f"({' + '.join(parts)})"


def _stated(
    store: Store,
    table: SourceTable,
    names: dict[str, str],
    closings: dict[date | None, str],
    opening: str | None,
    opened: date | None,
    order: Order,
) -> list[Balances]:
    file, sheet = table.source.file, table.grid.sheet
    called = f"{sheet or ''} {Path(file).stem}"
    title = "\n".join(line for line in table.title.splitlines() if not PRINTED.search(line))
    dated = next((words for words in (title, called) if days_in(words, order)), "")
    cells = ", ".join([*names.values(), opening or "0", *closings.values()])
    periods: defaultdict[str | None, list[Row]] = defaultdict(list)
    for row in store.rows(f"SELECT line, {cells} FROM {table.relation} ORDER BY line"):
        periods[row[4]].append(row)

    def at(rows: list[Row], place: int) -> list[Balance]:
        return [Balance(row[0], row[1], row[2], row[3], Decimal(row[place])) for row in rows]

    stated: list[Balances] = []
    for period, rows in periods.items():
        words = period if period and days_in(period, order) else dated
        days, is_exact = sorted(days_in(words, order)), names_a_month(words, order)
        first = Balances(file, sheet, at(rows, 5), [opened] if opened else days[:-1], True, True)
        is_opening = "opening" in names_in(f"{called} {title}") and not opening
        if not closings:
            stated.append(Balances(file, sheet, first.rows, days[:1], True, is_exact))
        for place, day in enumerate(closings, 6):
            own = first if opening and len(closings) == 1 else None
            when = ([day], False, True) if day else (days, is_opening, is_exact)
            stated.append(Balances(file, sheet, at(rows, place), *when, opening=own))
    return stated
