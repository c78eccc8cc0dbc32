"""An entity's sub-folder, and the record in it that spares a rerun the work."""

import errno
import re
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel
from pydantic_core import to_json

from ...findings import Audit, Criteria
from ...findings.atomic import replace_files
from ...findings.decisions.last_report import FINDINGS
from ...ledger import Book
from ...ledger.entities.listing import same_entity
from ...ledger.entities.parts import Part
from ...report.workbook.seals import digest

FINISHED = ".finished.json"
LONGEST_NAME = 60
_TAKEN = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d|likelihood|trace")  # by Windows, or an audit


class Finished(BaseModel):
    job: str  # a digest of the rows and the settings
    decisions: str  # a digest of those that the entity's reports show
    audit: Audit  # before any decision


def entity_folder(out: Path, entity: str, group: Book) -> Path:
    """A name that is safe on any system stays as it is. Any other gains a digest."""
    name = re.sub(r"[^\w &()-]+", "-", entity)[:LONGEST_NAME].strip("- ")
    if name != entity or _TAKEN.fullmatch(name):
        name = f"{name or 'entity'}-{digest(same_entity(entity).encode())[:6]}"
    alike = (each for each in entity_folders(out) if same_entity(each.name) == same_entity(name))
    folder = next(alike, out / name)  # another export may prefer another spelling
    if any(
        Path(source.file).resolve().is_relative_to(folder.resolve()) for source in group.sources
    ):
        cause = "it holds files under audit, and an entity's report too; choose another --out"
        raise FileExistsError(errno.EEXIST, cause, folder)
    return folder


def entity_folders(out: Path) -> list[Path]:
    """Those that earlier runs wrote."""
    return sorted(file.parent for file in out.glob(f"*/{FINDINGS}"))


def job_digest(part: Part, criteria: Criteria, only: tuple[str, ...]) -> str:
    named = [value for name, value in criteria if isinstance(value, Path) and name != "folder"]
    files = [file for path in named for file in (path, *sorted(path.glob("*"))) if file.is_file()]
    told = [version("crossfoot"), part.digest, only, sorted(criteria.decided_rows)]
    told += [criteria.model_dump(exclude={"folder"}), [digest(f.read_bytes()) for f in files]]
    return digest(to_json(told))


def finished_in(folder: Path | None, job: str) -> Finished | None:
    if folder:
        with suppress(OSError, ValueError):  # then the work is done again
            finished = Finished.model_validate_json((folder / FINISHED).read_bytes())
            return finished if finished.job == job else None
    return None


def mark_finished(folder: Path, finished: Finished) -> None:
    replace_files({folder / FINISHED: to_json(_every_field(finished))})


def _every_field(value: object) -> object:
    """With those that `findings.json` leaves out, such as row ids and pictures."""
    if isinstance(value, BaseModel):
        return {name: _every_field(each) for name, each in value}
    return [_every_field(each) for each in value] if isinstance(value, list) else value
