import inspect

import pytest

from crossfoot.agent.context import Context
from crossfoot.agent.graph import run_audit
from crossfoot.ledger import read

# Row ids run in order of date, so row N is on line N + 2.
PAYMENTS = """date,vendor,invoice,amount,description
    2025-01-10,Alder Printing,A-5102,311.40,Leaflets
    2025-02-11,Alder Printing,A-5388,127.75,Posters
    2025-03-03,Alder Printing,A-5671,842.10,Annual report
    2025-03-06,Alder Printing,A-5671,842.10,Annual report
    2025-03-12,Birch Catering,B-2209,96.35,Lunch
    2025-03-14,Birch Catering,B-2316,273.90,Board dinner
    2025-03-18,Birch Catering,B-2316,273.90,Board dinner
    2025-03-25,Alder Printing,C-9034,-842.10,Credit
    2025-03-28,Cedar Garage,G-7745,458.65,Tyres"""

UNREFUNDED = PAYMENTS.replace("-842.10,Credit", "64.20,Cards")


def shared_book(text, folder):
    """Read once for all tests, so none may change it."""
    (folder / "book.csv").write_text(inspect.cleandoc(text) + "\n")
    with read([folder / "book.csv"]) as book:
        yield book


@pytest.fixture
def payments():
    return PAYMENTS


@pytest.fixture(scope="session")
def refunded(tmp_path_factory):
    yield from shared_book(PAYMENTS, tmp_path_factory.mktemp("refunded"))


@pytest.fixture
def unrefunded_payments():
    return UNREFUNDED


@pytest.fixture(scope="session")
def paid_twice(tmp_path_factory):
    """Two findings: rows 3 and 2 for 842.10, and then rows 6 and 5 for 273.90."""
    yield from shared_book(UNREFUNDED, tmp_path_factory.mktemp("paid_twice"))


@pytest.fixture
def audit():
    """Run the graph on the duplicates check, reviewing one case unless told otherwise."""

    def run(book, model=None, **context):
        return run_audit(
            book, Context(model=model, **{"only": ("duplicates",), "review": 1} | context)
        )

    return run
