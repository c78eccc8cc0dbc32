"""A file's text, as UTF-8."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from ..source import ReadError

BLOCK = 1 << 22
WESTERN = "windows-1252"
FEC = re.compile(rb"(?i)\W*JournalCode\W+JournalLib")
# What other scripts turn into when read as Western, then Japanese, then Polish and Czech.
GARBLED = re.compile(
    r"[^\x00-\x7f\xa0]{4}|[\x81\x8d\x8f\x90\x9dƒ].?[^\x00-\x7f]|[a-zà-ÿ][¹³¿¾¼ì][a-z]|ø[íá]"
)
NOT_WESTERN = (
    "it is neither UTF-8 nor Western European text; give --encoding, such as gb18030 (Chinese), "
    "cp932 (Japanese), cp949 (Korean), cp1251 (Cyrillic) or cp1250 (Central European)"
)


@dataclass
class Text:
    """A UTF-8 copy with Unix line ends. Empty lines hold a space, or DuckDB would skip them."""

    path: Path
    quoted: bool
    tabbed: bool = False


def encoding_of(sample: bytes) -> str:
    if sample.isascii():
        return "utf-8"
    from bs4.dammit import UnicodeDammit

    found = UnicodeDammit(sample, user_encodings=["utf-8", WESTERN, "latin-1"])
    return found.original_encoding or "utf-8"


def copy_as_text(path: Path, encoding: str | None, copy: Path) -> Text:
    encoding = encoding or _usual_encoding(path)
    quoted = tabbed = False
    try:
        with (
            path.open(encoding=encoding) as file,
            copy.open("w", encoding="utf-8", newline="\n") as out,
        ):
            while block := file.read(BLOCK):
                block = "\n" + block + file.readline()
                block = block.replace("\ufeff", "").replace("\0", "").replace("\x1a", "")
                block = block.replace("\n\n", "\n \n").replace("\n\n", "\n \n")
                quoted, tabbed = quoted or '"' in block, tabbed or "\t" in block
                out.write(block[1:] if block.endswith("\n") else block[1:] + "\n")
    except UnicodeError:
        raise ReadError(f"it is not all {encoding} text; give --encoding") from None
    return Text(copy, quoted, tabbed)


def lines_at(copy: Path, numbers: Collection[int]) -> dict[int, str]:
    """A line at a time, as in `rewrite_lines`, since a file may be gigabytes."""
    with copy.open(encoding="utf-8", newline="\n") as file:
        return {n: line.removesuffix("\n") for n, line in enumerate(file, 1) if n in numbers}


def rewrite_lines(copy: Path, change: Callable[[int, str], str]) -> None:
    """`change` is given each line's number and text."""
    draft = copy.with_suffix(".new")
    with (
        copy.open(encoding="utf-8", newline="\n") as file,
        draft.open("w", encoding="utf-8", newline="\n") as out,
    ):
        out.writelines(change(n, line.removesuffix("\n")) + "\n" for n, line in enumerate(file, 1))
    draft.replace(copy)


def _usual_encoding(path: Path) -> str:
    with path.open("rb") as file:
        start = block = file.read(BLOCK)
        while block and block.isascii():
            block = file.read(BLOCK)
        sample = block if b"\0" in block else block + file.readline(BLOCK)
    encoding = encoding_of(sample)
    if encoding not in (WESTERN, "latin-1"):
        return encoding
    if _is_garbled(sample[: 1 << 16].decode(encoding).split("\n")):
        raise ReadError(NOT_WESTERN)
    # The FEC's rules name ISO-8859-15, which leaves these bytes unused; Windows programs use them.
    if FEC.match(start) and not re.search(rb"[\x80-\x9f]", sample):
        return "iso-8859-15"
    return encoding


def _is_garbled(lines: list[str]) -> bool:
    """Whether many lines are, or one near the top wholly is, as a header would be."""
    garbled = [line for line in lines if GARBLED.search(line)]
    return len(garbled) > len(lines) / 8 or any(
        len(line) > 20 and len(line.encode("ascii", "ignore")) < len(line) / 2
        for line in set(garbled) & set(lines[:30])
    )
