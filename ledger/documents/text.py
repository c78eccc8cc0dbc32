"""A document's lines, from PDF, Word, Markdown or text."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..source import ReadError

MOST_BYTES = 200_000_000  # of a file, or of a Word file once unpacked
MOST_PAGES = 2000


class Line(NamedTuple):
    text: str  # empty between paragraphs
    page: int | None = None
    is_heading: bool = False


def pdf_lines(path: Path) -> Iterator[Line]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as pdf:
            if len(pdf) > MOST_PAGES:
                raise ReadError(f"it has more than the limit of {MOST_PAGES:,} pages")
            for number, page in enumerate(pdf, 1):
                # PDFium marks a word that was hyphenated at the end of a line.
                text = re.sub("[\x02\ufffe]", "", page.get_textpage().get_text_range())
                yield from (Line(line, number) for line in text.splitlines() or [""])
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower()
        raise ReadError("it needs a password" if locked else "the PDF is damaged") from None


def word_lines(path: Path) -> Iterator[Line]:
    import docx

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise ReadError(f"it unpacks to more than the limit of {MOST_BYTES // 10**6} MB")
        body: Any = docx.Document(str(path)).element.body
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError):
        raise ReadError("it is damaged, has a password, or is no .docx file") from None
    for block in body.xpath(".//w:tr[not(ancestor::w:tr)] | .//w:p[not(ancestor::w:tr)]"):
        if block.tag.endswith("}tr"):
            cells = (" ".join(map(_words, cell.xpath(".//w:p"))) for cell in block.xpath("w:tc"))
            yield Line(" | ".join(cells))
        else:
            yield Line(_words(block), is_heading=bool(re.match("Heading|Title", block.style or "")))
        yield Line("")


def _words(paragraph: Any) -> str:
    """With tracked insertions, which python-docx's own `text` leaves out."""
    parts = paragraph.xpath(".//w:t | .//w:r/w:tab | .//w:br")
    return "".join(part.text if part.tag.endswith("}t") and part.text else " " for part in parts)


def text_lines(path: Path) -> Iterator[Line]:
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise ReadError("it is not text")
    for line in text.splitlines():
        if heading := re.match(r"#{1,6}\s+(.*)", line):
            yield Line(heading[1], is_heading=True)
        elif not re.fullmatch(r"[-=|:\s]{3,}", line):  # a ruled line
            yield Line(line.replace("**", ""))
