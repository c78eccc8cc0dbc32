"""Values as text that is safe to show anywhere."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal

from ...findings import RowRef

# Control codes and those that reorder text. The joiners stay: Bangla and Persian need them.
ACTIVE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def inert(text: str) -> str:
    """Spell out the codes that a terminal would obey. Line breaks and tabs stay."""
    return ACTIVE.sub(lambda code: ascii(code[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(inert(text).split())


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def plain_decimal(amount: Decimal, grouping: str = "") -> str:
    """Every digit that matters and at least two places, never an exponent."""
    whole, _, places = f"{amount or abs(amount):{grouping}f}".partition(".")
    return f"{whole}.{places.rstrip('0'):0<2}"


def display(value: object) -> str:
    """A cell as a reader expects it. Whole numbers are not grouped: they may be ids or years."""
    match value:
        case None:
            return ""
        case Decimal():
            return plain_decimal(value, ",")
        case float():
            return f"{value:,.2f}".removesuffix(".00") if abs(value) >= 100 else f"{value:.6g}"
        case datetime():
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case date():
            return value.isoformat()
        case list() | tuple():
            return ", ".join(map(display, value))
        case _:
            return str(value)


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def amount_in(amount: Decimal | None, currency: str | None) -> str:
    return "" if amount is None else f"{currency or ''} {display(amount)}".lstrip()


def amounts(by_currency: Mapping[str, Decimal]) -> list[str]:
    unnamed = " (no currency stated)" if len(by_currency) > 1 else ""
    return [
        amount_in(amount, currency) + ("" if currency else unnamed)
        for currency, amount in by_currency.items()
    ]


def place(row: RowRef) -> str:
    return f"{row.file}[{row.sheet}]:{row.line}" if row.sheet else f"{row.file}:{row.line}"


def label(name: str) -> str:
    """`unit_price` as `Unit price`."""
    return name.replace("_", " ").capitalize()
