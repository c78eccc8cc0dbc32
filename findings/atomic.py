"""Replace files so that a crash or a full disk leaves the earlier ones whole."""

import errno
import glob
import os
import time
from collections.abc import Generator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import copymode
from uuid import uuid4

LONGEST_WRITE = 60  # seconds
_STARTED = time.time()


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """No file changes until every one is safely on disk. They then change in the order given."""
    drafts = {path: path.with_name(f".{path.name}.{uuid4().hex[:8]}.part") for path in contents}
    try:
        for path, draft in drafts.items():
            with _blaming(path):
                _remove_abandoned_drafts(path)
                _write(draft, contents[path], path)
        for path, draft in drafts.items():
            with _blaming(path):
                draft.replace(path)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _remove_abandoned_drafts(path: Path) -> None:
    """A killed run's. Another run that is writing now keeps its own."""
    before = max(_STARTED, time.time() - LONGEST_WRITE)
    for draft in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.part"):
        with suppress(OSError):
            if draft.stat().st_mtime < before:
                draft.unlink()


def _write(draft: Path, content: bytes, path: Path) -> None:
    if path.exists() and not path.is_file():
        raise FileExistsError(errno.EEXIST, "it is not a file, so it cannot be replaced", path)
    with draft.open("xb") as file:
        if path.exists():
            copymode(path, draft)  # a file that the user made private stays so
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _blaming(path: Path) -> Generator[None]:
    """The user has never heard of the draft."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise
