"""What a column's values must look like to play each role."""

import re
from collections.abc import Callable

from ..cells.amounts import NIL, is_number
from ..cells.dates import PLACEHOLDER, UNIX_TIME, is_date, parse_day, without_time
from ..table import Column
from .vocabulary import words

DEBIT_WORDS = r"d|dr|db|dbit|d[eé]bit|s|soll|af"
CREDIT_WORDS = r"c|cr|crdt|cr[eé]dit|h|haben|bij"
BAD_OUTCOMES = r"1(\.0)?|true|t|yes|y|fraud\w*|scam|spam|smish\w*|phish\w*|anomal\w*|bad|illicit"
GOOD_OUTCOMES = (
    r"0(\.0)?|false|f|no|n|ok|ham|normal|legit\w*|genuine|clean|good|safe|licit|benign|valid"
    r"|promo\w*|(not|non|no)[ _-]?(fraud|scam|spam)\w*"
)
UNKNOWN_OUTCOMES = r"unkn\w*|n/?a|\?|-1?|none|null"


def matches(pattern: str) -> Callable[[str], object]:
    return lambda value: re.fullmatch(pattern, value, re.IGNORECASE)


def _is_day(value: str) -> object:
    return parse_day(without_time(value[:60]), "dmy")


def _mostly(column: Column, test: Callable[[str], object]) -> bool:
    """Headings and labels share a column with its values, so words count for little."""
    fitting = column.share(test)
    return fitting >= 0.15 and fitting >= column.share(lambda value: re.search(r"\d", value)) / 2


def holds_numbers(column: Column) -> bool:
    return _mostly(column, lambda value: is_number(value) or re.fullmatch(NIL, value))


def _dates(column: Column) -> bool:
    if column.share(UNIX_TIME.fullmatch) > 0.9:
        return True
    if column.share(is_number) > 0.9:  # counters and seconds pass through the serials' range
        if words(column.header) in ("time", "day"):
            return column.share(is_date) > 0.9
        real = column.share(lambda value: _is_day(value) or PLACEHOLDER.fullmatch(value))
        return real > 0.7 and column.share(_is_day) >= 0.5
    return _mostly(column, _is_day)


def holds_outcomes(column: Column) -> bool:
    known = f"{BAD_OUTCOMES}|{GOOD_OUTCOMES}"
    return column.distinct < 12 and column.share(matches(f"{known}|{UNKNOWN_OUTCOMES}")) > 0.9


def _sides(column: Column) -> bool:
    """Under `Type`, a lone C or D could as well be a cheque or a direct debit."""
    vague = words(column.header).endswith("type") and column.share(lambda value: len(value) == 1)
    return not vague and column.share(matches(f"{DEBIT_WORDS}|{CREDIT_WORDS}")) > 0.9


def holds_names(column: Column) -> bool:
    return column.share(lambda value: is_number(value) or is_date(value)) < 0.9


FITS: dict[str, Callable[[Column], bool]] = {
    **dict.fromkeys(
        ("amount", "debit", "credit", "balance", "quantity", "unit_price"), holds_numbers
    ),
    **dict.fromkeys(("date", "posted_at"), _dates),
    **dict.fromkeys(
        ("time", "posted_time"),
        lambda c: c.share(matches(r"\d\d?:\d\d.*|[0-2]?\d[0-5]\d[0-5]\d|0\.\d+")) > 0.8,
    ),
    "side": _sides,
    "currency": lambda c: c.share(matches(r"[a-z]{3,5}|[a-z]{0,2}[^\w\s]")) > 0.8,
    "label": holds_outcomes,
    "description": holds_names,
    "invoice": lambda c: words(c.header) != "number" or c.header.lower() == "num",
    "text": holds_names,
    "link": lambda c: c.share(matches("yes|no|true|false")) < 0.9,
}


def holds_codes(column: Column) -> bool:
    return column.share(matches(r"\S*\d\S*|\W+")) > 0.7
