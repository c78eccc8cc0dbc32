"""The money columns of a trial balance: which side, and which moment, each one is."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from ...cells.amounts import is_number_or_nil
from ...cells.dates import MONTHS, Order, parse_day
from ...cells.locales import plain
from ...table import Column
from .vocabulary import balance_words

SIDE_MARKS = r"(?i)[dcsh]|[dc]r|debit|credit"
WRITTEN_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|(?<!\d)20\d{6}(?!\d)"
    r"|\d\d?(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?[^\W\d]+\.?[ -](?:de )?\d{4}"
    r"|[^\W\d]+\.? \d\d?(?:st|nd|rd|th)?,? \d{4}"
)


@dataclass(frozen=True)
class BalanceColumn:
    column: Column
    moment: str  # opening, earlier, closing or movement
    side: str | None  # debit or credit; None for a signed figure
    day: date | None  # where the header gives one
    marks: Column | None  # the next column, where that says D or C


def balance_columns(columns: Sequence[Column], order: Order = "dmy") -> list[BalanceColumn]:
    found: list[tuple[Column, list[str], list[str], date | None, Column | None]] = []
    for column, after in zip(columns, [*columns[1:], None], strict=False):
        header = column.written
        sides, moments = balance_words(header, "sides"), balance_words(header, "moments")
        day = max(days_in(header, order), default=None)
        worded = column.sample and column.share(is_number_or_nil) < 0.7
        if worded or re.search("(?i)budget|%", header):
            continue
        if sides or moments or day:
            marked = after and after.share(re.compile(SIDE_MARKS).fullmatch) > 0.9
            found.append((column, moments, sides, day, after if marked else None))
    # Beside a balance, a plain debit and credit are the period's turnover.
    stated = any({"closing", "opening", "balance"} & set(m) for _, m, *_ in found)
    return [
        BalanceColumn(column, _moment(m, stated, day), s[0] if len(s) == 1 else None, day, marks)
        for column, m, s, day, marks in found
    ]


def _moment(moments: list[str], beside_balance: bool, day: date | None) -> str:
    if moments:
        return "closing" if moments[0] == "balance" else moments[0]
    return "movement" if beside_balance and not day else "closing"


def days_in(text: str, order: Order) -> list[date]:
    """The days that a title or header names. A month or a year stands for its last day."""
    text = text.replace("_", " ")
    if days := [day for found in re.findall(WRITTEN_DAY, text) if (day := parse_day(found, order))]:
        return days
    months = [
        (int(year) % 100 + 2000, MONTHS[name])
        for name, year in re.findall(r"([a-z]+)\.?[ -]((?:20)?\d\d)\b", plain(text))
        if name in MONTHS
    ]
    months += [(int(y), int(m)) for y, m in re.findall(r"\b(20\d\d)[-/.](0[1-9]|1[0-2])\b", text)]
    months += [(int(y), int(m)) for m, y in re.findall(r"\b(0?[1-9]|1[0-2])[-/.](20\d\d)\b", text)]
    months = months or [(int(year), 12) for year in re.findall(r"(?<!\d)20\d\d(?!\d)", text)]
    return [date(year, month, calendar.monthrange(year, month)[1]) for year, month in months]


def names_a_month(text: str, order: Order) -> bool:
    """Whether it says more of its date than the year."""
    years = " ; ".join(re.findall(r"20\d\d", text))
    december = re.search(r"(?i)de[cz]|dic|12", re.sub(r"20\d\d", "", text))
    return days_in(text, order) != days_in(years, order) or bool(december)
