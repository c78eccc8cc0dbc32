"""A temporary folder for a book's rows. What a killed run leaves, the next one removes."""

import os
import shutil
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

PREFIX = "crossfoot-"
LOCK = "in-use.lock"  # the system frees it however its process ends
MARK = "locked-once"  # made after the lock, so that a folder that is being set up is left alone


class PrivateFolder:
    def __init__(self) -> None:
        _remove_abandoned()
        self.path = Path(tempfile.mkdtemp(prefix=PREFIX))
        lock = FileLock(self.path / LOCK, thread_local=False)
        self.remove = weakref.finalize(self, _remove, self.path, lock)
        lock.acquire()
        (self.path / MARK).touch()


def _remove(folder: Path, lock: BaseFileLock) -> None:
    lock.release()  # Windows removes no open file
    shutil.rmtree(folder, ignore_errors=True)


def _remove_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):  # it is in use, or has just gone
            is_ours = os.name == "nt" or folder.lstat().st_uid == os.getuid()
            if is_ours and not folder.is_symlink() and (folder / MARK).exists():
                lock = FileLock(folder / LOCK)
                lock.acquire(blocking=False)
                _remove(folder, lock)
