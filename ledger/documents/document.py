"""A document, as the passages that can be shown and quoted."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from pydantic import BaseModel

CLAUSE_NUMBER = re.compile(
    r"(?:(?i:§|clause|section|article|schedule) ?(\d[\d.]*(?<!\.)|[A-Z]+\b)[.:]?"
    r"|(\d{1,2}(?:\.\d{1,2})+)\.?|(\d{1,2})[.)])\s+\W{0,2}[^\W\d_a-z]"
)


class Passage(BaseModel, frozen=True):
    """A clause, or a few sentences."""

    file: str
    page: int | None = None  # None where the format has no pages
    heading: str = ""
    text: str

    @property
    def place(self) -> str:
        name = PurePath(self.file).name
        return f"{name}, page {self.page}" if self.page else name

    @property
    def clause(self) -> str:
        """Its own number, or else its heading's."""
        numbered = CLAUSE_NUMBER.match(self.text) or CLAUSE_NUMBER.match(self.heading)
        return next(filter(None, numbered.groups())) if numbered else ""

    @property
    def source(self) -> str:
        """As a rule cites it, such as `travel-policy.pdf, 4.2`."""
        label = self.clause or self.heading
        return f"{PurePath(self.file).name}, {label}" if label else self.place


@dataclass(frozen=True)
class Document:
    file: str
    passages: tuple[Passage, ...]
