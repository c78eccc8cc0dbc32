"""The probability that each row of a book holds a scam message."""

import re
from pathlib import Path

import numpy as np

from .....ledger import Book
from ..tables import store
from .features import LONGEST
from .model import Numbers, ScamModel

THRESHOLD = 0.5
# Log odds taken off a ledger's memos, where scams are rare: more if it speaks to no reader.
MEMO_DOUBT, IMPERSONAL_DOUBT = 0.5, 3.25
_TO_A_READER = re.compile(
    r"\b(you|your|ur|dear|congratulations|click|reply|verify|now|please|kindly)\b"
    "|আপন|তোমা|তুমি|করুন|পাঠান|এখনই",
    re.IGNORECASE,
)
MOST_MEMOS = 20_000  # distinct ones that are scored in full
# Three words side by side. Fewer cannot ask anything of a reader, and are mostly part codes.
_SENTENCE = r"(^|\s)([^\s\d]{2,}\s+(\S+\s+)*){2}[^\s\d]{2}"


def scam_scores(book: Book, weights: Path | None = None) -> Numbers:
    """A probability for every row, in order of `row_id`."""
    scored = scored_messages(book, weights)[0]
    return book.arrays(
        f"""SELECT coalesce(probability, 0) AS probability
            FROM (SELECT row_id, {message_column(book)} AS message FROM lines)
            LEFT JOIN {scored} USING (message) ORDER BY row_id"""
    )["probability"]


def message_column(book: Book) -> str | None:
    return next((role for role in ("text", "description") if book.has(role)), None)


def probabilities(log_odds: Numbers) -> Numbers:
    return np.round(1 / (1 + np.exp(-log_odds)), 9)


def scored_messages(book: Book, weights: Path | None) -> tuple[str, list[str]]:
    """A table of `message` and `probability`, and notes on what was left out of it."""

    def score() -> tuple[str, list[str]]:
        model = ScamModel.load(weights)
        column = message_column(book)
        if book.has("amount"):
            messages, notes = _memos(book, model)
            doubt = [MEMO_DOUBT if _TO_A_READER.search(m) else IMPERSONAL_DOUBT for m in messages]
            log_odds = model.log_odds(messages) - doubt
        else:
            query = f"SELECT DISTINCT {column} AS message FROM lines WHERE {column} IS NOT NULL"
            messages, notes = list(book.arrays(query)["message"]), []
            log_odds = model.log_odds(messages)
        return store(book, message=messages, probability=probabilities(log_odds)), notes

    return book.once(("scams", weights), score)


def _memos(book: Book, model: ScamModel) -> tuple[list[str], list[str]]:
    """All that are long enough or, in a large book, those whose words say most."""
    memos = book.derive(
        "scam_memos",
        f"""FROM (SELECT DISTINCT {message_column(book)} AS message FROM lines)
            WHERE regexp_matches(message, '{_SENTENCE}')""",
    )
    total = book.value(f"SELECT count(*) FROM {memos}")
    if total <= MOST_MEMOS:
        return list(book.arrays(f"FROM {memos}")["message"]), []
    bare = f"regexp_replace(lower(left(message, {LONGEST})), '[[:punct:][:digit:]।]+', ' ', 'g')"
    words = f"SELECT rowid AS memo, unnest(string_split({bare}, ' ')) AS word FROM {memos}"
    vocabulary = list(book.arrays(f"SELECT DISTINCT word FROM ({words})")["word"])
    points = np.round(model.word_evidence(vocabulary)).astype(int)
    evidence = store(book, word=vocabulary, points=points)
    chosen = book.arrays(
        f"""SELECT message FROM {memos} JOIN (
                SELECT memo, sum(points) AS points FROM ({words}) JOIN {evidence} USING (word)
                WHERE points > 0 GROUP BY memo) ON memo = {memos}.rowid
            ORDER BY points DESC, message LIMIT {MOST_MEMOS // 4}"""
    )["message"]
    note = f"Screened {total:,} distinct memos by their words, and scored {len(chosen):,} in full."
    return list(chosen), [note]
