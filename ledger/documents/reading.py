"""Files and folders in, documents out, with the reason for each that could not be read."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..source import ReadError
from .document import Document
from .passages import passages
from .text import MOST_BYTES, Line, pdf_lines, text_lines, word_lines

READERS = {
    ".pdf": pdf_lines,
    ".docx": word_lines,
    **dict.fromkeys((".md", ".markdown", ".txt", ".text"), text_lines),
}
UNREADABLE = (".doc", ".odt", ".rtf", ".pages", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".heic")
MOST_CHARACTERS = 5_000_000
FEWEST_ON_A_PAGE = 20  # characters; a scanner's stamp or a page number is no text


@dataclass
class Shelf:
    documents: list[Document] = field(default_factory=list[Document])
    unread: dict[str, str] = field(default_factory=dict[str, str])  # file -> why
    notes: list[str] = field(default_factory=list[str])


def read_documents(
    paths: Sequence[Path], books: Collection[Path], masked: Callable[[str], str]
) -> Shelf:
    """In a folder, `books` are passed over, since a ledger may be a .txt file too."""
    shelf = Shelf()
    for path in paths:
        files = list(_in_folder(path, books)) if path.is_dir() else [path]
        if not files:
            shelf.unread[str(path)] = "it holds no PDF, Word, Markdown or text file"
        known = {Path(document.file).resolve() for document in shelf.documents}
        for file in (file for file in files if file.resolve() not in known):
            try:
                lines = _lines(file)
            except (ReadError, OSError) as error:
                shelf.unread[str(file)] = getattr(error, "strerror", None) or str(error)
                continue
            if blank := ", ".join(map(str, _pages_without_text(lines))):
                shelf.notes.append(
                    f"{file} has no text on page {blank}; a scan there was not read."
                )
            safe = (
                each.model_copy(update={"text": masked(each.text), "heading": masked(each.heading)})
                for each in passages(str(file), lines)
            )
            shelf.documents.append(Document(str(file), tuple(safe)))
    return shelf


def _in_folder(folder: Path, books: Collection[Path]) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        wanted = path.suffix.lower() in (*READERS, *UNREADABLE)
        if wanted and not hidden and path.is_file() and path.resolve() not in books:
            yield path


def _lines(path: Path) -> list[Line]:
    if path.suffix.lower() not in READERS:
        raise ReadError("as a document it must be PDF, Word (.docx), Markdown or text")
    if path.stat().st_size > MOST_BYTES:
        raise ReadError(f"it is larger than the limit of {MOST_BYTES // 10**6} MB")
    lines: list[Line] = []
    size = 0
    for line in READERS[path.suffix.lower()](path):
        lines.append(line)
        if (size := size + len(line.text) + 1) > MOST_CHARACTERS:
            raise ReadError(f"it has more than the limit of {MOST_CHARACTERS:,} characters")
    pages = {line.page for line in lines if line.page}
    if pages and len(_pages_without_text(lines)) == len(pages):
        raise ReadError("it is a scan with no text; run OCR on it, and give the result")
    if not any(line.text.strip() for line in lines):
        raise ReadError("it has no text")
    return lines


def _pages_without_text(lines: list[Line]) -> list[int]:
    sizes: dict[int, int] = {}
    for line in lines:
        if line.page:
            sizes[line.page] = sizes.get(line.page, 0) + len(line.text.strip())
    return [page for page, size in sizes.items() if size < FEWEST_ON_A_PAGE]
