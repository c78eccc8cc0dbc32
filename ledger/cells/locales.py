"""Month names and currency signs of the world, from the Unicode CLDR by way of Babel.

Loading a language takes a few milliseconds, so this is asked only about what English leaves unread.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from functools import cache

# Where two languages give one word to different months, the earlier is tried first.
LANGUAGES = (
    *("fr", "de", "es", "pt", "it", "nl", "de_AT", "sv", "da", "nb", "pl", "cs", "tr", "ru", "uk"),
    *("id", "ms", "ro", "hu", "fi", "el", "sk", "hr", "sl", "bg", "ca", "et", "lv", "lt", "is"),
    *("ar", "he", "hi", "bn", "th"),
)
# What people write, though the CLDR does not.
WORDS: dict[str, str | None] = {
    **{"円": "JPY", "元": None, "원": "KRW", "TL": "TRY", "руб": "RUB", "р": "RUB", "грн": "UAH"},
    **{"đ": "VND", "Fr": None, "lei": "RON", "บาท": "THB", "zl": "PLN", "Kc": "CZK"},
}


def plain(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().replace("\u0131", "i"))
    return re.sub("[\u0300-\u036f\u3099\u309a]", "", letters)


@cache
def month_names(language: str) -> dict[str, int]:
    """By their letters alone: in full, as the language shortens them, and cut to three or four."""
    from babel.dates import get_month_names

    names = {
        re.sub(r"^de |[\W\d]", "", plain(name)): number
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
    }
    cut: defaultdict[str, set[int]] = defaultdict(set)
    for name, number in names.items():
        cut[name[:3]].add(number)
        cut[name[:4]].add(number)
    return {name: min(numbers) for name, numbers in cut.items() if len(numbers) == 1} | names


def language_of(words: Collection[str]) -> str | None:
    """The first language in which all these words are months."""
    return next((name for name in LANGUAGES if month_names(name).keys() >= set(words)), None)


@cache
def currency_signs() -> dict[str, str | None]:
    """Each sign, code or word for a currency, with its code unless several currencies share it."""
    from babel import Locale
    from babel.core import get_global, parse_locale
    from babel.numbers import get_territory_currencies, list_currencies

    found: defaultdict[str, set[str]] = defaultdict(set)
    for name in (*LANGUAGES, "en", "ja", "zh", "ko", "vi", "es_PE", "en_ZA", "en_KE", "en_PH"):
        territory = parse_locale(get_global("likely_subtags").get(name, name))[1] or ""
        symbols = Locale.parse(f"{name[:2]}_{territory}").currency_symbols
        for code in get_territory_currencies(territory):
            found[symbols.get(code, code).strip(".\u200f")].add(code)
    signs = {sign: min(codes) if len(codes) == 1 else None for sign, codes in found.items()}
    return {code: code for code in list_currencies()} | signs | WORDS
