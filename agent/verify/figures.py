"""Find the rows, amounts, dates and other figures in a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Day = tuple[int | None, int | None, int | None]  # year, month, day; None where not given

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
SCALES = {
    "k": 3, "thousand": 3, "lakh": 5, "m": 6, "mn": 6, "million": 6, "crore": 7, "bn": 9,
    "billion": 9,
}  # fmt: skip

MONTH = (
    r"\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?-i:May|MAY)|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_WHOLE = r"(?![.,:]?\d)"
_DAY = rf"\d\d?(?:st|nd|rd|th)?{_WHOLE}\b"
_YEAR = rf"(?:19|20)\d\d{_WHOLE}"
_ID = rf"\d{{1,18}}{_WHOLE}(?![-/]\d\d[-/]\d)"
_COUNTED = (
    r"(?:(?:other|more|further|such|similar|identical|earlier|later|separate|working)\ )?"
    r"(?:day|week|month|year|hour|minute|time|payment|row|line|entr|invoice|charge|purchase"
    r"|transaction|posting|vendor|supplier|account|finding|case|credit|refund|instal|item|card)"
)
_WORD = (
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)"
)
_CODE = r"(?-i:USD|GBP|EUR|CAD|AUD|NZD|CHF|JPY|CNY|INR|BDT|SEK|NOK|DKK|ZAR|SGD|Tk|Rs)"
_NAMED = r"(?:dollars?|pounds?|euros?|taka|rupees?)\b"
FIGURE = re.compile(
    rf"""(?P<finding>\bF-[0-9a-f]{{4,}}\b)
    |(?P<listed>\b(?P<noun>row[_ ]?id|(?-i:[Rr]ow)|line)(?P<plural>s)?
        (?:\ numbers?)?[\ :=\#\[(]*{_ID}
        (?(plural)(?:(?:,\ ?|,?\ (?:and|or|to|&)\ |[-–/])\#?\d{{1,18}}(?![.:]?\d|,\d{{3}}\.)
            (?![-/]\d\d[-/]\d|\ (?:{_COUNTED}|{MONTH})))*))
    |(?P<iso>(?<!\d)(?:\d{{4}}[-‑/.]\d\d?[-‑/.]\d\d?|(?:19|20)\d\d-(?:0\d|1[0-2]))(?!\d))
    |(?P<slashed>(?<!\d)\d\d?(?P<mark>[-/.])\d\d?(?P=mark)(?:\d{{4}}|\d\d)(?!\d))
    |(?P<worded>\b{_DAY}(?:\ of)?[\ -]{MONTH}(?:[.,]?[\ -]{_YEAR})?
        |{MONTH}\.?(?:\ (?:the\ )?{_DAY}(?:,?\ {_YEAR})?|(?:,|\ of)?[\ -]{_YEAR}))
    |(?P<clock>(?<!\d)\d\d?:\d\d)(?::\d\d)?
    |(?P<spelled>\b{_WORD}[\ -](?:hundred|thousand|million|billion|{_NAMED})\b)
    |(?P<before>(?:[$£€¥₹৳]|\b{_CODE})\ ?-?)?
        (?P<number>\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?)
        (?:(?P<scale>(?:k|mn?|bn)|\ (?:thousand|million|billion|lakh|crore))\b)?
        (?P<after>\ ?(?:[€৳]|{_CODE}\b|{_NAMED})(?!\ ?-?\d))?
        (?=(?P<counted>x\b|[\ -]{_COUNTED})?)""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Figure:
    kind: Literal["row", "line", "date", "amount", "number", "count", "phrase", "finding"]
    start: int
    end: int
    text: str
    value: Decimal = Decimal(0)  # with the precision to which it was written
    days: tuple[Day, ...] = ()  # each way in which a date can be read


def figures(text: str) -> Iterator[Figure]:
    for match in FIGURE.finditer(text):
        place = (match.start(), match.end(), match[0])
        if match["listed"]:
            kind = "line" if match["noun"].lower() == "line" else "row"
            for each in re.finditer(r"\d+", match[0]):
                start, end = match.start() + each.start(), match.start() + each.end()
                yield Figure(kind, start, end, f"{kind} {each[0]}", Decimal(each[0]))
        elif match["finding"]:
            yield Figure("finding", *place)
        elif match["clock"]:
            yield Figure("phrase", match.start(), match.end(), match["clock"].zfill(5))
        elif match["spelled"]:
            yield Figure("phrase", *place)
        elif match["number"]:
            yield _number(match)
        else:
            yield Figure("date", *place, days=_readings(match))


def rows_in(text: str) -> list[int]:
    return [int(figure.value) for figure in figures(text) if figure.kind == "row"]


def _number(match: re.Match[str]) -> Figure:
    scale = SCALES.get((match["scale"] or "").strip().casefold(), 0)
    value = Decimal(match["number"].replace(",", "") + f"E{scale}")
    is_amount = match["before"] or match["after"] or scale or "." in match["number"]
    kind = "amount" if is_amount else "count" if match["counted"] else "number"
    return Figure(kind, match.start(), match.end(), match[0], value)


def _readings(match: re.Match[str]) -> tuple[Day, ...]:
    numbers = [int(digits) for digits in re.findall(r"\d+", match[0])]
    if match["iso"]:
        return ((numbers[0], numbers[1], numbers[2] if numbers[2:] else None),)
    if match["slashed"]:
        first, second, year = numbers
        if year < 100:
            year += 2000
        return (year, second, first), (year, first, second)
    month = MONTHS.index(re.findall(MONTH, match[0], re.IGNORECASE)[0][:3].casefold()) + 1
    year = next((number for number in numbers if number > 99), None)
    day = next((number for number in numbers if number <= 99), None)
    return ((year, month, day),)
