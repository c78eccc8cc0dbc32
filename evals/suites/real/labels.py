"""Untouched books, with what later came of some of their rows or findings."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Literal

from ...harness import EvalError

CARD_LIMIT = Decimal(3000)  # the most that one purchase on these cards may be
GOOD, INNOCENT = ("A", "B"), ("C", "D")  # the labels of `findings.csv`


@dataclass(frozen=True)
class Matter:
    """An incident with its outcome, or a finding with its label."""

    label: str
    places: list[str]  # of its rows, as file:line


@dataclass(frozen=True)
class LabelledBook:
    name: str
    kind: Literal["outcomes", "reviewed"]
    files: list[Path]
    approval_limit: list[Decimal]
    matters: list[Matter]


def labelled_books(data: Path) -> list[LabelledBook]:
    """Those of every `outcomes.csv` and `findings.csv` in the folder, or one level below it."""
    folders = [data, *sorted(data.glob("*/"))]
    books = [
        book
        for name, load in (("outcomes.csv", _with_outcomes), ("findings.csv", _reviewed))
        for folder in folders
        if (folder / name).is_file()
        for book in load(folder / name)
    ]
    if not books:
        raise EvalError(f"{data} holds no outcomes.csv or findings.csv")
    return books


def place(file: str, line: int | str) -> str:
    return f"{Path(file).name}:{line}"


def weights_without(fit: Path, book: str) -> Path:
    """Where `crossfoot fit` puts the weights that it made without this book."""
    return fit / f"without-{book}.toml"


def _with_outcomes(labels: Path) -> Iterator[LabelledBook]:
    """Each year's book lies beside the labels."""
    years: defaultdict[str, dict[str, Matter]] = defaultdict(dict)
    for row in _rows(labels, "year", "row", "outcome", "incident"):
        matter = years[row["year"]].setdefault(row["incident"], Matter(row["outcome"], []))
        matter.places.append(place(f"{row['year']}.parquet", row["row"]))
    for year, incidents in sorted(years.items()):
        files = _existing(labels.parent, f"{year}.parquet")
        yield LabelledBook(year, "outcomes", files, [CARD_LIMIT], list(incidents.values()))


def _reviewed(labels: Path) -> Iterator[LabelledBook]:
    """Each book is a folder of `books/payments`, two levels above the labels."""
    books: defaultdict[str, list[Matter]] = defaultdict(list)
    for row in _rows(labels, "book", "label", "rows"):
        books[row["book"]].append(Matter(row["label"], row["rows"].split(" | ")))
    for name, matters in sorted(books.items()):
        folder = labels.resolve().parents[2] / "books" / "payments" / name
        yield LabelledBook(name, "reviewed", _existing(folder, "*.*"), [], matters)


def _rows(labels: Path, *columns: str) -> list[dict[str, str]]:
    with labels.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file)
        if not set(reader.fieldnames or ()).issuperset(columns):
            raise EvalError(f"{labels} needs the columns {', '.join(columns)}")
        return list(reader)


def _existing(folder: Path, pattern: str) -> list[Path]:
    if files := sorted(folder.glob(pattern)):
        return files
    raise EvalError(f"the labels name a book that is missing: {folder / pattern}")
