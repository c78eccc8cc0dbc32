"""Find the keys along which outcomes repeat: single columns first, then pairs."""

import numpy as np

from ...ledger import Book
from ..network.keys import Key, anchored_keys, key_of, naming_columns
from ..profiles.columns import ColumnProfile, Flags, Floats, Integers
from .outcomes import Outcomes

MOST_KEYS = 6
MOST_COLUMNS = 24  # that are tried, alone and as the second of a pair
LEAST_GAIN = 10.0  # in log-likelihood; a key of no use gains about 3


def telling_keys(
    book: Book, columns: list[ColumnProfile], outcomes: Outcomes, rows: Integers
) -> tuple[list[Key], list[Key]]:
    """The book's own links, and other keys whose earlier outcomes foretell those of `rows`."""
    given = [*anchored_keys(book), *(key_of(book, column) for column in naming_columns(book))]
    tried = sorted(
        columns,
        key=lambda column: (
            not column.role,
            column.distinct < 3,
            -round(column.filled, 1),
            column.kind,
        ),
    )
    singles = [key_of(book, c) for c in tried[:MOST_COLUMNS] if c.kind != "identifier"]
    fraud = outcomes.fraud[rows]

    def news(key: Key) -> Integers:
        """Each row's neighbours, in a word: unknown, clean, or more or less fraudulent."""
        record = outcomes.among(key, rows)
        rate = np.digitize(record.frauds / np.maximum(record.known, 1), [1e-9, 0.05, 0.2, 0.6])
        return np.where(rate > 0, 2 + rate, np.digitize(record.known, [1, 4])).astype(np.uint8)

    found = {(key,): news(key) for key in dict.fromkeys([*given, *singles])}
    links = sorted(given, key=lambda key: -_lift(found[key,], fraud, _even(fraud))[0])[:MOST_KEYS]
    firsts = dict.fromkeys([*links[:2], *(key for (key,) in _choose(found, fraud, 3))])
    chosen = [keys for keys in _choose(found, fraud, 3) if keys[0] not in links]
    for first in firsts:
        pairs = {
            (first, second): news(first.joined(second))
            for second in singles
            if second.names[0] not in first.names and (second, first) not in chosen
        }
        chosen += _choose(pairs, fraud, 2, after=found[first,])
    return links, [keys[0].joined(keys[1]) if keys[1:] else keys[0] for keys in chosen]


def _choose(
    found: dict[tuple[Key, ...], Integers], fraud: Flags, most: int, after: Integers | None = None
) -> list[tuple[Key, ...]]:
    """Greedily, each for what it adds to those before it."""
    expected = _even(fraud)
    if after is not None:
        expected *= _lift(after, fraud, expected)[1][after]
    chosen: list[tuple[Key, ...]] = []
    while found and len(chosen) < most:
        best = max(found, key=lambda keys: _lift(found[keys], fraud, expected)[0])
        gain, lift = _lift(found[best], fraud, expected)
        if gain < LEAST_GAIN or best in chosen:
            break
        chosen.append(best)
        expected = np.minimum(expected * lift[found[best]], 1)
    return chosen


def _lift(news: Integers, fraud: Flags, expected: Floats) -> tuple[float, Floats]:
    seen, due = np.bincount(news, fraud), np.bincount(news, expected)
    lift = (seen + 1) / (due + 1)
    return float((seen * np.log(lift) - due * (lift - 1)).sum()), lift


def _even(fraud: Flags) -> Floats:
    return np.full(len(fraud), fraud.mean())
