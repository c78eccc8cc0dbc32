"""A message as hashed runs of words and of letters, in any script."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

BUCKETS = 2**19  # for words, and as many again for letters
LONGEST = 1000  # characters read of each message
Sparse = Any  # a scipy CSR matrix

LINK = re.compile(
    r"(?:https?://|www\.)\S*[\w/]|(?<![\w@.-])[a-z0-9-]+(?:\.[a-z0-9-]+)*\."
    r"(?:(?:com|net|org|info|biz|xyz|top|site|online|click|link|ly|uk|bd)\b|[a-z]{2,3}(?=/\w{4}))"
    r"(?:/\S*[\w/])?",
    re.IGNORECASE,
)
# With a prefix or in the North American layout, so that order numbers and dates are not phones.
PHONE = re.compile(
    r"(?<![\w#/.-])(?:\+\d(?:[ -]?\d){7,13}|[0০](?:[ -]?\d){9,11}"
    r"|(?:1[ -])?\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4})(?![\w-])"
)
STAND_INS = {"_link_": "a link", "_phone_": "a phone number"}


@cache
def _token() -> re.Pattern[str]:
    """`\\w` leaves out combining marks, and so would cut a Bangla word apart at its vowels."""
    marks = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
    return re.compile(rf"(?:[^\W\d]|[{marks}])+|0|[!?$£€৳₹%।.:]")


def tokens(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text[:LONGEST]).lower()
    text = re.sub("[\u00ad\u200b-\u200f\u2060\ufeff]", "", text)
    text = PHONE.sub(" _phone_ ", LINK.sub(" _link_ ", text))
    return _token().findall(re.sub(r"\d+(?:[.,]\d+)*", "0", text))


def word_buckets(words: Sequence[str]) -> list[int]:
    """Each word, then each pair of neighbours, counting the message's two ends."""
    return [bucket(gram) for gram in (*words, *map(" ".join, pairwise(["^", *words, "$$"])))]


def letter_buckets(word: str) -> list[int]:
    padded = f" {word[:30]} "
    return [
        BUCKETS + bucket(padded[start : start + size])
        for size in (2, 3, 4, 5)
        for start in range(len(padded) - size + 1)
    ]


def bucket(gram: str) -> int:
    return zlib.crc32(gram.encode(errors="replace")) % BUCKETS


def presence(texts: Sequence[str]) -> tuple[Sparse, Sparse]:
    """Which word buckets and which letter buckets each text fills."""
    messages = [tokens(text) for text in texts]
    vocabulary: dict[str, int] = {}
    uses = [[vocabulary.setdefault(word, len(vocabulary)) for word in words] for words in messages]
    letters = _ones(uses, len(vocabulary)) @ _ones(map(letter_buckets, vocabulary), 2 * BUCKETS)
    letters.data[:] = 1
    letters.sort_indices()
    return _ones(map(word_buckets, messages), 2 * BUCKETS), letters


def _ones(rows: Iterable[list[int]], width: int) -> Sparse:
    from scipy.sparse import csr_array

    columns = [sorted(set(row)) for row in rows]
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    flat = np.fromiter((column for row in columns for column in row), dtype=np.int32)
    return csr_array((np.ones(len(flat)), flat, starts), shape=(len(columns), width))
