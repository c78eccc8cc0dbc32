"""Tick off a bank statement against the books: singly, in batches, and over time."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb

from .....ledger.cells.dates import plain

EARLY, SOON, LATE = 5, 10, 120  # days from the books to the bank: before, as usual, and at most
MOST_TRIED = 40  # rows among which a match is looked for
CENTS_PER_TRY = 100  # fewer, and some set of rows would add up to a sum by chance
_COMMON = """ltd limited inc llc gmbh the and payment pay paid bacs ach sepa transfer tfr faster ref
invoice inv direct debit credit bill card bank for from services"""
COMMON = frozenset(_COMMON.split())


@dataclass(frozen=True, eq=False)
class Item:
    row_id: int
    day: int
    cents: int  # money in is positive
    text: str
    groups: tuple[Hashable, ...] = ()  # such as its payee and its payment run

    @cached_property
    def words(self) -> set[str]:
        found = re.findall(r"[^\W\d_]{3,}|\d{3,}", plain(self.text))
        return {word.lstrip("0")[:8] for word in found if word not in COMMON}


class Clearing:
    """`bank` and `books` hold what is still unmatched."""

    def __init__(self, bank: Iterable[Item], books: Iterable[Item]) -> None:
        self.bank, self.books = dict.fromkeys(bank), dict.fromkeys(books)
        self.lags: list[int] = []  # of each match
        self.matched: list[Item] = []  # of the bank
        self.batches = 0
        # The surest first, so that no line takes a row that a batch needs.
        self._in_batches(fewest=3)
        self._singly(EARLY, SOON, by_name=False, unrivalled=True)
        self._in_batches()
        self._in_two_lines()
        for late, by_name in ((SOON, True), (SOON, False), (LATE, True)):
            self._singly(EARLY, late, by_name)
            self._in_batches()
        self._in_two_lines()
        self._by_trial(self.bank, self.books, 1)
        self._by_trial(self.books, self.bank, -1)
        self._singly(3 * SOON, LATE, by_name=True)
        self._singly(SOON, LATE // 2, by_name=False)
        for side in (self.bank, self.books):
            _drop_reversals(side)

    def _tick(self, bank: Iterable[Item], books: Iterable[Item]) -> None:
        bank, books = list(bank), list(books)
        self.lags.append(bank[0].day - max(item.day for item in books))
        self.matched += bank
        self.batches += len(bank) + len(books) > 2
        for item in bank:
            del self.bank[item]
        for item in books:
            del self.books[item]

    def _singly(self, early: int, late: int, by_name: bool, unrivalled: bool = False) -> None:
        """Of equal amounts, the closest in wording and then in time go together."""
        by_amount = _grouped(self.books, lambda item: [item.cents])
        pairs = [
            (
                -len(line.words & row.words),
                _distance(line.day - row.day),
                line.row_id,
                row.row_id,
                line,
                row,
            )
            for line in self.bank
            for row in _between(by_amount.get(line.cents, []), line.day - late, line.day + early)
        ]
        if unrivalled:
            rivals = Counter(item for pair in pairs for item in pair[-2:])
            pairs = [pair for pair in pairs if rivals[pair[-2]] == rivals[pair[-1]] == 1]
        for shared, *_, line, row in sorted(pairs, key=lambda pair: pair[:4]):
            if (shared or not by_name) and line in self.bank and row in self.books:
                self._tick([line], [row])

    def _in_batches(self, fewest: int = 2) -> None:
        """One line on either side for a whole day, payee or payment run on the other."""
        for singles, parts, sign in ((self.bank, self.books, 1), (self.books, self.bank, -1)):
            by_amount = _grouped(singles, lambda item: [item.cents])
            for batch in _batches(parts):
                last = max(item.day for item in batch)
                first_day, last_day = sorted((last - sign * EARLY, last + sign * SOON))
                total = sum(item.cents for item in batch)
                fits = [
                    i
                    for i in _between(by_amount.get(total, []), first_day, last_day)
                    if i in singles
                ]
                if fits and len(batch) >= fewest and all(item in parts for item in batch):
                    single = min(fits, key=lambda item: _distance(sign * (item.day - last)))
                    self._tick(*([single], batch)[::sign])

    def _in_two_lines(self) -> None:
        """A day's rows that went in two batches, with nothing to say which went in which."""
        lines = list(self.bank)
        for batch in _batches(self.books):
            day, total = batch[-1].day, sum(item.cents for item in batch)
            if batch[0].day == day and all(item in self.books for item in batch):
                near = _between(lines, day - 1, day + SOON, 10 * MOST_TRIED)
                if found := _few_adding_up([line for line in near if line in self.bank], total, 3):
                    self._tick(found, batch)

    def _by_trial(self, singles: dict[Item, None], parts: dict[Item, None], sign: int) -> None:
        """A run of days, or a few rows, that add up to one line."""
        by_side = _grouped(parts, lambda item: [item.cents > 0])
        for single in list(singles):
            first, last = sorted((single.day - sign * SOON, single.day + sign * 2))
            near = _between(by_side.get(single.cents > 0, []), first, last, 50 * MOST_TRIED)
            near = [item for item in near if item in parts]
            if batch := _adding_up(near, single.cents):
                self._tick(*([single], batch)[::sign])


def _distance(lag: int) -> int:
    return lag if lag >= 0 else -2 * lag


def _grouped(
    items: Iterable[Item], keys: Callable[[Item], Iterable[Hashable]]
) -> dict[Hashable, list[Item]]:
    groups: defaultdict[Hashable, list[Item]] = defaultdict(list)
    for item in items:
        for key in keys(item):
            groups[key].append(item)
    return groups


def _between(items: list[Item], first: int, last: int, most: int = MOST_TRIED) -> list[Item]:
    """Of items in order of date."""
    start = bisect_left(items, first, key=lambda item: item.day)
    return items[start : min(bisect_right(items, last, key=lambda item: item.day), start + most)]


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    def keys(item: Item) -> Iterator[Hashable]:
        yield from ((item.day,), (item.day, item.cents > 0))
        for place, group in enumerate(item.groups):
            if group is not None:
                yield from ((place, group, None), (place, group, item.day))

    for group in _grouped(items, keys).values():
        amounts = [item.cents for item in group]
        # Where the rest cancel out, the line is for one row.
        if group[-1].day - group[0].day <= LATE and sum(amounts) not in amounts:
            yield group


def _adding_up(items: list[Item], cents: int) -> list[Item] | None:
    days = list(_grouped(items, lambda item: [item.day]).values())
    runs = [
        [item for day in days[start:stop] for item in day]
        for start, stop in combinations(range(len(days) + 1), 2)
    ]
    overs = [sum(item.cents for item in run) - cents for run in runs]
    for run, over in zip(runs, overs, strict=True):
        if not over and len(run) > 1:
            return run
    # A day's run but for an item or two that went some other way, or not at all.
    for run, over in zip(runs, overs, strict=True):
        if (
            run[0].day == run[-1].day
            and (odd := _few_adding_up(run, over, 2))
            and len(run) > len(odd) + 1
        ):
            return [item for item in run if item not in odd]
    if cents % 100 == 0:  # whole sums add up by chance
        items = [item for item in items if item.cents % 100]
        days = [[item for item in day if item.cents % 100] for day in days]
    found = (_few_adding_up(some, cents, 6) for some in (*reversed(days), items))
    return next((few for few in found if few and len(few) > 1), None)


def _few_adding_up(items: list[Item], cents: int, most: int) -> list[Item] | None:
    items = [item for item in items if abs(item.cents) <= abs(cents)]
    last = {item.cents: item for item in items}
    for size in range(most):
        if size and comb(len(items), size + 1) > min(abs(cents) / CENTS_PER_TRY, 20_000):
            break
        for others in combinations(items, size):
            item = last.get(cents - sum(other.cents for other in others))
            if item and item not in others:
                return [*others, item]
    return None


def _drop_reversals(side: dict[Item, None]) -> None:
    """A cancelled cheque, or a payment that the bank returned."""
    by_amount = _grouped(side, lambda item: [item.cents])
    for item in list(side):
        for other in _between(by_amount.get(-item.cents, []), item.day, item.day + LATE):
            at_once = other.day - item.day <= EARLY and item.cents % 100
            related = item.words & other.words or at_once
            if related and item in side and other in side:
                del side[item], side[other]
