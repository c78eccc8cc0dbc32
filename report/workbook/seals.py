"""Tell a workbook as it was written from one that the user has worked in."""

import hashlib
from pathlib import Path


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def seal_of(workbook: Path) -> Path:
    """Holds the digest of the workbook as written: any other is the user's work."""
    return workbook.with_name(f".{workbook.stem}.sha256")


def sealed(workbook: Path, content: bytes) -> dict[Path, bytes]:
    """The workbook and then its seal, for `replace_files`."""
    return {workbook: content, seal_of(workbook): digest(content).encode()}


def is_edited(workbook: Path) -> bool:
    seal = seal_of(workbook)
    return not seal.exists() or seal.read_bytes() != digest(workbook.read_bytes()).encode()
