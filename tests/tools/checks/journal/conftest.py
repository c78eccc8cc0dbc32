import csv
import io
from datetime import date, timedelta
from functools import cache
from random import Random

import pytest

from crossfoot.findings import Criteria
from crossfoot.tools import find_tool


class Journal:
    """Two-line entries, numbered in the order they are posted and loaded by the real reader."""

    def __init__(self, load):
        self.load, self.rows, self.number = cache(load), [], 1000

    def post(self, day, amount, debit="Supplies", credit="Bank", *, off_by=0, **columns):
        self.number += 1
        shared = {"Journal ID": self.number, "Date": day}
        shared |= {name.replace("_", " ").title(): value for name, value in columns.items()}
        self.rows.append(shared | {"Account": debit, "Debit": f"{amount + off_by:.2f}"})
        self.rows.append(shared | {"Account": credit, "Credit": f"{amount:.2f}"})
        return self.number

    def trade(
        self, debit="Supplies", credit="Bank", *, at=None, weekends=False, every=1, **columns
    ):
        """An ordinary entry on each working day of 2024, keyed that day at the time `at`."""
        random = Random(debit + credit)
        for day in (date(2024, 1, 1) + timedelta(days=count) for count in range(0, 366, every)):
            if weekends or day.weekday() < 5:
                keyed = {"entered_at": f"{day} {at}"} if at else {}
                self.post(day, random.uniform(200, 900), debit, credit, **columns, **keyed)

    def monthly(self, amount, debit, credit="Bank", *, day=1, months=range(1, 13), **columns):
        return [
            self.post(date(2024, month, day), amount, debit, credit, **columns) for month in months
        ]

    def read(self, without=()):
        headers = [
            name for name in {name: 0 for row in self.rows for name in row} if name not in without
        ]
        text = io.StringIO()
        writer = csv.DictWriter(text, headers, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(self.rows)
        self.book = self.load(text.getvalue())
        return self.book

    def run(self, check, without=(), **criteria):
        return find_tool(check).run(self.read(without), Criteria(**criteria))

    def hits_in(self, book, check):
        return find_tool(check).run(book).hits

    def numbers(self, hit):
        """The entries in a hit, in its order."""
        lines = [row.line for row in self.book.rows(hit.rows, "line")]
        return list(dict.fromkeys(self.rows[line - 2]["Journal ID"] for line in lines))

    def found(self, check, without=(), **criteria):
        return [self.numbers(hit) for hit in self.run(check, without, **criteria).hits]


@pytest.fixture
def journal(book_from):
    return Journal(book_from)
