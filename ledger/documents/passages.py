"""Cut a document's lines into passages: at clauses and headings, and else between sentences."""

import re
from collections.abc import Iterator, Sequence
from textwrap import wrap

from .document import CLAUSE_NUMBER, Passage
from .text import Line

LONGEST = 700  # characters
SHORTEST_PARAGRAPH = 120  # a shorter one, such as an item of a list, stays with the next
HEADING_WORDS = 6  # more, and it is the first line of a clause
SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?;])\s+|(?<=\d\d[.;])\s+(?=[A-Z])|(?<=。)")


def passages(file: str, lines: Sequence[Line]) -> tuple[Passage, ...]:
    found: list[Passage] = []
    heading = ""
    for block in _blocks([line._replace(text=" ".join(line.text.split())) for line in lines]):
        first = block[0]
        if _is_heading(first, block[1:]):
            heading = first.text
        for text in _pieces(" ".join(line.text for line in block)):
            found.append(Passage(file=file, page=first.page, heading=heading, text=text))
    return tuple(_headings_joined(found))


def _is_heading(line: Line, following: Sequence[Line]) -> bool:
    short = len(line.text.split()) <= HEADING_WORDS and not line.text.endswith(tuple(".,;:"))
    titled = line.text.isupper() or bool(CLAUSE_NUMBER.match(line.text))
    runs_on = bool(following) and not following[0].text[:1].isupper()
    return line.is_heading or (short and titled and not runs_on)


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    block: list[Line] = []
    size = 0
    for line in lines:
        ends_paragraph = not line.text and size >= SHORTEST_PARAGRAPH
        starts_anew = line.is_heading or CLAUSE_NUMBER.match(line.text)
        # A sentence that runs over the foot of a page stays whole, on the page where it starts.
        turns_page = block and line.page != block[-1].page and not line.text[:1].islower()
        if block and (ends_paragraph or starts_anew or turns_page):
            yield block
            block, size = [], 0
        if line.text:
            block.append(line)
            size += len(line.text)
    if block:
        yield block


def _pieces(text: str) -> Iterator[str]:
    piece = ""
    for sentence in SENTENCE_END.split(text):
        for part in wrap(sentence, LONGEST, break_on_hyphens=False):
            if piece and len(piece) + len(part) >= LONGEST:
                yield piece
                piece = ""
            piece = f"{piece} {part}".lstrip()
    if piece:
        yield piece


def _headings_joined(found: list[Passage]) -> Iterator[Passage]:
    """A bare heading is no passage, where the next one carries it."""
    for passage, following in zip(found, [*found[1:], None], strict=False):
        if passage.text != passage.heading or not following or following.heading != passage.heading:
            yield passage
