"""A streaming answer, checked against the evidence before any of it is shown."""

import re
from collections.abc import Callable

from ...ledger import Book
from ..citations import cite_lines
from ..evidence import Evidence
from ..figures import figures

MARK = " [unverified]"
WORDS_HELD = 3  # "12" may yet become "12 March 2025" or "12 million"

Say = Callable[[str, bool], None]  # a piece of text, and whether the evidence supports it


class Speech:
    def __init__(self, book: Book, evidence: Evidence, say: Say) -> None:
        self.book, self.evidence, self.say = book, evidence, say
        self.text, self.shown = "", 0

    def hear(self, piece: str) -> None:
        self.text += piece
        words = [word.start() for word in re.finditer(r"(?<=\s)\S", self.text)]
        if len(words) > WORDS_HELD:
            settled = words[-WORDS_HELD - 1]
            self._show(min([settled, *(f.start for f in figures(self.text) if f.end > settled)]))

    def finish(self) -> None:
        self._show(len(self.text))

    def _show(self, end: int) -> None:
        for figure in self.evidence.unsupported(self.text):
            if self.shown < figure.end <= end:
                self._show_supported(figure.start)
                self.say(self.text[self.shown : figure.end] + MARK, False)
                self.shown = figure.end
        self._show_supported(end)

    def _show_supported(self, end: int) -> None:
        if end > self.shown:
            self.say(cite_lines(self.book, self.text[self.shown : end]), True)
            self.shown = end
