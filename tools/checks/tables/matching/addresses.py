"""Which addresses are one place, however each is written."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .....ledger.cells.dates import plain

STREETS = {
    "rd": "road", "st": "street saint", "av": "avenue ave avenida avda", "ln": "lane",
    "dr": "drive drv", "ct": "court crt", "pl": "place platz plaza", "sq": "square",
    "bd": "boulevard blvd boul", "cres": "crescent cresc", "cl": "close", "ter": "terrace terr",
    "gdns": "gardens", "gr": "grove", "hwy": "highway", "pkwy": "parkway", "cir": "circle",
    "way": "wy", "pk": "park", "trl": "trail", "row": "", "walk": "", "mews": "", "hill": "",
}  # fmt: skip
OTHERS = {
    "n": "north", "s": "south", "e": "east", "w": "west", "r": "rue", "c": "calle", "mt": "mount",
    "ch": "chemin", "imp": "impasse", "rte": "route", "all": "allee", "ho": "house hse",
    "#": "flat apartment apt appt suite ste unit room rm wohnung piso", "box": "postfach bp",
    "": "the de du des la le del d l no nr",
}  # fmt: skip
SHORT = {word: short for short, words in (STREETS | OTHERS).items() for word in words.split()}
TOKEN = re.compile(r"[^\W_]+|[,#]")
GERMAN_STREET = re.compile(r"[ -]?str(?:asse|\.|\b)")
UNIT = re.compile(r"(?:# )+(\w+) ")
NUMBER_FIRST = re.compile(
    r"\bbox \d+ |\b\d+[a-z]? (?:, )?(?:\d+(?:st|nd|rd|th) |[^\W\d]+ ){1,4}?"
    rf"(?:(?:{'|'.join(STREETS)}) )+"
)
UP_TO_TOWN = re.compile(r"\d{1,4}[a-z]? (?:, )?[^,\d]+ |[^,\d]+ (?:, )?\d{1,4}[a-z]? ")


class Address(NamedTuple):
    street: str  # with the number
    unit: str
    postcode: str
    town: frozenset[str]


def parse_address(written: str) -> Address | None:
    text = plain(written).replace("\n", ",").replace("'", "")
    if "str" in text:
        text = GERMAN_STREET.sub("str ", text)
    text = (
        " ".join([short for word in TOKEN.findall(text) if (short := SHORT.get(word, word))]) + " "
    )
    unit = ""
    if "#" in text and (found := UNIT.search(text)):
        unit, text = found[1], text[: found.start()] + text[found.end() :].removeprefix(", ")
    found = NUMBER_FIRST.search(text) or UP_TO_TOWN.match(text)
    if not found:  # a house with a name, or just a town
        return None
    street = found[0].replace(",", "").split()
    number = next(word for word in street if word[0].isdigit())
    name = "".join(word for word in street if word != number)
    rest = text[found.end() :].replace(",", "").split()
    postcode = "".join([word for word in rest if not word.isalpha()])[:5]
    town = frozenset([word for word in rest if word.isalpha() and len(word) > 2])
    return Address(f"{number} {name}", unit, postcode, town)


def _same_town(one: Address, other: Address) -> bool:
    if one.postcode and other.postcode:
        return one.postcode.startswith(other.postcode) or other.postcode.startswith(one.postcode)
    return not one.town or not other.town or one.town <= other.town or other.town <= one.town


def buildings(addresses: Iterable[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    """Of numbered addresses, each two or more in one building, with their flats or suites."""
    streets: defaultdict[str, list[tuple[int, Address]]] = defaultdict(list)
    for number, written in addresses:
        if address := parse_address(written):
            streets[address.street].append((number, address))
    for alike in streets.values():
        if len(alike) < 2:
            continue
        towns: list[list[tuple[int, Address]]] = []
        for number, address in sorted(
            alike, key=lambda one: (not one[1].postcode, not one[1].town)
        ):
            fitting = [town for town in towns[:200] if _same_town(town[0][1], address)]
            if len(fitting) == 1:
                fitting[0].append((number, address))
            else:
                towns.append([(number, address)])
        yield from ([(n, address.unit) for n, address in town] for town in towns if len(town) > 1)
