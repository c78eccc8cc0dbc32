"""Books in which some rows are known to be trouble, or known to be innocent."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...findings import Criteria
from ...ledger import Book, read
from ..books import Scheme, journal_planter, planter
from ..books.company import write_company
from ..books.journal import write_journal
from ..suites.real.labels import LabelledBook, labelled_books, place
from .corrections import without_corrections

Known = list[tuple[str, list[int]]]  # each matter's label, and its row ids
Opened = Generator[tuple[Book, Criteria, Known]]
NO_LIMIT, FURTHER = "planted, no limit given", "further schemes"


@dataclass(frozen=True)
class Lesson:
    book: str  # lessons from one book are left out together
    source: str  # where its labels come from
    seed: int
    open: Callable[[], AbstractContextManager[tuple[Book, Criteria, Known]]]

    @property
    def name(self) -> str:
        return f"{self.book}, {self.source}, {self.seed}"


def lessons(
    labelled: Path | None, books: Sequence[Path], seeds: int, folder: Path
) -> Iterator[Lesson]:
    """A generated company and journal are always among the books."""
    for each in labelled_books(labelled) if labelled else ():
        yield Lesson(each.name, each.kind, 0, partial(_labelled, each))
    write_company(folder / "company.csv", size=12_000, each=0)
    write_journal(folder / "journal.csv", 0)
    for path in [*books, folder / "company.csv", folder / "journal.csv"]:
        with read([path]) as book:
            is_journal = book.kind == "journal"
            credited = book.value("SELECT count_if(spend < 0) FROM lines")
        if credited and not is_journal and path.parent != folder:
            yield Lesson(path.stem, "corrected", 0, partial(_corrected, path))
        for seed in range(seeds):
            target = folder / f"planted-{seed}.csv"
            if is_journal:
                kinds = {
                    "planted in a journal": (journal_planter.SCHEMES, 2),
                    f"{FURTHER} in a journal": (journal_planter.FURTHER_SCHEMES, 1),
                }
                for source, (schemes, each) in kinds.items():
                    plant = partial(journal_planter.plant_in_journal, each=each, schemes=schemes)
                    yield Lesson(
                        path.stem, source, seed, partial(_journal, path, target, seed, plant)
                    )
                continue
            # Odd seeds give no limit, so that the weights serve either way.
            usual = NO_LIMIT if seed % 2 else "planted"
            for source, schemes in ((usual, planter.SCHEMES), (FURTHER, planter.FURTHER_SCHEMES)):
                yield Lesson(
                    path.stem, source, seed, partial(_payments, path, target, seed, schemes)
                )


@contextmanager
def _labelled(labelled: LabelledBook) -> Opened:
    with read(labelled.files) as book:
        ids = {
            place(*row[1:]): row[0] for row in book.query("SELECT row_id, file, line FROM lines")
        }
        known = [
            (each.label, [ids[at] for at in each.places if at in ids]) for each in labelled.matters
        ]
        yield book, Criteria(approval_limits=tuple(labelled.approval_limit)), known


@contextmanager
def _corrected(path: Path) -> Opened:
    with read([path]) as book:
        uncorrected, mistakes = without_corrections(book)
        yield uncorrected, Criteria(), mistakes


@contextmanager
def _payments(path: Path, target: Path, seed: int, schemes: planter.Schemes) -> Opened:
    with read([path]) as book:
        planted = planter.plant_in_payments(book, target, seed, schemes=schemes)
    limits = () if seed % 2 else (planted.approval_limit,)
    with read([target], planted.options) as book:
        yield book, Criteria(approval_limits=limits), _planted_rows(book, planted.schemes)


@contextmanager
def _journal(
    path: Path,
    target: Path,
    seed: int,
    plant: Callable[[Book, Path, int], journal_planter.PlantedJournal],
) -> Opened:
    with read([path]) as book:
        planted = plant(book, target, seed)
    with read([planted.path]) as book:
        yield book, Criteria(period_end=planted.period_end), _planted_rows(book, planted.schemes)


def _planted_rows(book: Book, schemes: list[Scheme]) -> Known:
    ids: dict[int, int] = dict(book.query("SELECT line, row_id FROM lines"))
    return [(each.name, [ids[line] for line in each.lines if line in ids]) for each in schemes]
