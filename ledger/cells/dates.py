"""Dates as people write them. A column has few distinct days, so each is read once, in Python."""

import re
import unicodedata
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

from .locales import language_of, month_names, plain

Order = Literal["dmy", "mdy"]

ENGLISH = "january february march april may june july august september october november december"
MONTHS = {
    name[:length]: number
    for number, name in enumerate(ENGLISH.split(), 1)
    for length in (3, 4, len(name))
}
FILLER = re.compile(
    plain(r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|st|nd|rd|th|er|of|del?|at|г|r")
    + "|"
    + "|".join(map(plain, "年月日년월일"))
)
# The year before each Japanese era's first, and before the first of Taiwan's calendar.
ERAS = {"r": 2018, "令和": 2018, "h": 1988, "平成": 1988, "s": 1925, "昭和": 1925, "民國": 1911}
IN_AN_ERA = re.compile(
    rf"({'|'.join(ERAS)})?[ .]?(\d{{1,3}})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?", re.I
)
BUDDHIST_YEARS = range(2500, 2700)  # 543 ahead
TIME_OF_DAY = r"(?:[ T,:]+|^)(\d{1,2}:\d\d(?::\d\d)?)(?:[.,]\d+)? ?([AaPp][Mm])?[ A-Za-z0-9:+-]*$"
AFTERNOON = "午後|下午|오후"
# Before the date or within it, with its zone; or after it with a dot; or the half of the day.
ODD_TIME = re.compile(
    rf"(?<![\d:])\d\d?:\d\d(?::\d\d)? (?:[A-Z]{{3,4}} (?=\d{{4}}$))?"
    rf"|(?<=\d{{4}}) \d\d?\.\d\d(?:\.\d\d)?$|{AFTERNOON}|午前|上午|오전"
)
NUMERIC = re.compile(r"'?(\d{1,2}) ?([-/. ]) ?(\d{1,2}) ?[-/.' ] ?(\d{4}|\d\d)\.?")
EXCEL_EPOCH = date(1899, 12, 30)
SERIALS = range(25_569, 60_000)  # 1970 to 2064
UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?(?:\.\d+)?")  # 2001 to 2033, in seconds or thousandths
PLACEHOLDER = re.compile(
    r"[0\W]+|(1900|0001|1753)\D?0?1\D?0?[01]|0?[01]\D0?[01]\D(1900|0001|1753)|1899\D?12\D?3[01]"
    r"|(9999|2999|4712)\D?12\D?31|(31\D12|12\D31|30\D12|12\D30)\D(9999|2999|4712|1899)|9{8}"
)


def without_time(text: str) -> str:
    text = re.sub(TIME_OF_DAY, "", text) if ":" in text else text
    return ODD_TIME.sub(" ", text).strip(" /,") if " " in text else text


def parse_day(text: str, order: Order, language: str | None = None) -> date | None:
    """`order` is used only where the value allows both, and `language` for a month's name."""
    text = unicodedata.normalize("NFKC", text[:41]).replace("–", "-")
    if len(text) > 40 or PLACEHOLDER.fullmatch(text):
        return None
    if found := NUMERIC.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), found[4]
        day, month = (first, second) if order == "dmy" else (second, first)
        return _day(year, month, day) or _day(year, day, month)
    if found := re.fullmatch(r"(\d{5})(\.\d+)?", text):
        return EXCEL_EPOCH + timedelta(int(found[1])) if int(found[1]) in SERIALS else None
    if found := re.fullmatch(r"(20[0-4]\d)(\d{3})", text):
        return _day_of_year(int(found[1]), int(found[2]))
    if found := re.fullmatch(r"(1[0-2]\d)(\d\d)(\d\d)", text):
        return _day(str(ERAS["民國"] + int(found[1])), int(found[2]), int(found[3]))
    if found := UNIX_TIME.fullmatch(text):
        return date(1970, 1, 1) + timedelta(seconds=int(found[1]))
    if (found := IN_AN_ERA.fullmatch(text)) and (found[1] or re.fullmatch(r"1[0-2]\d", found[2])):
        year = ERAS[(found[1] or "民國").lower()] + int(found[2])
        return _day(str(year), int(found[3]), int(found[4]))
    if found := re.fullmatch(r"(\d{4})(\d\d)(\d\d)([ T]?\d{6}|\.0)?", text):
        return _day(found[1], int(found[2]), int(found[3])) or (
            parse_day(f"{text[:2]}/{text[2:4]}/{text[4:]}", order) if len(text) == 8 else None
        )
    parts = _parts(text)
    return _from_parts(parts, language) if len(parts) == 3 else None


def _day_of_year(year: int, number: int) -> date | None:
    day = date(year, 1, 1) + timedelta(number - 1)
    return day if day.year == year else None


def julian_day(text: str) -> date | None:
    """JD Edwards writes the years since 1900, and then the day of the year."""
    found = re.fullmatch(r"(1[0-4]\d)(\d{3})", text)
    return _day_of_year(1900 + int(found[1]), int(found[2])) if found else None


def six_digit_days(text: str) -> list[date]:
    """What it could be, with the year last or first."""
    if not re.fullmatch(r"\d{6}", text):
        return []
    first, month, last = text[:2], text[2:4], text[4:]
    readings = parse_day(f"{first}/{month}/{last}", "dmy"), _day(first, int(month), int(last))
    return [day for day in readings if day]


def _parts(text: str) -> list[str]:
    """Numbers and words. The dots of a shortened month, as in Thai, are no gaps."""
    text = re.sub(r"(?<=[^\x00-\x7f])\.(?=\D)|\(\D\)$", "", plain(text))
    parts = (re.sub(r"[\W_]", "", part) for part in re.findall(r"\d+|[^\d\s,./_-]+", text))
    return [part for part in parts if part and not FILLER.fullmatch(part)]


def month_in(word: str, language: str | None = None) -> int | None:
    word = plain(word)
    if language is None and word in MONTHS:
        return MONTHS[word]
    language = language or language_of([word])
    return month_names(language).get(word) if language else None


def language_of_months(days: list[str]) -> str | None:
    """Unless it is English. One word may be different months in two languages."""
    named = {
        part
        for text in days
        if re.search(r"[^\W\d]{2}", text) and parse_day(text, "dmy")
        for part in _parts(text)
        if not part.isdecimal()
    }
    return None if named <= MONTHS.keys() else language_of(named)


def with_year(text: str, year: int) -> str:
    """A day and month, such as `04/03`, `0403` or `4 Mar`, as a whole date."""
    text = text.lstrip("'")
    if re.fullmatch(r"\d{3,4}", text):
        return f"{text[:-2]}/{text[-2:]}/{year}"
    if re.fullmatch(r"\d\d?[-/.]\d\d?\.?", text):
        return f"{text.rstrip('.')}{text.strip('.0123456789') or '.'}{year}"
    return f"{year} {text}" if re.search("[月월]", text) else f"{text} {year}"


def lacks_year(text: str) -> bool:
    """`Jan-24` is a month of 2024, and no day."""
    shape = r"\d{3,4}|\d\d?[-/.]\d\d?\.?|\d\d?[ .-]*[^\W\d]+\.?|[^\W\d]+ \d\d?|\d+[月월] ?\d+[日일]"
    return bool(re.fullmatch(shape, text.lstrip("'")) and parse_day(with_year(text, 2000), "dmy"))


def _from_parts(parts: list[str], language: str | None) -> date | None:
    numbers = [part for part in parts if part.isdecimal()]
    if len(numbers) == 3:
        year, month, day = numbers
        return _day(year, int(month), int(day)) if len(year) == 4 and len(month + day) < 5 else None
    if len(numbers) != 2:
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    [word] = [part for part in parts if not part.isdecimal()]
    if len(day) > 2 or not _day(year, 1, int(day)) or len(word) < (3 if word.isascii() else 2):
        return None
    month = (
        month_in(word, language) if word in MONTHS or word == parts[1] or len(year) == 4 else None
    )
    return _day(year, month, int(day)) if month else None


def _day(year: str, month: int, day: int) -> date | None:
    full = int(year) + (0 if len(year) != 2 else 2000 if int(year) < 69 else 1900)
    full -= 543 if full in BUDDHIST_YEARS else 0
    try:
        return date(full, month, day) if 1900 < full < 2200 else None
    except ValueError:
        return None


@lru_cache(maxsize=1 << 14)  # each column's sample is asked about many times
def is_date(text: str) -> bool:
    """Plainly a date, which a bare number is not."""
    day = without_time(text[:60])
    return (
        bool(re.search(r"\d", day))
        and not re.fullmatch(r"(\d{5}|\d{7}|\d{10}|\d{13})(\.\d+)?", day)
        and parse_day(day, "dmy") is not None
    )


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
        WHEN {_is_unix(cell)}
            THEN ({cell}[:10]::BIGINT // 86400 * 86400)::VARCHAR
        WHEN {cell}[6] = '.' AND try_cast({cell} AS DOUBLE) > 0 THEN {cell}[:5] ELSE {cell} END"""


def time_sql(cell: str) -> str:
    """The time of day in a cell: after a date, alone, or as the fraction of an Excel serial."""
    clock, half = (f"regexp_extract({cell}, '{TIME_OF_DAY}', {group})" for group in (1, 2))
    return f"""CASE WHEN {cell} LIKE '____-__-__ __:__:__' THEN try_cast({cell}[12:] AS TIME)
        WHEN contains({cell}, ':') THEN CASE WHEN {half} = ''
            THEN try_cast({clock} AS TIME) + to_hours(12 * coalesce(
                regexp_matches({cell}, '({AFTERNOON}) ?([1-9]|0\\d|1[01]):'), false)::INTEGER)
            ELSE try_strptime({clock} || {half}, ['%I:%M:%S%p', '%I:%M%p'])::TIME END
        WHEN regexp_full_match({cell}, '(0|\\d{{5}})\\.\\d*[1-9]\\d*')
            THEN TIME '00:00' + to_seconds(round({cell}::DOUBLE % 1 * 86400))
        WHEN {_is_unix(cell)} THEN TIME '00:00' + to_seconds({cell}[:10]::BIGINT % 86400) END"""


def _is_unix(cell: str) -> str:
    return f"starts_with({cell}, '1') AND regexp_full_match({cell}, '{UNIX_TIME.pattern}')"


def clock_sql(cell: str) -> str:
    """A column of times, where 95321 is 09:53:21."""
    return f"""CASE WHEN regexp_full_match({cell}, '\\d{{1,6}}')
        THEN try_strptime(lpad({cell}, 6, '0'), '%H%M%S')::TIME ELSE {time_sql(cell)} END"""
