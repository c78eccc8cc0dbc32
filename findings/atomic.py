"""Replace files so that a crash or a full disk leaves the earlier ones whole."""

import os
from collections.abc import Mapping
from pathlib import Path
from shutil import copymode
from uuid import uuid4


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """No file changes until every one is safely on disk. They then change in the order given."""
    drafts = {path: path.with_name(f".{path.name}.{uuid4().hex[:8]}.part") for path in contents}
    try:
        for path, draft in drafts.items():
            with draft.open("xb") as file:
                if path.is_file():
                    copymode(path, draft)  # a file that the user made private stays so
                file.write(contents[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
