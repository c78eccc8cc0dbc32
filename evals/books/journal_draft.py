"""A journal while it is being tampered with."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from copy import deepcopy
from datetime import date, datetime, timedelta
from decimal import Decimal
from random import Random

from ...tools.profiles.journal.entries import CARRIED_OVER
from .draft import NoRoom, cents
from .journal import month_end, weekday_from
from .journal_chart import Chart
from .journal_files import Entry, Posting


class JournalDraft:
    def __init__(self, entries: list[Entry], natures: dict[str, str], random: Random) -> None:
        self.entries, self.random = entries, random
        self.real = [entry for entry in entries if _is_ordinary(entry)]
        if not self.real:
            raise NoRoom
        self.first_day = min(entry.date for entry in entries)
        self.last_day = max(entry.date for entry in entries)
        self.sizes = sorted(entry.size for entry in self.real)
        self.uses = Counter(line.account for entry in self.real for line in entry.postings)
        self.chart = Chart(natures, self.uses, random)
        self.names_parties = any(entry.vendor for entry in entries)
        self.alike: dict[object, list[Entry]] = defaultdict(list)
        for entry in self.real:
            self.alike[self.kind_of(entry)].append(entry)
        self.period_end = self._last_close()
        self._weekends = sum(entry.date.weekday() > 4 for entry in entries) > len(entries) / 10
        self._taken: set[Entry] = set()

    @staticmethod
    def kind_of(entry: Entry) -> object:
        return entry.vendor, frozenset((line.account, line.amount > 0) for line in entry.postings)

    def pick(self, suits: Callable[[Entry], object] = bool) -> Entry:
        """An entry that no other scheme uses, from all but the smallest quarter."""
        for _ in range(3000):
            entry = self.random.choice(self.real)
            worthwhile = entry.size >= self.sizes[len(self.sizes) // 4]
            if worthwhile and entry not in self._taken and suits(entry):
                self._taken.add(entry)
                return entry
        raise NoRoom

    def pick_simple(self) -> Entry:
        return self.pick(lambda entry: len(entry.postings) == 2)

    def pick_flow(
        self, debit: Sequence[str], credit: Sequence[str], suits: Callable[[Entry], object] = bool
    ) -> Entry:
        """An entry whose largest debit and credit are to accounts of these natures."""
        return self.pick(
            lambda entry: (
                self.chart.nature(entry.main_debit.account) in debit
                and self.chart.nature(entry.main_credit.account) in credit
                and suits(entry)
            )
        )

    def lines_on(self, entry: Entry, nature: str) -> list[Posting]:
        return [line for line in entry.postings if self.chart.nature(line.account) == nature]

    def is_large(self, entry: Entry) -> bool:
        return entry.size >= self.sizes[len(self.sizes) // 2]

    def near(self, size: Decimal) -> Decimal:
        return cents(float(size) * self.random.uniform(0.7, 1.3))

    def before_close(self, days: int) -> date:
        return min(self.days_after(self.period_end, -days, 0), self.period_end)

    def post(
        self, day: date, debit: str, credit: str, size: Decimal, vendor: str | None = None
    ) -> Entry:
        """Add a two-line entry, keyed and worded like some other on one of its accounts."""
        simple = [entry for entry in self.real if len(entry.postings) == 2]
        related = [e for e in simple if {debit, credit} & {line.account for line in e.postings}]
        if not simple:
            raise NoRoom
        entry = self.copy(self.random.choice(related or simple), day, size)
        entry.main_debit.account, entry.main_credit.account, entry.vendor = debit, credit, vendor
        return entry

    def size_between(self, least: float, most: float) -> Decimal:
        """An amount like those between two quantiles of the book's entries."""
        size = self.sizes[int(self.random.uniform(least, most) * (len(self.sizes) - 1))]
        return cents(float(size) * self.random.uniform(0.9, 1.1))

    def round_size(self) -> Decimal:
        size = max(float(self.size_between(0.7, 0.99)) * self.random.choice([1, 2, 5]), 1000)
        return Decimal(int(round(size, -max(3, int(math.log10(size)) - 1))))

    def days_after(self, day: date, least: int, most: int) -> date:
        day += timedelta(days=self.random.randint(least, most))
        return day if self._weekends else weekday_from(day)

    def copy(self, model: Entry, day: date | None = None, size: Decimal | None = None) -> Entry:
        """Add a like entry. With a `size` it is another transaction, under another reference."""
        entry = deepcopy(model)
        if day and day != model.date:
            entry.date = day
            if model.posted_at:
                keyed = weekday_from(model.posted_at.date() + (day - model.date))
                entry.posted_at = datetime.combine(keyed, model.posted_at.time())
        if size is not None:
            self.resize(entry, size / model.size)
            entry.invoice = None
        self._number(entry, model)
        self.entries.append(entry)
        return entry

    def remove(self, entry: Entry) -> None:
        for entries in (self.entries, self.real, self.alike[self.kind_of(entry)]):
            if entry in entries:
                entries.remove(entry)

    def withdraw(self, entry: Entry) -> None:
        """Remove an entry as if it had never been made, so that it leaves no gap."""
        self.remove(entry)
        for other in self._numbered_with(entry):
            if other.number and entry.number and other.number > entry.number:
                other.number -= 1

    def another(self, model: Entry) -> Entry:
        """The model itself, or half of the time a new entry like it, for a scheme to alter."""
        if self.random.random() < 0.5:
            return model
        return self.copy(model, size=cents(float(model.size) * self.random.uniform(0.7, 1.3)))

    @staticmethod
    def resize(entry: Entry, factor: Decimal) -> None:
        for currency in {line.currency for line in entry.postings}:
            lines = [line for line in entry.postings if line.currency == currency]
            for line in lines:
                line.amount = cents(line.amount * factor)
            lines[-1].amount -= sum(line.amount for line in lines)

    def _number(self, entry: Entry, model: Entry) -> None:
        """Number it beside the entries keyed with it, and move the later ones up."""
        if model.number is None:
            return
        numbered = self._numbered_with(model)
        beside = min(
            (other for other in numbered if other.source == model.source),
            key=lambda other: (abs(_keyed(other) - _keyed(entry)), self.random.random()),
        )
        entry.number = (beside.number or 0) + 1
        for other in numbered:
            if other.number is not None and other.number >= entry.number:
                other.number += 1

    def _numbered_with(self, model: Entry) -> list[Entry]:
        numbered = [other for other in self.entries if other.number is not None]
        if len({other.number for other in numbered}) < len(numbered):
            return [other for other in numbered if other.prefix == model.prefix]
        return numbered

    def _last_close(self) -> date:
        """The last year end in the book, or else its last month end."""
        reach = self.last_day + timedelta(days=20)
        december = date(reach.year - 1, 12, 31)
        if december > self.first_day + timedelta(days=60):
            return december
        return month_end(self.last_day - timedelta(days=20))


def _is_ordinary(entry: Entry) -> bool:
    opening = re.search(CARRIED_OVER, (entry.postings[0].description or "").lower())
    return entry.size > 0 and len(entry.postings) > 1 and not opening


def _keyed(entry: Entry) -> date:
    return entry.posted_at.date() if entry.posted_at else entry.date
