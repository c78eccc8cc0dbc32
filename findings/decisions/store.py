"""A report folder's decisions, kept in step with its files."""

from collections.abc import Generator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from threading import RLock

from ..atomic import replace_files
from .decision_file import STORE, DecisionFile, locked
from .workbook_edits import WorkbookEdits
from .workbook_lines import WorkbookError, WorkbookState, workbooks_in


class DecisionStore:
    """With no folder, decisions are kept in memory alone."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.file = DecisionFile()
        self.workbooks: list[WorkbookState] = []
        self.notices: list[str] = []  # of what could not be read
        self.revision = 0  # rises with every change, from here or elsewhere
        self.lock = RLock()  # a review answers clicks while its model reads the findings
        self._seen: dict[Path, bytes | str] | None = None
        self.refresh()

    def refresh(self) -> None:
        """The workbook, or another reviewer, may have moved on. Raises `DecisionError`."""
        if not self.folder:
            return
        path = self.folder / STORE
        stored = path.read_bytes() if path.exists() else None
        workbooks = {each: _content_or_cause(each) for each in workbooks_in(self.folder)}
        seen = workbooks | ({path: stored} if stored is not None else {})
        if seen == self._seen:
            return
        self.file, self.workbooks, self.notices = DecisionFile.parse(stored, path), [], []
        for workbook, content in workbooks.items():
            self._take(workbook, content)
        self._seen = seen
        self.revision += 1

    @contextmanager
    def changing(self) -> Generator[DecisionFile]:
        """What is changed inside is saved at once."""
        with self.lock, locked(self.folder) if self.folder else nullcontext():
            self.refresh()
            # If the change fails part of the way, the files are read afresh.
            seen, self._seen = self._seen or {}, None
            yield self.file
            self.revision += 1
            if self.folder:
                path, content = self.folder / STORE, self.file.content()
                if content != seen.get(path):
                    replace_files({path: content})
                self._seen = seen | {path: content}

    def save(self) -> None:
        """Store what was typed in the workbooks, so that they can be replaced."""
        self.refresh()
        if self.file != DecisionFile():
            with self.changing():
                pass

    def _take(self, path: Path, content: bytes | str) -> None:
        try:
            if isinstance(content, str):
                raise WorkbookError(content)
            edits = WorkbookEdits(path, content, self.file)
        except WorkbookError as error:
            self.notices.append(
                f"No decisions were read from {path}: {error}. "
                f"Mend it, save it as {path.name} and run again to bring them in."
            )
            return
        edits.take()
        self.workbooks.append(edits.state)
        self.notices += edits.notices


def _content_or_cause(path: Path) -> bytes | str:
    try:
        return path.read_bytes()
    except OSError as error:
        return f"it cannot be read ({error.strerror})"
