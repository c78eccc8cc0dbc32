"""Match headers and file names with the words in `vocabulary.toml`."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ...cells.locales import plain
from ...columns.vocabulary import words

ARTICLES = frozenset(
    ["of", "the", "de", "du", "des", "d", "la", "l", "del", "della", "di", "da", "do", "der", "van"]
)
LONGEST_HEADER = 60


@cache
def _vocabulary() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))


def _spelt_out(pattern: str) -> str:
    return re.sub(r"<(\w+)>", lambda name: _spelt_out(_vocabulary()["words"][name[1]]), pattern)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(_spelt_out(pattern).replace(" ?", "").replace(" ", ""))


@lru_cache(maxsize=4096)
def _forms(header: str) -> set[str]:
    """As written, and with abbreviations spelt out; with its articles and without."""
    header = re.sub(r"\(.*\)|\[.*\]|^\w+\.(?=\w{3})", "", header) or header
    spellings = (words(header).split(), re.findall(r"[^\W_]+", plain(header)))
    return {
        "".join(word for word in spelling if word not in dropped)
        for spelling in spellings
        for dropped in (ARTICLES, ())
    }


@lru_cache(maxsize=65536)
def rank_as(field: str, header: str) -> int | None:
    """How surely a header names a field: 0 is the surest, and None is not at all."""
    if not header or len(header) > LONGEST_HEADER:
        return None
    for rank, pattern in enumerate(_vocabulary()["fields"][field]):
        if any(map(_compiled(pattern).fullmatch, _forms(header))):
            return rank
    return None


def mentions(field: str, header: str) -> bool:
    pattern = _vocabulary()["mentions"].get(field)
    return bool(
        pattern and re.search(rf"\b({_spelt_out(pattern)})\b", words(header[:LONGEST_HEADER]))
    )


def balance_words(header: str, group: str) -> list[str]:
    """Which `sides` or `moments` of a balance a header speaks of, such as debit or opening."""
    parts = words(header).split()
    runs = {"".join(parts[at : at + n]) for at in range(len(parts)) for n in (1, 2, 3)}
    runs |= {re.sub("(saldo|balans|bestand)$", "", part) for part in parts}  # as in Endsaldo
    named: dict[str, str] = _vocabulary()["balances"][group]
    return [name for name, word in named.items() if any(map(_compiled(word).fullmatch, runs))]


def names_in(text: str) -> set[str]:
    """The entries of [names] that a file's name or a title mentions."""
    apart = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])", " ", text[:500])
    spaced = " ".join(re.findall(r"[^\W_]+", plain(apart)))
    patterns: dict[str, str] = _vocabulary()["names"]
    return {name for name, word in patterns.items() if re.search(rf"\b({word})\b", spaced)}
