"""Which column holds each field of a reference table, going by its header and its values."""

import re
from collections.abc import Callable, Sequence

from ...cells.amounts import is_number
from ...cells.dates import PLACEHOLDER, parse_day, without_time
from ...table import Column
from .kinds import DATES, NUMBERS
from .vocabulary import mentions, rank_as

IBAN = r"[A-Za-z]{2}\d\d(?: ?[A-Za-z0-9]){11,30}"
STREET = (
    r"(?i).*\d.*\b(road|rd|street|st|lane|ln|ave|avenue|way|drive|dr|close|court|grove|hill|place"
    r"|square|terrace|crescent|gardens|view|blvd|boulevard|rue|calle|via)\b.*"
    r"|.*(str\.|stra|weg|allee|gasse|platz).*\d"
)
# Values that say what they are, under a header in any language.
TELLING = {
    "iban": r"(?=(?:.*\d){10})" + IBAN,
    "email": r"\S+@\S+\.\w+",
    "bank_code": r"\d\d-\d\d-\d\d",
    "bank_account": r"\d\d[- ]?\d\d[- ]?\d\d[- /]+\d{8}",
    "address": STREET,
    "status": r"(?i)(in)?active|blocked|on hold|suspended",
}


def _is_day(cell: str) -> object:
    return parse_day(without_time(cell), "dmy") or PLACEHOLDER.fullmatch(without_time(cell))


def _has_digits(fewest: int) -> Callable[[str], object]:
    return lambda cell: sum(map(str.isdigit, cell)) >= fewest


def is_worded(cell: str) -> bool:
    """A name, as opposed to a code such as V1007 or ACME001."""
    return bool(re.search(r"[^\W\d]", cell)) and (" " in cell or not re.search(r"\d", cell))


FITS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(DATES, _is_day),
    **dict.fromkeys(NUMBERS, is_number),
    **dict.fromkeys(("iban", "bank_account", "phone", "mobile"), _has_digits(6)),
    **dict.fromkeys(("vendor", "own_name", "name", "account_name"), is_worded),
    "blocked": lambda cell: not _is_day(cell),
    "bank_code": _has_digits(3),
    "tax_id": _has_digits(4),
}


def find_fields(
    columns: Sequence[Column], wanted: Sequence[str], loosely: bool = False
) -> dict[str, Column]:
    """`loosely` also takes a header that only mentions a field, where none names it."""
    claims = sorted(
        (not column.sample, rank, order, place)
        for order, field in enumerate(wanted)
        for place, column in enumerate(columns)
        if (rank := _rank(field, column)) is not None
    )
    found: dict[str, Column] = {}
    for *_, order, place in claims:
        if wanted[order] not in found and columns[place] not in found.values():
            found[wanted[order]] = columns[place]
    for field in wanted if loosely else ():
        free = [c for c in columns if c not in found.values() and c.sample]
        fitting = [c for c in free if mentions(field, c.written) and _fits(field, c)]
        if field not in found and fitting:
            found[field] = fitting[0]
    for field, shape in TELLING.items():
        if field in wanted and field not in found:
            free = (column for column in columns if column not in found.values())
            telling = [c for c in free if c.share(re.compile(shape).fullmatch) > 0.6]
            if telling:
                found[field] = telling[0]
    return found


def _rank(field: str, column: Column) -> int | None:
    rank = rank_as(field, column.written)
    if field == "vendor_id" and rank is None and rank_as("vendor", column.written) is not None:
        return 1 if column.sample and column.share(is_worded) < 0.5 else None
    if rank is None or not column.sample or field not in FITS:
        return rank
    if field in ("iban", "bank_account") and rank == 0:
        return rank  # whatever it holds must be masked
    return rank if _fits(field, column) else None


def _fits(field: str, column: Column) -> bool:
    return column.share(FITS.get(field, bool)) >= 0.5
