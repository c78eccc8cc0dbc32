from datetime import date

import pytest

from crossfoot.findings import Criteria
from crossfoot.ledger import ReadError
from crossfoot.tools.exhibits.comparison import comparisons
from crossfoot.tools.registry import find_tool
from crossfoot.tools.sandbox.query import run_select
from crossfoot.tools.screening import run_check

HEADER = "Date,Vendor,Invoice,Amount\n"
LAST_YEAR = """2024-01-15,Alder Print,A-1001,842.10
    2024-01-19,Alder Print,A-1001,842.10
    2024-12-20,Birch Paper,B-2001,515.37
    """
THIS_YEAR = """2025-01-14,Birch Paper,B-2001,515.37
    2025-12-15,Cedar Hire,C-3001,90.00"""
PERIOD = {"period": (date(2025, 1, 1), date(2025, 12, 31))}


@pytest.mark.parametrize(
    "given",
    [
        {"options": PERIOD, "a": HEADER + LAST_YEAR + THIS_YEAR},
        {
            "options": {"tables": {"history": ["a.csv"]}},
            "a": HEADER + LAST_YEAR,
            "b": HEADER + THIS_YEAR,
        },
        {"prior_year": HEADER + LAST_YEAR, "b": HEADER + THIS_YEAR},
    ],
)
def test_history_informs_findings_but_raises_none(folder_of, given):
    book = folder_of(**given)
    run, result = run_check(find_tool("duplicates"), book, Criteria())
    assert run.population == 2
    assert [sorted(map(book.table_of, hit.rows)) for hit in result.hits] == [["history", "lines"]]
    counts = "SELECT (SELECT count(*) FROM lines), (SELECT count(*) FROM history)"
    assert run_select(book, counts).rows == [[2, 3]]


def test_period_is_compared_with_the_last(folder_of):
    [table] = comparisons(folder_of(PERIOD, a=HEADER + LAST_YEAR + THIS_YEAR))
    changes = [(name, float(change)) for name, _, _, change, _ in table.rows]
    assert changes == [("Alder Print", -1684.2), ("Cedar Hire", 90), ("Birch Paper", 0)]


def test_period_with_no_rows_is_refused(folder_of):
    with pytest.raises(ReadError, match="2024-01-15 to 2024-12-20"):
        folder_of(PERIOD, a=HEADER + LAST_YEAR)
