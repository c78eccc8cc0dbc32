"""Prove that a row had a fingerprint, by trying other choices of its naming columns.

This needs nothing but the fingerprint, which is all that the first release stored. What worked for
one row is tried first on the next, so a whole book costs little more than one row.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from ...ledger.fingerprints import NAMING, digest
from .readings import Candidate
from .traces import RowCells

MOST_TRIALS = 200_000
MOST_MOVED_ROLES = 2
SAME_SIGN, OTHER_SIGN, UNPROVED = range(3)

Pair = tuple[str, Candidate]  # a fingerprint, and a row of its bucket


class Choice(NamedTuple):
    roles: tuple[str, ...]  # the column for each of `NAMING`, or "" for none
    absent: str = ""  # a column that an undated row, which is named by all of them, did not have


def prove(
    pairs: Sequence[Pair], cells: Mapping[int, RowCells], unlikely: Collection[str]
) -> dict[Pair, int]:
    """The pairs that can be proved, each with whether its sign has changed."""
    worked: list[Choice] = []
    proved: set[str] = set()
    trials = iter(range(MOST_TRIALS))
    for moved, (mark, row) in product(range(MOST_MOVED_ROLES + 1), pairs):
        own = cells[row.row_id]
        if moved and mark in unlikely:
            continue
        if mark in proved or any(_sign(mark, row, own, choice) < UNPROVED for choice in worked):
            proved.add(mark)
            continue
        for choice, _ in zip(_choices(row, own, moved), trials, strict=False):
            if _sign(mark, row, own, choice) < UNPROVED:
                worked.append(choice)
                proved.add(mark)
                break
    signs = {
        (mark, row): min((_sign(mark, row, cells[row.row_id], c) for c in worked), default=UNPROVED)
        for mark, row in pairs
    }
    return {pair: sign for pair, sign in signs.items() if sign < UNPROVED}


def _sign(mark: str, row: Candidate, cells: RowCells, choice: Choice) -> int:
    values = [cells.values.get(column, "") for column in choice.roles]
    rest = None
    if not row.date:
        spare = (cells.values[name] for name in cells.spare if name != choice.absent)
        rest = [value for value in spare if value and value not in values]
    opposite = row.amount[1:] if row.amount.startswith("-") else f"-{row.amount}"
    for sign, amount in ((SAME_SIGN, row.amount), (OTHER_SIGN, opposite)):
        if digest(row.date, amount, values, rest) in mark:
            return sign
    return UNPROVED


def _choices(row: Candidate, cells: RowCells, moved: int) -> Iterator[Choice]:
    """With so many roles played by another column, and any of the rest by none."""
    columns = list({value: name for name, value in cells.values.items() if value}.values())
    kept = [(role, "") if cells.values.get(role) else (role,) for role in NAMING]
    absent = [""] if row.date else ["", *cells.spare]
    for places in combinations(range(len(NAMING)), moved):
        for roles in product(*(columns if at in places else own for at, own in enumerate(kept))):
            yield from (Choice(roles, column) for column in absent)
