"""Numbers as people write them: one grammar, for Python's `re` and for DuckDB."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from ..store import quote_text

Mark = Literal[".", ","]

CURRENCY_CODES = (
    "USD|EUR|GBP|CAD|AUD|NZD|CHF|JPY|CNY|RMB|HKD|SGD|INR|BDT|PKR|LKR|SEK|NOK|DKK|ISK|PLN|CZK|HUF"
    "|RON|BGN|TRY|RUB|UAH|ZAR|NGN|KES|GHS|EGP|MAD|XOF|XAF|BRL|MXN|ARS|CLP|COP|KRW|TWD|THB|MYR|IDR"
    "|PHP|VND|AED|SAR|QAR|KWD|BHD|ILS"
)
SYMBOLS = {"£": "GBP", "€": "EUR", "₹": "INR", "৳": "BDT", "₩": "KRW", "₦": "NGN", "₪": "ILS"}
# Only the commonest signs; `locales` has the rest. The last class is a pound sign in the wrong
# encoding.
SYMBOL = (
    rf"(?:{CURRENCY_CODES}|[A-Z]{{0,2}}\$|[{''.join(SYMBOLS)}¥₽₺]|kr\.?|zł|Rs\.?|Tk\.?|Â?[£œúŁ�?])"
)
SPACES = " \u00a0\u202f\u2009"
MINUS = "-\u2212\u2013\u2014\u25b2\u25b3"  # Japanese books use triangles
BEFORE = rf"(?:[{MINUS}+(<'{SPACES}]|{SYMBOL}|[CD][Rr] )*"
AFTER = rf"(?:[{MINUS}+)>{SPACES}]|{SYMBOL})*(?:[CDcd][RrBb]\.?|[SHCD]|\([CDcd][Rr]\))?"
GAPS = f"'’{SPACES}"
DIGITS: dict[Mark, str] = {
    ".": rf"(?:(?:[1-9]\d{{0,2}}(?:[,{GAPS}]\d{{2,3}})*[,{GAPS}]\d{{3}}|\d+)(?:\.\d*)?|\.\d+)",
    ",": rf"(?:(?:[1-9]\d{{0,2}}(?:[.{GAPS}]\d{{3}})+|\d+)(?:,\d*)?|,\d+)",
}
WRITTEN: dict[Mark, str] = {mark: BEFORE + digits + AFTER for mark, digits in DIGITS.items()}
SCIENTIFIC = r"[-+]?\d+(?:[.,]\d+)?[eE][-+]?\d{1,2}"
# Two minus signs, as one bank writes its deposits, are a plus, and the dash of 12.- is no cents.
NEGATIVE = rf"(?:^|[^-.,]|\D[.,])[{MINUS}](?:[^-]|$)|[(<].*\d|^C[Rr] |[^A-Z](?:[Cc][Rr][.)]?|[HC])$"
NIL = rf"(?:{SYMBOL}|[{SPACES}])*[{MINUS}](?:{SYMBOL}|[{SPACES}])*"  # the accounting format's zero
OTHER_DIGITS = "".join(chr(zero + n) for zero in (0xFF10, 0x9E6, 0x966, 0x660) for n in range(10))
FOREIGN, FAMILIAR = OTHER_DIGITS + "．，－￥", "0123456789" * 4 + ".,-¥"
TO_ASCII = str.maketrans(FOREIGN, FAMILIAR)
NUMBER = re.compile(f"{WRITTEN['.']}|{WRITTEN[',']}|{SCIENTIFIC}", re.ASCII)


@lru_cache(maxsize=1 << 14)
def is_number(text: str) -> bool:
    return len(text) < 50 and bool(NUMBER.fullmatch(text.translate(TO_ASCII)))


def is_number_or_nil(text: str) -> bool:
    return is_number(text) or bool(re.fullmatch(NIL, text))


def usual_mark(cells: Iterable[str]) -> Mark:
    """The decimal mark that most of these need. Three digits after a mark are thousands."""
    endings = [found for cell in cells if (found := re.search(r"([.,])(\d+)\D*$", cell))]
    commas = sum((found[1] == ",") != (len(found[2]) == 3) for found in endings)
    return "," if 2 * commas > len(endings) else "."


def millionths(text: str, mark: Mark) -> int | None:
    """What `number_sql` reads, in Python."""
    text = text[:50].translate(TO_ASCII)
    for used in (mark, other_mark(mark)):
        if re.fullmatch(WRITTEN[used], text, re.ASCII):
            digits = re.sub(rf"[A-Za-z]\.|[^0-9{used}]", "", text).replace(",", ".")
            size = round(Decimal(digits) * 1_000_000)
            return -size if re.search(NEGATIVE, text) else size
    return 0 if re.fullmatch(NIL, text) else None


def other_mark(mark: Mark) -> Mark:
    return "," if mark == "." else "."


def written_with(cell: str, mark: Mark) -> str:
    return f"regexp_full_match({cell}, {quote_text(WRITTEN[mark])})"


def number_sql(cell: str, mark: Mark, kind: str) -> str:
    """A text cell as a number. `mark` settles 1.234 and 1,234; other values need no help."""

    usual = rf"[£$€]?-?(?:[1-9]\d{{0,2}}(?:[{other_mark(mark)}]\d{{3}})+|\d+)(?:[{mark}]\d+)?"
    digits = f"replace(ltrim({cell}, '£$€'), '{other_mark(mark)}', '')"
    text = f"""CASE WHEN strlen({cell}) = length({cell}) THEN {cell}
        ELSE translate({cell}, '{FOREIGN}', '{FAMILIAR}') END"""

    def read(mark: Mark) -> str:
        digits = rf"regexp_replace({text}, '[A-Za-z]\.|[^0-9{mark}]', '', 'g')"
        sign = f"CASE WHEN regexp_matches({text}, {quote_text(NEGATIVE)}) THEN '-' ELSE '' END"
        return f"WHEN {written_with(text, mark)} THEN {sign} || replace({digits}, ',', '.')"

    canonical = f"""CASE WHEN {cell} IS NULL THEN NULL
        WHEN regexp_full_match({cell}, '{usual}') THEN replace({digits}, ',', '.')
        {read(mark)} {read(other_mark(mark))}
        WHEN regexp_full_match({cell}, '{SCIENTIFIC}') THEN replace({cell}, ',', '.')
        WHEN regexp_full_match({cell}, {quote_text(NIL)}) THEN '0' END"""
    return f"try_cast({canonical} AS {kind})"


def currency_in(text: str) -> str | None:
    """The one currency that a header or title names. A bare $ could be many."""
    found = set(re.findall(rf"(?<![A-Za-z])(?:{CURRENCY_CODES})(?![A-Za-z])", text))
    found |= {code for symbol, code in SYMBOLS.items() if symbol in text}
    return found.pop() if len(found) == 1 else None


def currency_sql(cell: str) -> str:
    """The currency written in a cell, beside an amount or alone."""
    symbols = " ".join(f"WHEN contains({cell}, '{s}') THEN '{c}'" for s, c in SYMBOLS.items())
    return rf"""CASE {symbols}
        ELSE nullif(regexp_extract({cell}, '{CURRENCY_CODES}|[A-Z]{{0,2}}\$'), '') END"""
