"""Day first or month first: decided per column from evidence, and never by default."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from ..cells.amounts import currency_in
from ..cells.dates import (
    MONTHS,
    Order,
    day_text_sql,
    is_date,
    language_of_months,
    order_shown_by,
    parse_day,
    without_time,
)
from ..cells.locales import plain
from ..columns.vocabulary import is_day_first_language
from ..source import ReadError
from ..store import Store
from ..table import Column, SourceTable

ORDERS: tuple[Order, Order] = ("dmy", "mdy")
WORDING = {"dmy": "day first", "mdy": "month first"}
DAY_FIRST_WORDS = re.compile(r"\b(vat|post ?code|sort code|cheque|cost centre|iban)\b")
# The users of these write dates both ways. Those of any other put the day before the month.
MONTH_FIRST_CURRENCIES = {"USD", "CAD", "PHP"}
YEAR_FIRST_CURRENCIES = {"CNY", "RMB", "JPY", "KRW", "TWD"}


def days_written(store: Store, table: SourceTable, column: Column) -> list[str]:
    """The distinct dates in a text column, without their times."""
    distinct = "DISTINCT" if column.distinct < table.size / 10 else ""  # then each is cut once
    rows = store.rows(
        f"""SELECT DISTINCT {day_text_sql("cell")} AS day
        FROM (SELECT {distinct} {column.text} AS cell FROM {table.relation})
        WHERE day IS NOT NULL"""
    )
    return sorted(day for (day,) in rows)


def proven_order(days: list[str]) -> Order | None:
    votes = Counter(map(order_shown_by, days))
    return None if votes["dmy"] == votes["mdy"] else max(ORDERS, key=votes.__getitem__)


def proven_orders(tables: Iterable[SourceTable]) -> set[Order]:
    samples = [table.roles["date"].sample for table in tables if "date" in table.roles]
    return {order for days in samples if (order := proven_order([*map(without_time, days)]))}


def decide_order(
    table: SourceTable, days: list[str], given: Order | None, nearby: set[Order]
) -> tuple[SourceTable, Order]:
    """`nearby` holds the orders proven by the other files that are read with this one."""
    shown = {day: order_shown_by(day) for day in days}
    open_days = [day for day in days if shown[day] == "either"]
    proven = proven_order(days)
    mixed = set(ORDERS) <= set(shown.values())
    if mixed and (order := given or proven):
        odd = next(day for day in days if shown[day] not in (order, "either", None))
        doubt = f"Dates are read {WORDING[order]}, but some, such as {odd}, are the other way."
        return table.warned(doubt), order
    if proven or given or not open_days:
        if proven and given and proven != given:
            table = table.warned(
                f"--date-order {given} does not fit these dates, which are {WORDING[proven]}."
            )
        return table, proven or given or "dmy"
    clues = {
        "its other dates": lambda: _by_other_dates(table, open_days, days),
        "its title": lambda: _by_title(table.title, open_days),
        "its name": lambda: _by_title(
            f"{Path(table.source.file).name} {table.grid.sheet or ''}", open_days
        ),
        "the files read with it": lambda: next(iter(nearby)) if len(nearby) == 1 else None,
        "its currency and wording": lambda: _by_locale(table, open_days),
    }
    if not mixed:
        for clue, find in clues.items():
            if order := find():
                return table.noted(f"Dates are read {WORDING[order]}, going by {clue}."), order
        hints: dict[str, Order | None] = {
            "which puts them all in one month": _by_spread(open_days),
            "as is usual with its currency": "mdy" if _in_dollars(table) else None,
            "as is usual in its language": "mdy" if _in_east_asia(table) else None,
        }
        for hint, order in hints.items():
            if order:
                doubt = f"Dates are read {WORDING[order]}, {hint}. If not, give --date-order."
                return table.warned(doubt), order
    raise ReadError(
        f"dates such as {open_days[0]} could be day first or month first; "
        "give --date-order dmy or --date-order mdy"
    )


def _months(days: list[str], order: Order) -> list[tuple[int, int]]:
    return [(day.year, day.month) for text in days if (day := parse_day(text, order))]


def _by_other_dates(table: SourceTable, open_days: list[str], days: list[str]) -> Order | None:
    others = [value.split(" ")[0] for column in table.columns for value in column.sample[:40]]
    if order := proven_order([value for value in others if not value.isdecimal()]):
        return order
    # 05/05/2011, or a date in another style, shows which month the file is about.
    sure = set(_months(list(set(days) - set(open_days)), "dmy"))
    if len(sure) != 1 or len(days) < 3:
        return None
    fitting: list[Order] = [order for order in ORDERS if set(_months(open_days, order)) <= sure]
    return fitting[0] if len(fitting) == 1 else None


def _by_title(title: str, days: list[str]) -> Order | None:
    written = re.findall(r"\d+[-/.]\d+[-/.]\d+", title)
    if order := proven_order(written):
        return order
    text = plain(title)
    months = [MONTHS[word] for word in re.findall(r"[a-z]+", text) if word in MONTHS]
    months += [int(m) for m in re.findall(r"(?<!\d)20\d\d[-_ .]?(0[1-9]|1[0-2])(?!\d)", text)]
    iso = [day for day in written if is_date(day) and len(day.split("-")[0]) == 4]
    months += [month for _, month in _months(iso, "dmy")]
    if not months:
        return None
    period = range(min(months), max(months) + 1)
    inside = {o: sum(month in period for _, month in _months(days, o)) for o in ORDERS}
    best = max(ORDERS, key=inside.__getitem__)
    return best if inside[best] > max(min(inside.values()), 0.7 * len(days)) else None


def _wording(table: SourceTable) -> str:
    """The title, the headers and a sample of the money."""
    headers = " ".join(column.header for column in table.columns)
    money = [table.roles[r] for r in ("amount", "debit", "credit", "currency") if r in table.roles]
    return " ".join([table.title, headers, *(value for c in money for value in c.sample)])


def _by_locale(table: SourceTable, days: list[str]) -> Order | None:
    written = _wording(table)
    currency, either = currency_in(written), MONTH_FIRST_CURRENCIES | YEAR_FIRST_CURRENCIES
    if (
        all("." in day for day in days)
        or (currency and currency not in either and ("$" not in written or currency[-1] == "D"))
        or (currency != "USD" and DAY_FIRST_WORDS.search(plain(written)))
        or sum(is_day_first_language(column.header) for column in table.columns) > 1
    ):
        return "dmy"
    american = currency in (None, "USD") and re.search(r"(?i)\b(check|zip)", written)
    return "mdy" if american and _in_dollars(table) else None


def _in_dollars(table: SourceTable) -> bool:
    written = _wording(table)
    return "$" in written or currency_in(written) in MONTH_FIRST_CURRENCIES


def _in_east_asia(table: SourceTable) -> bool:
    """Where the year comes first, the month comes before the day."""
    written = _wording(table)
    ideographs = re.search("[\u3040-\u9fff\uac00-\ud7af]", written)
    return bool(ideographs) or currency_in(written) in YEAR_FIRST_CURRENCIES


def _by_spread(days: list[str]) -> Order | None:
    """Scattered days of one month, against the same day of scattered months."""
    for order, other in (ORDERS, ORDERS[::-1]):
        months = sorted({month for _, month in _months(days, other)})
        monthly = months[-1] - months[0] == len(months) - 1
        if len(set(_months(days, order))) == 1 and len(months) > 2 and not monthly:
            return order
    return None


def year_first(days: list[str]) -> list[tuple[str, date]]:
    """24-03-14 and 24-03-28 are two days of one month, not the same day 14 years apart."""
    parts = [found for day in days if (found := re.fullmatch(r"(\d\d)\D(\d\d)\D(\d\d)", day))]
    firsts, lasts = ({int(found[place]) for found in parts} for place in (1, 3))
    if len(parts) <= len(days) / 2 or max(firsts) - min(firsts) > 3 or max(lasts) - min(lasts) < 10:
        return []
    read = [(p[0], day) for p in parts if (day := parse_day(f"20{p[1]}-{p[2]}-{p[3]}", "dmy"))]
    return read if len(read) == len(parts) and len(lasts) > 2 else []


def parse_days(days: list[str], order: Order) -> list[tuple[str, date]]:
    language = language_of_months(days)
    return [(text, day) for text in days if (day := parse_day(text, order, language))]
