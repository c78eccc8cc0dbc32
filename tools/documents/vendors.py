"""Whose contract or invoice a document is. One that is nobody's, such as a policy, binds all."""

import re
from collections import defaultdict
from pathlib import PurePath

from ...ledger import Book
from ...ledger.assemble.parties import LEGAL_FORM
from ...ledger.documents.document import Document
from .words import words

OPENING = 1200  # characters in which a contract or invoice names its parties
TITLE = 120
MOST_NAMED = 20  # documents in a note
LONGEST_NAME = 8  # words
_POLICY = re.compile(
    r"\b(polic(y|ies)|procedures?|manual|handbook|guide\w*|regulations|\w*richtlinie\w*|politi[qc]\w+)"
)
_OF_ONE_VENDOR = re.compile(
    r"\b(agreement|contra[tc]\w*|invoice|lease|quot(e|ation)|price list"
    r"|\w*vertrag|rechnung|factur\w+)"
)
_Names = dict[tuple[str, ...], set[str]]


def vendors_of(book: Book) -> dict[str, frozenset[str] | None]:
    """By file: its vendors, which may be none of the book's; or None for a general document."""

    def tie() -> dict[str, frozenset[str] | None]:
        names: _Names = defaultdict(set)
        for row in book.whole.query("SELECT DISTINCT party FROM lines WHERE party IS NOT NULL"):
            names[tuple(words(LEGAL_FORM.sub("", row.party[:200])))].add(row.party)
        return {document.file: _vendors(document, names) for document in book.documents}

    return book.whole.once("vendors of documents", tie)


def applies_to(book: Book, document: Document, vendor: str | None) -> bool:
    vendors = vendors_of(book)[document.file]
    return vendors is None or vendor in vendors


def described(book: Book) -> list[str]:
    """What each document was taken for, since a wrong tie would mislead."""
    general = [PurePath(file).name for file, tied in vendors_of(book).items() if tied is None]
    notes = [f"Read as applying to every vendor: {_some(general)}."] if general else []
    ties = [
        f"{PurePath(file).name} ({', '.join(sorted(tied)) or 'no vendor of this book'})"
        for file, tied in vendors_of(book).items()
        if tied is not None
    ]
    return [*notes, f"Read as one vendor's: {_some(ties)}."] if ties else notes


def _some(names: list[str]) -> str:
    more = f"; and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return "; ".join(names[:MOST_NAMED]) + more


def _vendors(document: Document, names: _Names) -> frozenset[str] | None:
    first = document.passages[0]
    opening = " ".join([first.heading, *(each.text for each in document.passages[:20])])[:OPENING]
    file_name = words(PurePath(document.file).stem)
    title = " ".join(file_name + words(opening[:TITLE]))
    policy, own = _POLICY.search(title), _OF_ONE_VENDOR.search(title)
    if policy and not (own and own.start() < policy.start() - len("invoice approval ")):
        return None
    # A name of one word may be an ordinary word, so it must be in the title or have a legal form.
    firms = {
        word
        for pair in re.findall(r"(?=\b(\w+,? \w+))", opening)
        if LEGAL_FORM.search(pair) and not pair.endswith(" and")
        for word in words(pair)[:1]
    }
    lone_words = firms | set(title.split())
    found = _named(file_name, names, lone_words) | _named(words(opening), names, lone_words)
    if not found:
        found = _by_first_words(file_name, set(words(opening)), names)
    return frozenset(found) if found or own else None


def _named(text: list[str], names: _Names, lone_words: set[str]) -> set[str]:
    """The longest name at each place, so that Alder Printing's contract is not Alder's too."""
    found: set[str] = set()
    at = 0
    while at < len(text):
        runs = (tuple(text[at : at + length]) for length in range(LONGEST_NAME, 0, -1))
        name = next((run for run in runs if run in names), ())
        if len(name) > 1 or (name and name[0] in lone_words and not name[0][0].isdigit()):
            found |= names[name]
        at += len(name) or 1
    return found


def _by_first_words(file_name: list[str], opening: set[str], names: _Names) -> set[str]:
    """A statement cuts or pads names, so alder-contract.pdf may be ALDER PRINT LEEDS's."""
    starts = {word for word in file_name if len(word) > 3 and word in opening}
    starts -= {word for word in starts if _OF_ONE_VENDOR.match(word)}
    close = [
        parties
        for name, parties in names.items()
        if len(name) > 1 and name[0] in starts and any(w.startswith(name[1]) for w in opening)
    ]
    return close[0] if len(close) == 1 else set()
