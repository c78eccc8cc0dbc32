"""Write an audit's three files into a folder, losing nothing that was there."""

import errno
import hashlib
import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ..findings import Audit
from ..findings.atomic import replace_files
from ..findings.decisions.matching import Decisions
from ..findings.decisions.workbook_edits import WORKBOOK
from ..ledger import Book
from .json_output import as_json

PAGE = "report.html"
FINDINGS = "findings.json"
SEAL = ".workpaper.sha256"  # of the workbook as written: any other is the user's work


def check_folder(folder: Path) -> None:
    """Raise before an audit, and a model's time, are spent on a report that has nowhere to go."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise NotADirectoryError(errno.ENOTDIR, "it is a file, and --out needs a folder", nearest)
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise PermissionError(
            errno.EACCES, "you may not write there; choose another --out", nearest
        )


def write_outputs(audit: Audit, book: Book, folder: Path) -> list[str]:
    """Returns notices for the user. Raises `OSError`, and then the earlier outputs stand."""
    from .page import render_page
    from .workbook import render_workbook

    folder.mkdir(parents=True, exist_ok=True)
    for name in (WORKBOOK, PAGE, FINDINGS):
        _check_replaceable(folder / name, audit)
    now = datetime.now().astimezone()
    workbook, notices = render_workbook(audit, book, now)
    contents = {
        # The workbook goes first: if a spreadsheet has it locked, nothing else changes.
        folder / WORKBOOK: workbook,
        folder / SEAL: _digest(workbook).encode(),
        folder / PAGE: render_page(audit, book, now).encode(),
        folder / FINDINGS: as_json(audit).encode() + b"\n",
    }
    Decisions.load(folder).save()  # the reviewer may have typed more while the audit ran
    if copy := _keep_if_edited(folder / WORKBOOK):
        notices.append(f"The workbook that you edited is kept as {copy}.")
    replace_files(contents)
    return notices


def _check_replaceable(path: Path, audit: Audit) -> None:
    if not path.exists():
        return
    is_input = _digest(path.read_bytes()) in {source.sha256 for source in audit.sources}
    for name in audit.unread:
        with suppress(OSError):
            is_input = is_input or path.samefile(name)
    if is_input:
        raise FileExistsError(
            errno.EEXIST, "it is one of the files under audit; choose another --out", path
        )


def _keep_if_edited(workbook: Path) -> Path | None:
    if not workbook.exists():
        return None
    content, seal = workbook.read_bytes(), workbook.with_name(SEAL)
    digest = _digest(content)
    if seal.exists() and seal.read_bytes() == digest.encode():
        return None
    saved = datetime.fromtimestamp(workbook.stat().st_mtime)
    copy = workbook.with_stem(f"{workbook.stem}-edited-{saved:%Y%m%d-%H%M%S}-{digest[:6]}")
    replace_files({copy: content})
    return copy


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
