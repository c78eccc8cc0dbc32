"""What a header or a cell may mean, from the words in the data files beside this one.

Some roles here only help to read another: `side` signs an amount, `account_name` joins `account`,
`time` joins `date`.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ..cells.amounts import CURRENCY_CODES
from ..cells.locales import plain

REPEATING = ("unit", "link")
SIDES = {"debit", "credit"}
Ranks = dict[str, int]


@cache
def _data(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def known_roles() -> list[str]:
    """Of two roles that a header suits equally, the earlier wins."""
    return list(_data("header_patterns")["roles"])


@cache
def cell_words(kind: str) -> tuple[str, ...]:
    """As written in the data file."""
    return tuple(word.strip() for word in _data("cell_words")[kind].split(","))


@cache
def plain_words(kind: str) -> frozenset[str]:
    return frozenset(map(plain, cell_words(kind)))


@cache
def _abbreviations() -> dict[str, str]:
    listed = _data("header_patterns")["abbreviations"]
    return {short: word for word, shorts in listed.items() for short in shorts.split()}


@cache
def _patterns() -> list[tuple[str, int, re.Pattern[str]]]:
    data = _data("header_patterns")

    def whole(pattern: str) -> re.Pattern[str]:
        spelt_out = re.sub(r"<(\w+)>", lambda part: data["parts"][part[1]], pattern)
        return re.compile(spelt_out.replace("\n", ""))

    return [
        (role, rank, whole(pattern))
        for role, patterns in data["roles"].items()
        for rank, pattern in enumerate(patterns)
    ]


@cache
def _phrases() -> tuple[dict[str, Ranks], list[tuple[str, int, str]]]:
    """Whole headers by their letters, and then those with a star."""
    whole: dict[str, Ranks] = {}
    starred: list[tuple[str, int, str]] = []
    for language in _data("header_words").values():
        for role, listed in language.items():
            for rank, phrases in enumerate(plain(listed).split("|")):
                for phrase in filter(None, map(str.strip, phrases.split(","))):
                    if "*" in (phrase[0], phrase[-1]):
                        starred.append((role, rank, re.sub(r"[^\w* ]", "", phrase)))
                    else:
                        ranks = whole.setdefault(re.sub(r"[\W_]", "", phrase), {})
                        ranks[role] = min(rank, ranks.get(role, rank))
    return whole, starred


def _parts(header: str) -> list[str]:
    text = re.sub(rf"\((?:[A-Z]|(?:in )?(?:{CURRENCY_CODES}))\)|^\d{{1,2}}\W+(?=\D)", " ", header)
    text = re.sub(rf"(?<=\w)[ _]+(?:in )?(?i:{CURRENCY_CODES})\b", " ", text)
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])|(?<=[A-Za-z])(?=\d)", " ", text)
    text = re.sub(r"(?<!^)#|#(?!\w)", " number ", text).replace("º", "°")
    return re.findall(r"[^\W_]+", plain(text))


@lru_cache(maxsize=8192)
def words(header: str) -> str:
    """`3 TransAmt. (£)` becomes `transaction amount`."""
    parts = _parts(header)
    if len(parts) == 1:
        parts = re.sub(r"(?<=[a-z]{4})(date|amount|number)$", r" \1", parts[0]).split()
    if parts == ["n", "c"]:
        return "n c"
    if re.fullmatch(rf"\W*([£$€]|{CURRENCY_CODES})\W*", header):
        return "amount"
    return " ".join(_abbreviations().get(part, part) for part in parts)


@lru_cache(maxsize=8192)
def meanings(header: str) -> Ranks:
    """The roles that a header could play, each with its rank: 0 is the surest."""
    if len(header) > 80:
        return {}
    ranks = _as_a_whole(header)
    core = re.sub(r"\s*[(\[\uff08][^(\[\uff08]*$|(?<=[^\W\d]{5})[ -]?\d$", "", header)
    unsure = not SIDES & ranks.keys() and min(ranks.values(), default=9) > 2
    if unsure and (side := _of_a_side(header)):
        return side
    if not ranks and core != header:
        ranks = _as_a_whole(core)
    elif sides := SIDES & _as_a_whole(core).keys():
        ranks = _surest([ranks, dict.fromkeys(sides, 1)])
    if not ranks and "/" in core:  # two names for one column, or one in two languages
        ranks = _surest(map(_as_a_whole, core.split("/")))
        if ranks.keys() >= SIDES:
            return {"amount": 2, "side": 0}
    return ranks or _by_a_part(core or header)


def _of_a_side(header: str) -> Ranks:
    """An amount or an account, with the word for debit or credit before or after it."""
    parts = _parts(header)
    for word, rest in ((parts[-1], parts[:-1]), (parts[0], parts[1:])) if len(parts) > 1 else ():
        sides = SIDES & _as_a_whole(word).keys()
        if len(sides) == 1:
            subject = _as_a_whole(" ".join(rest)) or _by_a_part(" ".join(rest))
            if "account" in subject:
                return {"account" if "debit" in sides else "contra": 0}
            if subject.get("amount", 9) < 5 and not SIDES & subject.keys():
                return dict.fromkeys(sides, 1)
    return {}


def is_day_first_language(header: str) -> bool:
    """Whether a header is known, but not from English or a language that writes the year first."""
    english = any(pattern.fullmatch(words(header)) for _, _, pattern in _patterns())
    return bool(meanings(header)) and not english and max(header) < "\u2e80"


def _surest(found: Iterable[Ranks]) -> Ranks:
    pairs = sorted((pair for ranks in found for pair in ranks.items()), key=lambda pair: -pair[1])
    return dict(pairs)


def _as_a_whole(header: str) -> Ranks:
    text = words(header)
    english = ({role: rank} for role, rank, pattern in _patterns() if pattern.fullmatch(text))
    return _surest([*english, _phrases()[0].get("".join(_parts(header)), {})])


def _by_a_part(header: str) -> Ranks:
    text = re.sub(r"[^\w ]", "", " ".join(_parts(header)))

    def fits(phrase: str) -> bool:
        stem = phrase.strip("*")
        if phrase[0] == phrase[-1]:
            return stem in text
        return text.endswith(stem) if phrase[0] == "*" else text.startswith(stem)

    ranks = _surest({role: rank} for role, rank, phrase in _phrases()[1] if fits(phrase))
    return {} if "other" in ranks else ranks
