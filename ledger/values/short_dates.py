"""Dates that leave out their year, which must then come from the title or the file's name."""

import re
from datetime import date, timedelta
from pathlib import Path

from ..cells.dates import Order, month_in, parse_day, with_year
from ..table import SourceTable
from .date_order import decide_order

LEAP_YEAR = 2000
YEAR_AND_MONTH = re.compile(r"(?<!\d)(20\d\d)\D?(1[0-2]|0?[1-9])(?=\D|\d\d\b|$)")
Days = list[tuple[str, date]]


def read_short_dates(
    table: SourceTable, days: list[str], given: Order | None, nearby: set[Order]
) -> tuple[SourceTable, Days]:
    if re.match('"?(EXTF|DTVF)', table.title):
        return _by_datev(table, days)
    end, sure = _end_of_period(table)
    if end is None:
        doubt = f"Dates such as {days[0]} have no year, and nor has the title or the file's name."
        return table.warned(f"{doubt} Put the year in the file's name."), []
    whole = {text: with_year(text, LEAP_YEAR) for text in days}
    table, order = decide_order(table, list(whole.values()), given, nearby)
    read: Days = []
    for text, written in whole.items():
        if day := parse_day(written, order):
            year = end.year - ((day.month, day.day) > (end.month, end.day))
            if dated := parse_day(with_year(text, year), order):
                read.append((text, dated))
    years = " and ".join(map(str, sorted({day.year for _, day in read})))
    months = {day.month for _, day in read}
    fact = f"Dates have no year, and are read as in {years}, going by the title or the file's name."
    return (table.noted if sure or not {1, 12} <= months else table.warned)(fact), read


def _by_datev(table: SourceTable, days: list[str]) -> tuple[SourceTable, Days]:
    """DATEV writes DDMM. Its first line gives the financial year's start, then the batch's span."""
    stated = re.findall(r"(?<!\d)20\d\d[01]\d[0-3]\d(?!\d)", table.title)
    dates = [day for text in stated if (day := parse_day(text, "dmy"))]
    if not dates:
        return table, []
    start = dates[0]
    if len(dates) > 2 and not start <= dates[2] < start + timedelta(days=366):
        start = dates[2] - timedelta(days=364)
        table = table.warned(
            f"The batch ends on {dates[2]}, outside the financial year that starts on {dates[0]}. "
            "Its dates have no year, and are given the batch's."
        )
    read: Days = []
    for text in days:
        year = start.year + (text[-2:] + text[:-2].zfill(2) < f"{start:%m%d}")
        if day := parse_day(f"{year}-{text[-2:]}-{text[:-2]}", "dmy"):
            read.append((text, day))
    return table, read


def _end_of_period(table: SourceTable) -> tuple[date | None, bool]:
    """A day that no row is after, and whether more than a year was given."""
    for text in (table.title, table.grid.sheet or "", Path(table.source.file).stem):
        months = [(int(year), int(month)) for year, month in YEAR_AND_MONTH.findall(text)]
        for written in re.findall(r"\d\d?[-/.]\d\d?[-/.]20\d\d", text):
            readings = filter(None, (parse_day(written, order) for order in ("dmy", "mdy")))
            months += [(day.year, day.month) for day in readings]
        for word, year in re.findall(r"([^\W\d_]{3,})\W+(?:\d\d?\W+)?(20\d\d)\b", text):
            if month := month_in(word):
                months.append((int(year), month))
        if months:
            return date(*max(months), 28) + timedelta(days=33), True
        if years := re.findall(r"(?<!\d)20[0-4]\d(?!\d)", text):
            return date(int(max(years)), 12, 31), False
    return None, False
