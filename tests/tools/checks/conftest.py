from datetime import date, timedelta

import pytest

from crossfoot.findings import Criteria
from crossfoot.findings.ranking.rank import rank
from crossfoot.tools import find_tool


@pytest.fixture
def findings_in(book_from):
    """Rank one check's hits in a header and rows, each row starting with its day of the year."""

    def run(check, header, rows, **criteria):
        lines = [
            ",".join(map(str, [date(2025, 1, 1) + timedelta(day), *cells])) for day, *cells in rows
        ]
        book = book_from("\n".join([f"date,{header}", *lines]))
        return rank(book, find_tool(check).run(book, Criteria(**criteria)).hits, Criteria())[0]

    return run
