"""What a column's values must look like to play each role."""

import re
from collections.abc import Callable

from ..cells.amounts import currency_in, is_number, is_number_or_nil
from ..cells.dates import (
    PLACEHOLDER,
    is_date,
    julian_day,
    lacks_year,
    parse_day,
    six_digit_days,
    without_time,
)
from ..table import Column
from .vocabulary import cell_words, meanings, words

BAD_OUTCOMES = r"1(\.0)?|true|t|yes|y|fraud\w*|scam|spam|smish\w*|phish\w*|anomal\w*|bad|illicit"
GOOD_OUTCOMES = (
    r"0(\.0)?|false|f|no|n|ok|ham|normal|legit\w*|genuine|clean|good|safe|licit|benign|valid"
    r"|promo\w*|(not|non|no)[ _-]?(fraud|scam|spam)\w*"
)
UNKNOWN_OUTCOMES = r"unkn\w*|n/?a|\?|-1?|none|null"
TOTAL_WORDS = (
    r"(?:(?:grand|sub|sous|page|report|running|monthly|net)[ -]?)?"
    f"(?:{'|'.join(cell_words('totals'))})"
)
BALANCE_WORDS = (
    r"(?:opening|beginning|closing|ending|starting|previous|history|account) balance"
    r"|balance [bc]/?[fd]\w*|(?:balance )?(?:brought|carried) forward|balance forward"
    rf"|net (?:movement|change)|{'|'.join(cell_words('balances'))}"
)
TOTAL = re.compile(
    rf"\W*(?:{TOTAL_WORDS})\b.*|.*\b(?:sub)?(?:totals?|summe|ergebnis)\W*|.*[合总總小][计計]",
    re.I | re.S,
)
BALANCE = re.compile(
    rf"\W*(?:{BALANCE_WORDS})\b(?! (equity|adjust|ltd|inc)).*|\W*(opening|closing)(\W*| \(.*)", re.I
)


def matches(pattern: str) -> Callable[[str], object]:
    return lambda value: re.fullmatch(pattern, value, re.IGNORECASE)


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _is_day(value: str) -> object:
    return parse_day(without_time(value[:60]), "dmy")


def _mostly(column: Column, test: Callable[[str], object]) -> bool:
    """Headings and labels share a column with its values, so words count for little."""
    fitting = column.share(test)
    return fitting >= 0.15 and fitting >= column.share(lambda value: re.search(r"\d", value)) / 2


def holds_numbers(column: Column) -> bool:
    return _mostly(column, is_number_or_nil)


def _dates(column: Column) -> bool:
    if meanings(column.header).get("date", 9) < 3 and column.share(_is_short_date) > 0.7:
        return True
    if column.share(is_number) > 0.9:  # counters and seconds pass through the serials' range
        if words(column.header) in ("time", "day"):
            return column.share(lambda value: len(value.split(".")[0]) > 5 and _is_day(value)) > 0.9
        real = column.share(lambda value: _is_day(value) or PLACEHOLDER.fullmatch(value))
        return real > 0.7 and column.share(_is_day) >= 0.5
    return _mostly(column, _is_day)


def _is_short_date(value: str) -> object:
    """With no year, or in six digits that are not a year and a month."""
    if re.fullmatch(r"\d{6}", value) and not re.fullmatch(r"20[0-3]\d(0\d|1[0-2])", value):
        return six_digit_days(value) or julian_day(value)
    return lacks_year(value)


def holds_day_numbers(column: Column) -> bool:
    """Bare numbers that could all be days of a year or two, and that do not simply count up."""
    cells = set(column.sample)
    if len(cells) < 5 or not all(re.fullmatch(r"\d{5,7}", cell) for cell in cells):
        return False
    readings = [six_digit_days(cell) or [*filter(None, [parse_day(cell, "dmy")])] for cell in cells]
    return all(readings) and any(
        len(days) < (max(days) - min(days)).days < 730
        for days in ([found[end] for found in readings] for end in (0, -1))
    )


def is_constant(column: Column) -> bool:
    return len(column.levels) == 1 and column.filled > 2


def is_proper(cell: str) -> bool:
    """Written as a name is: in several capitalised words, or in a script that has no case."""
    parts = [part for part in cell[:200].split() if part[0].isalpha() and len(part) > 2]
    if parts and cell.lower() == cell.upper():
        return True
    return len(parts) > 1 and sum(part[0].isupper() for part in parts) > 0.7 * len(parts)


def written_as_money(column: Column) -> bool:
    return bool(column.signs) or column.share(matches(r".*\d[.,]\d{1,3}\D*|.*[£$€¥].*")) > 0.2


def holds_currencies(column: Column) -> bool:
    """Codes, of which at least one is a common currency's."""
    return column.share(matches("[a-z]{3}")) > 0.9 and any(
        currency_in(cell.upper()) for cell in column.levels
    )


def holds_outcomes(column: Column) -> bool:
    outcomes = f"{BAD_OUTCOMES}|{GOOD_OUTCOMES}|{UNKNOWN_OUTCOMES}"
    return column.distinct < 12 and column.share(matches(outcomes)) > 0.9


def holds_names(column: Column) -> bool:
    return column.share(is_value) < 0.9


FITS: dict[str, Callable[[Column], bool]] = {
    **dict.fromkeys(
        ("amount", "debit", "credit", "balance", "fee", "quantity", "unit_price"), holds_numbers
    ),
    **dict.fromkeys(("date", "posted_at"), _dates),
    **dict.fromkeys(
        ("time", "posted_time"),
        lambda c: c.share(matches(r"\d\d?:\d\d.*|[0-2]?\d[0-5]\d[0-5]\d|0\.\d+")) > 0.8,
    ),
    "side": lambda c: len(c.levels) > 1,
    "vendor": lambda c: c.share(matches(r"\S+@\S+\.\w+")) < 0.9 or "mail" not in c.header.lower(),
    "payer": lambda c: holds_names(c) and not holds_codes(c) and c.share(matches(r"\S+@\S+")) < 0.5,
    "currency": lambda c: c.share(matches(r"[a-z]{3,5}|[a-z]{0,2}[^\w\s]|[^\x00-\x7f]{1,4}")) > 0.8,
    "label": holds_outcomes,
    "description": holds_names,
    "invoice": lambda c: words(c.header) != "number" or c.header.lower() == "num",
    "text": holds_names,
    "link": lambda c: c.share(matches("yes|no|true|false")) < 0.9,
}


def holds_codes(column: Column) -> bool:
    return column.share(matches(r"\S*\d\S*|\W+")) > 0.7
