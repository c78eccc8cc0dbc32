"""Bytes: which files to read, what each really is, and its text as UTF-8."""

import hashlib
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..source import ReadError

Format = Literal["delimited", "workbook", "parquet", "json", "beancount"]

BLOCK = 1 << 22
MAX_UNPACKED_BYTES = 1 << 30
OWN_OUTPUTS = re.compile(
    r"findings\.json|workpaper.*\.xlsx|report\.html|decisions\.json|crossfoot\.toml|crossfoot-report"
    r"|chat\.sqlite.*|crossfoot-export-\d+\.csv"
)
OWN_FOLDER_MARKS = ("findings.json", "decisions.json", "chat.sqlite", ".chat-history")
NOT_DATA = re.compile(
    r"[.~].*|(readme|licen[cs]e)(\..*)?|.*\.(md|rst)|thumbs\.db|desktop\.ini|__macosx"
)
BEANCOUNT = re.compile(
    r'^(\d{4}[-/]\d\d[-/]\d\d +(open +[A-Z]\S*:|(txn|[*!]) +"|price +[A-Z]\S* +\d|commodity +[A-Z])'
    r'|(option +"\w+"|include|plugin) +")',
    re.MULTILINE,
)
AS_CSV = "export the transactions as CSV or Excel"
OTHER_FORMATS = {
    r"\A%PDF": f"a PDF; {AS_CSV}",
    r"\A\s*OFXHEADER|<OFX>": f"an OFX statement; {AS_CSV}",
    r"\A\s*<[\s\S]*camt\.05": f"a CAMT statement; {AS_CSV}",
    r"(?i)\A\s*<(!doctype html|html|table|head|meta|body)": f"a web page; {AS_CSV}",
    r"\A\s*<[?!]?\w+[^<>]*>\s*<": f"XML; {AS_CSV}",
    r"(?m)^:20:[\s\S]*^:6[01]F?:": f"an MT940 statement; {AS_CSV}",
    r"(?i)\A\s*!(type:|account|option)": f"a QIF file; {AS_CSV}",
    r"\A!(TRNS|HDR|ACCNT)\t": "a QuickBooks IIF file; export the Journal report as CSV or Excel",
    r"(?m)^\d{4}[-/.]\d\d?[-/.]\d\d?[ =][^\n\t]*\n([ \t]+;.*\n)*[ \t]+[^\s,;]+.*(  |\t)\s*\S*\d": (
        "a Ledger or hledger journal; export it with `hledger print -O csv`"
    ),
    r"\x00[^\x00]*\x00|[\x01-\x08][^\n]*[\x01-\x08]": (
        f"not text that can be read; {AS_CSV}, or give --encoding"
    ),
}


def find_files(paths: Sequence[Path]) -> list[Path]:
    """The named files and the data files in the named folders, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        for file in _walk(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        name = path.name.lower()
        if NOT_DATA.fullmatch(name) or OWN_OUTPUTS.fullmatch(name):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink() and not _is_our_output(path):
            yield from _walk(path)


def _is_our_output(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in OWN_FOLDER_MARKS)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def format_of(path: Path, encoding: str | None) -> Format:
    if path.exists() and not path.is_file():
        raise ReadError("it is a pipe or a device; save its content to a file")
    with path.open("rb") as file:
        head = file.read(1 << 16)
    if head.startswith(b"PAR1"):
        return "parquet"
    if head.startswith(b"PK\x03\x04"):
        _check_archive(path)
        return "workbook"
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return "workbook"
    if head.startswith(b"\x1f\x8b"):
        raise ReadError("it is compressed; unpack it first")
    text = head.decode(encoding or _encoding_of(head), "replace").lstrip("\ufeff")
    if not text.strip():
        raise ReadError("it is empty")
    if BEANCOUNT.search(text) or path.suffix in (".bean", ".beancount"):
        return "beancount"
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return "json"
    for signature, what in OTHER_FORMATS.items():
        if re.search(signature, text[:8192].replace("\r\n", "\n")):
            raise ReadError(f"it is {what}")
    return "delimited"


def _check_archive(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except zipfile.BadZipFile:
        raise ReadError("the workbook is damaged or cut short; export it again") from None
    if not any(m.filename.startswith(("xl/", "content.xml")) for m in members):
        raise ReadError(f"it is an archive or a document, not a workbook; unpack it, or {AS_CSV}")
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise ReadError("the workbook unpacks to more than the limit of 1 GB; export it as CSV")


def _encoding_of(sample: bytes) -> str:
    if sample.isascii():
        return "utf-8"
    from bs4.dammit import UnicodeDammit

    found = UnicodeDammit(sample, user_encodings=["utf-8", "windows-1252", "latin-1"])
    return found.original_encoding or "utf-8"


def _first_block_beyond_ascii(path: Path) -> bytes:
    with path.open("rb") as file:
        while block := file.read(BLOCK):
            if not block.isascii():
                return block if b"\0" in block else block + file.readline(BLOCK)
    return b""


@dataclass
class Text:
    """A UTF-8 copy with Unix line ends. Empty lines hold a space, or DuckDB would skip them."""

    path: Path
    quoted: bool


def copy_as_text(path: Path, encoding: str | None, copy: Path) -> Text:
    encoding = encoding or _encoding_of(_first_block_beyond_ascii(path))
    quoted = False
    try:
        with (
            path.open(encoding=encoding) as file,
            copy.open("w", encoding="utf-8", newline="\n") as out,
        ):
            while block := file.read(BLOCK):
                block = "\n" + block + file.readline()
                block = block.replace("\ufeff", "").replace("\0", "").replace("\x1a", "")
                block = block.replace("\n\n", "\n \n").replace("\n\n", "\n \n")
                quoted = quoted or '"' in block
                out.write(block[1:] if block.endswith("\n") else block[1:] + "\n")
    except UnicodeError:
        raise ReadError(f"it is not all {encoding} text; give --encoding") from None
    return Text(copy, quoted)
