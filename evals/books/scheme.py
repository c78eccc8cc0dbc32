"""The record of something planted in a book, and when it counts as found."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...findings.ranking.merging import ROWS_READ


@dataclass(frozen=True)
class Scheme:
    name: str  # such as "paid twice"
    form: str  # the variant, such as "invoice number with a suffix"
    lines: tuple[int, ...]  # of the planted rows in the written file, as `RowRef.line` counts them

    def place_in(self, cases: Sequence[Sequence[int]]) -> int | None:
        """The position, from 1, of the first case that shows a planted line to its reader."""
        planted = set(self.lines)
        for place, lines in enumerate(cases, start=1):
            if not planted.isdisjoint(lines[:ROWS_READ]):
                return place
        return None
