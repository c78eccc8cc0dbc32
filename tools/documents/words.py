"""Text as the words and figures by which it is matched."""

import re
import unicodedata

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_EMPTY = """a an and any are as at be been but by each find for from has have if in is it its may
must no not of on one or our per shall than that the their this to was were where which will with"""
_EMPTY_WORDS = frozenset(_EMPTY.split())


def words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("&", " and "))
    return _WORD.findall("".join(letter for letter in letters if not unicodedata.combining(letter)))


def terms(text: str) -> set[str]:
    """Telling words, cut so that their forms agree, and figures however they are grouped."""
    return {_term(word) for word in words(text) if word not in _EMPTY_WORDS}


def _term(word: str) -> str:
    if word[0].isdigit():
        return re.sub(r"[.,]00$|[.,]", "", word)
    return re.sub(r"(?<=.{3})(ing|ed|es|s|e)$", "", word)[:7]
