"""Which files to read, and what each really is."""

import hashlib
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from ..source import ReadError
from .text import encoding_of

Format = Literal[
    "delimited", "workbook", "parquet", "json", "beancount", "hledger", "ofx", "mt940", "camt"
]

MAX_UNPACKED_BYTES = 1 << 30
OWN_OUTPUTS = re.compile(
    r"findings\.json|workpaper.*\.xlsx|report\.html|decisions\.json|crossfoot\.toml|crossfoot-report"
    r"|chat\.sqlite.*|crossfoot-export-\d+\.csv"
)
OWN_FOLDER_MARKS = ("findings.json", "decisions.json", "chat.sqlite", ".chat-history")
NOT_DATA = re.compile(
    r"[.~].*|(readme|licen[cs]e)(\..*)?|.*\.(rst|toml)|thumbs\.db|desktop\.ini|__macosx"
)
DOCUMENTS = (".pdf", ".docx", ".md")
PAPERS = (
    *(".jpg", ".jpeg", ".png", ".gif", ".tif", ".tiff", ".heic", ".svg"),
    *(".doc", ".odt", ".rtf", ".eml", ".msg", ".ppt", ".pptx"),
)
BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys((".bean", ".beancount"), "beancount"),
    **dict.fromkeys((".journal", ".hledger", ".ledger", ".j"), "hledger"),
}
BY_CONTENT: dict[Format, str] = {
    "beancount": (
        r'(?m)^(\d{4}[-/]\d\d[-/]\d\d +(open +[A-Z]\S*:|(txn|[*!]) +"|price +[A-Z]\S* +\d'
        r'|commodity +[A-Z])|(option +"\w+"|include|plugin) +")'
    ),
    "json": r'\A\s*(\[\s*)?\{\s*"',
    "ofx": r"(?i)\A\s*(OFXHEADER|(<[?!][^>]*>\s*)*<OFX[ >])|\A[^,;<]*<OFX>",
    "camt": r"\A\s*<[\s\S]*<(\w+:)?BkToCstmr(Stmt|AcctRpt|DbtCdtNtfctn)",
    "mt940": r"(?m)^:2[05]:[\s\S]*^:6[01][FM]?:",
    "hledger": (
        r"(?m)^\d{4}[-/.]\d\d?[-/.]\d\d?[ =][^\n\t]*\n([ \t]+;.*\n)*([ \t]+[^\s,;]+.*\n)?"
        r"[ \t]+[^\s,;]+.*(  |\t)\s*(\S+ ?)?-?\d|^!?include +[^\s,;]+\.(journal|h?ledger|dat)$"
    ),
}
AS_CSV = "export the transactions as CSV or Excel"
OTHER_FORMATS = {
    r"\A%PDF": f"a PDF; {AS_CSV}",
    r"(?i)\A\s*<(!doctype html|html|table|head|meta|body)": f"a web page; {AS_CSV}",
    r"\A\s*<[?!]?\w+[^<>]*>\s*<": f"XML; {AS_CSV}",
    r"(?i)\A\s*!(type:|account|option)": f"a QIF file; {AS_CSV}",
    r"\A!(TRNS|HDR|ACCNT)\t": "a QuickBooks IIF file; export the Journal report as CSV or Excel",
    r"\x00[^\x00]*\x00|[\x01-\x08][^\n]*[\x01-\x08]": (
        f"not text that can be read; {AS_CSV}, or give --encoding"
    ),
}


def find_files(paths: Sequence[Path], not_books: Sequence[Path] = ()) -> list[Path]:
    """The named files and the files in the named folders, each once."""
    named = {path.resolve() for path in paths}
    others = {path.resolve() for path in not_books}

    def has_other_use(file: Path) -> bool:
        holders = others & {file.resolve(), *file.resolve().parents}
        # A folder that is audited may hold its own documents among the books.
        beside_books = all(any(path.is_relative_to(h) for path in named) for h in holders)
        return bool(holders) and (not beside_books or file.suffix.lower() in DOCUMENTS)

    found: dict[Path, Path] = {}
    for path in paths:
        for file in [f for f in _walk(path) if not has_other_use(f)] if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def not_a_table(path: Path) -> str | None:
    """What a file in a folder is, if its name shows that it holds no rows."""
    if path.suffix.lower() in DOCUMENTS:
        return "a document; give it with --documents to have it searched"
    return "a picture, letter or slides" if path.suffix.lower() in PAPERS else None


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
    if head.startswith(b"\xd0\xcf\x11\xe0"):  # xls
        return "workbook"
    if head.startswith(b"\x1f\x8b"):
        raise ReadError("it is compressed; unpack it first")
    text = head.decode(encoding or encoding_of(head), "replace").lstrip("\ufeff")
    if not text.strip():
        raise ReadError("it is empty")
    return BY_SUFFIX.get(path.suffix.lower()) or _format_of_text(re.sub("\r\n?", "\n", text))


def _format_of_text(text: str) -> Format:
    for kind, signature in BY_CONTENT.items():
        if re.search(signature, text if kind == "beancount" else text[:8192]):
            return kind
    for signature, what in OTHER_FORMATS.items():
        if re.search(signature, text[:8192]):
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
