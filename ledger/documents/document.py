"""A document, as the passages that can be shown and quoted."""

from dataclasses import dataclass
from pathlib import PurePath

from pydantic import BaseModel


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


@dataclass(frozen=True)
class Document:
    file: str
    passages: tuple[Passage, ...]
