"""The checks of one entity, which run the same on this machine or another."""

from dataclasses import dataclass
from importlib.metadata import version
from threading import Lock
from typing import Self

from ...agent.context import Context
from ...agent.screening import screen
from ...findings import Audit, Criteria
from ...ledger import Book
from ...ledger.entities.parts import Part, open_part
from ...tools.exhibits import pictures

SENT_FILES = ("weights", "watchlist", "scam_weights")
_one_at_a_time = Lock()  # a worker may have several threads, and heavy checks must take turns


def check_entity(book: Book, context: Context) -> Audit:
    """With its pictures, since some need what only the checks have worked out."""
    audit = screen(book, context)
    drawn, _ = pictures(audit.shown, book, context.criteria)
    for finding in audit.shown:
        finding.exhibit = drawn.get(finding.id)
    return audit


@dataclass(frozen=True)
class Job:
    """All that a worker needs, so that it need share no disk with this machine."""

    release: str
    part: Part
    criteria: Criteria
    only: tuple[str, ...]
    files: dict[str, bytes]

    @classmethod
    def of(cls, part: Part, context: Context) -> Self:
        criteria = context.criteria.model_copy(update={"folder": None})
        paths = {name: getattr(criteria, name) for name in SENT_FILES}
        files = {name: path.read_bytes() for name, path in paths.items() if path}
        nameless = criteria.model_copy(update=dict.fromkeys(SENT_FILES))
        return cls(version("crossfoot"), part, nameless, context.only, files)


def run_job(job: Job) -> Audit:
    if job.release != version("crossfoot"):
        raise RuntimeError(f"a worker has crossfoot {version('crossfoot')}, not {job.release}")
    with _one_at_a_time, open_part(job.part) as book:
        assert book.store
        paths = {name: book.store.folder / name for name in job.files}
        for name, path in paths.items():
            path.write_bytes(job.files[name])
        return check_entity(book, Context(job.criteria.model_copy(update=paths), job.only))
