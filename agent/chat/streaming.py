"""A streaming answer, checked against the evidence before any of it is shown."""

import re
from collections.abc import Callable

from ...ledger import Book
from ..verify.citations import cite_lines
from ..verify.evidence import Evidence
from ..verify.figures import FIGURE

MARK = " [unverified]"
WORDS_HELD = 3  # "12" may yet become "12 March 2025" or "12 million"

Say = Callable[[str, bool], None]  # a piece of text, and whether the evidence supports it


class Speech:
    def __init__(self, book: Book, evidence: Evidence, say: Say) -> None:
        self.book, self.evidence, self.say = book, evidence, say
        self.text, self.shown = "", 0  # what is still held back, and how much of it is now shown

    def hear(self, piece: str) -> None:
        self.text += piece
        words = [word.start() for word in re.finditer(r"(?<=\s)\S", self.text)]
        if len(words) > WORDS_HELD:
            settled = words[-WORDS_HELD - 1]
            # "rows 7 and 9" stays in one piece, or it could not be turned into lines.
            unfinished = (m.start() for m in FIGURE.finditer(self.text) if m.end() > settled)
            self._show(min([settled, *unfinished]))

    def finish(self) -> None:
        self._show(len(self.text))

    def _show(self, end: int) -> None:
        doubted = self.evidence.unsupported(self.text)
        for match in FIGURE.finditer(self.text):
            start, stop = match.span()
            if self.shown < stop <= end and any(start <= each.start < stop for each in doubted):
                self._show_supported(start)
                stop += self.text.startswith("%", stop)
                self.say(self.text[self.shown : stop] + MARK, False)
                self.shown = stop
        self._show_supported(end)
        self.text, self.shown = self.text[self.shown :], 0

    def _show_supported(self, end: int) -> None:
        if end > self.shown:
            self.say(cite_lines(self.book, self.text[self.shown : end]), True)
            self.shown = end
