"""What the user has said that each file is, with `--as TABLE=FILE`."""

from pathlib import Path

from ..source import ReadError, ReadOptions
from ..table import SourceTable

TABLES = (
    *("lines", "vendors", "staff", "orders", "receipts", "prices", "trial_balance", "bank"),
    "history",
)


def told_table(options: ReadOptions, table: SourceTable) -> str | None:
    return told_about(options, table.source.file, table.grid.sheet)


def told_about(options: ReadOptions, file: str, sheet: str | None) -> str | None:
    """The word on a sheet outranks that on its file, which outranks that on its folder."""
    said = [
        (bool(_split(typed)[1]), not _split(typed)[0].is_dir(), len(typed), name)
        for name, places in options.tables.items()
        for typed in places
        if names(typed, file, sheet)
    ]
    return max(said)[-1] if said else None


def names(typed: str, file: str, sheet: str | None) -> bool:
    """Whether what was typed is this file, its folder, or just the end of its path."""
    path, wanted = _split(typed)
    if wanted and wanted.casefold() != (sheet or "").casefold():
        return False
    if path.exists():
        return Path(file).resolve().is_relative_to(path.resolve())
    return Path(file).parts[-len(path.parts) :] == path.parts


def told_paths(options: ReadOptions) -> list[Path]:
    """The files and folders that `--as` names, to be read whether or not they are listed too."""
    if unknown := options.tables.keys() - set(TABLES):
        raise ReadError(
            f"--as: there is no table '{min(unknown)}'; the tables are {', '.join(TABLES)}"
        )
    paths = (_split(typed)[0] for places in options.tables.values() for typed in places)
    return [path for path in paths if path.exists()]


def _split(typed: str) -> tuple[Path, str]:
    whole = Path(typed).expanduser()
    if "#" not in typed or whole.exists():
        return whole, ""
    file, _, sheet = typed.rpartition("#")
    return Path(file).expanduser(), sheet
