"""Dates as people write them. A column has few distinct days, so each is read once, in Python."""

import re
import unicodedata
from datetime import date, timedelta
from typing import Literal

Order = Literal["dmy", "mdy"]

MONTH_NAMES = (
    "january janvier januar janner enero januari",
    "february fevrier februar febrero februari",
    "march mars marz maerz mrz marzo maart mrt",
    "april avril abril",
    "may mai mayo mei",
    "june juin juni junio",
    "july juillet juli julio",
    "august aout agosto augustus",
    "september septembre septiembre",
    "october octobre oktober octubre",
    "november novembre noviembre",
    "december decembre dezember diciembre",
)
MONTHS = {
    name[:length]: number
    for number, names in enumerate(MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, len(name))
    if name[:length] != "jui"
}
FILLER = re.compile(
    r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|st|nd|rd|th|er|of|de|[年月日]"
)
TIME_OF_DAY = r"(?:[ T,:]+|^)(\d{1,2}:\d\d(?::\d\d)?)(?:[.,]\d+)? ?([AaPp][Mm])?[ A-Za-z0-9:+-]*$"
NUMERIC = re.compile(r"'?(\d{1,2}) ?([-/. ]) ?(\d{1,2}) ?[-/. ] ?(\d{4}|\d\d)\.?")
EXCEL_EPOCH = date(1899, 12, 30)
SERIALS = range(25_569, 60_000)  # 1970 to 2064
UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?(?:\.\d+)?")  # 2001 to 2033, in seconds or thousandths
PLACEHOLDER = re.compile(
    r"[0\W]+|(1900|0001|1753)\D?0?1\D?0?[01]|0?[01]\D0?[01]\D(1900|0001|1753)|1899\D?12\D?3[01]"
    r"|(9999|2999|4712)\D?12\D?31|(31\D12|12\D31|30\D12|12\D30)\D(9999|2999|4712|1899)|9{8}"
)


def plain(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in letters if not "\u0300" <= c <= "\u036f")


def without_time(text: str) -> str:
    return re.sub(TIME_OF_DAY, "", text) if ":" in text else text


def parse_day(text: str, order: Order) -> date | None:
    """`order` is used only where the value allows both."""
    text = unicodedata.normalize("NFKC", text[:41]).replace("–", "-")
    if len(text) > 40 or PLACEHOLDER.fullmatch(text):
        return None
    if found := NUMERIC.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), found[4]
        day, month = (first, second) if order == "dmy" else (second, first)
        return _day(year, month, day) or _day(year, day, month)
    if found := re.fullmatch(r"(\d{5})(\.\d+)?", text):
        return EXCEL_EPOCH + timedelta(int(found[1])) if int(found[1]) in SERIALS else None
    if found := re.fullmatch(r"(\d{4})(\d\d)(\d\d)(\d{6}|\.0)?", text):
        return _day(found[1], int(found[2]), int(found[3])) or (
            parse_day(f"{text[:2]}/{text[2:4]}/{text[4:]}", order) if len(text) == 8 else None
        )
    parts = [p for p in re.findall(r"\d+|[^\W\d_]+", plain(text)) if not FILLER.fullmatch(p)]
    return _from_parts(parts) if len(parts) == 3 else None


def _from_parts(parts: list[str]) -> date | None:
    numbers = [part for part in parts if part.isdecimal()]
    if len(numbers) == 3:
        year, month, day = numbers
        return _day(year, int(month), int(day)) if len(year) == 4 and len(month + day) < 5 else None
    named = [MONTHS[part] for part in parts if part in MONTHS]
    if len(numbers) != 2 or not named:
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _day(year, named[0], int(day)) if len(day) < 3 else None


def _day(year: str, month: int, day: int) -> date | None:
    full = int(year) + (0 if len(year) != 2 else 2000 if int(year) < 69 else 1900)
    try:
        return date(full, month, day) if 1900 < full < 2200 else None
    except ValueError:
        return None


def is_date(text: str) -> bool:
    """Plainly a date, which a bare number is not."""
    day = without_time(text[:60])
    return not re.fullmatch(r"\d{5}(\.\d+)?", day) and parse_day(day, "dmy") is not None


def order_shown_by(text: str) -> Order | Literal["either"] | None:
    """What one value says about the order of day and month. None when order plays no part."""
    if re.fullmatch(r"\d{8}", text) and not _day(text[:4], int(text[4:6]), int(text[6:])):
        text = f"{text[:2]}/{text[2:4]}/{text[4:]}"
    found = NUMERIC.fullmatch(text)
    if not found or not parse_day(text, "dmy") or int(found[1]) == int(found[3]):
        return None
    return "dmy" if int(found[1]) > 12 else "mdy" if int(found[3]) > 12 else "either"


def day_text_sql(cell: str) -> str:
    return f"""CASE WHEN {cell} LIKE '____-__-__ __:%' THEN {cell}[:10]
        WHEN contains({cell}, ':') THEN regexp_replace({cell}, '{TIME_OF_DAY}', '')
        WHEN {cell}[6] = '.' AND try_cast({cell} AS DOUBLE) > 0 THEN {cell}[:5] ELSE {cell} END"""


def time_sql(cell: str) -> str:
    """The time of day in a cell: after a date, alone, or as the fraction of an Excel serial."""
    clock, half = (f"regexp_extract({cell}, '{TIME_OF_DAY}', {group})" for group in (1, 2))
    return f"""CASE WHEN {cell} LIKE '____-__-__ __:__:__' THEN try_cast({cell}[12:] AS TIME)
        WHEN contains({cell}, ':') THEN CASE WHEN {half} = ''
            THEN try_cast({clock} AS TIME)
            ELSE try_strptime({clock} || {half}, ['%I:%M:%S%p', '%I:%M%p'])::TIME END
        WHEN regexp_full_match({cell}, '(0|\\d{{5}})\\.\\d*[1-9]\\d*')
            THEN TIME '00:00' + to_seconds(round({cell}::DOUBLE % 1 * 86400)) END"""


def unix_time_sql(cell: str) -> str:
    seconds = f"regexp_extract({cell}, '^{UNIX_TIME.pattern}$', 1)"
    return f"make_timestamp(try_cast({seconds} AS BIGINT) * 1000000)"


def clock_sql(cell: str) -> str:
    """A column of times, where 95321 is 09:53:21."""
    return f"""CASE WHEN regexp_full_match({cell}, '\\d{{1,6}}')
        THEN try_strptime(lpad({cell}, 6, '0'), '%H%M%S')::TIME ELSE {time_sql(cell)} END"""
