"""Write an audit's three files into a folder, losing nothing that was there."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ..findings import Audit
from ..findings.atomic import replace_files
from ..findings.decisions.last_report import FINDINGS
from ..findings.decisions.store import DecisionStore
from ..findings.decisions.workbook_lines import WORKBOOK
from ..ledger import Book
from .json_output import as_json
from .workbook.seals import digest, is_edited, seal_of, sealed

PAGE = "report.html"
MOST_OPEN = 9  # workbooks that a spreadsheet may have locked at once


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
    from .page.static_page import render_page
    from .workbook.workpaper import render_workbook

    folder.mkdir(parents=True, exist_ok=True)
    for name in (PAGE, FINDINGS):
        _check_replaceable(folder / name, audit)
    now = datetime.now().astimezone()
    with ThreadPoolExecutor(1) as aside:  # each spends part of its time in queries or zlib
        page = aside.submit(render_page, audit, book, now)
        workbook, notices = render_workbook(audit, book, now)
        document = as_json(audit).encode() + b"\n"
        others = {folder / PAGE: page.result().encode(), folder / FINDINGS: document}
    DecisionStore(folder).save()  # the reviewer may have typed more while the audit ran
    usual = folder / WORKBOOK
    names = [usual, *(usual.with_stem(f"{usual.stem}-{n}") for n in range(2, MOST_OPEN + 1))]
    for path in names:
        try:
            _check_replaceable(path, audit)
            copy = _keep_if_edited(path)
            # The workbook goes first: if a spreadsheet has it locked, nothing else has changed.
            replace_files(sealed(path, workbook) | others)
        except PermissionError as error:
            if str(error.filename) != str(path) or not path.exists() or path == names[-1]:
                raise
            continue
        notices += [f"The workbook that you edited is kept as {copy}."] if copy else []
        if path != usual:
            notices.append(
                f"{usual} is open in another program, or read-only, so this run's workbook is "
                f"{path}. Decisions saved in either will be kept."
            )
        _remove_unedited(names[names.index(path) + 1 :])
        break
    return notices


def _check_replaceable(path: Path, audit: Audit) -> None:
    if not path.exists():
        return
    is_input = digest(path.read_bytes()) in {source.sha256 for source in audit.sources}
    for name in audit.unread:
        with suppress(OSError):
            is_input = is_input or path.samefile(name)
    if is_input:
        raise FileExistsError(
            errno.EEXIST, "it is one of the files under audit; choose another --out", path
        )


def _keep_if_edited(workbook: Path) -> Path | None:
    if not workbook.exists() or not is_edited(workbook):
        return None
    content, saved = workbook.read_bytes(), datetime.fromtimestamp(workbook.stat().st_mtime)
    name = f"{workbook.stem}-edited-{saved:%Y%m%d-%H%M%S}-{digest(content)[:6]}"
    replace_files({workbook.with_stem(name): content})
    return workbook.with_stem(name)


def _remove_unedited(stand_ins: list[Path]) -> None:
    for path in stand_ins:
        with suppress(OSError):  # it is not there, or is open
            if not is_edited(path):
                path.unlink()
                seal_of(path).unlink()
