import pytest

from crossfoot.findings import Criteria, Hit, Scorecard
from crossfoot.findings.decisions.matching import Decisions
from crossfoot.findings.decisions.store import DecisionStore
from crossfoot.findings.ranking.rank import rank
from crossfoot.ledger import read


@pytest.fixture
def book(paid_twice_file):
    with read([paid_twice_file]) as book:
        yield book


def raised(book, *hits):
    """Each is a check, its rows and its score."""
    made = [
        Hit(check=check, rows=rows, title=check, reasons=(), scorecard=Scorecard(check, score))
        for check, rows, score in hits
    ]
    return rank(book, made, Criteria())[0]


@pytest.mark.parametrize(("score", "cleared"), [(8, False), (3, True)])
def test_a_graver_check_reopens_a_cleared_row(book, score, cleared):
    decisions = Decisions(DecisionStore(None), book)
    decisions.decide(*raised(book, ("size", (5,), 2)), "cleared", "Size is fine")
    [later] = raised(book, ("size", (5,), 2), ("unlisted", (5,), score))
    assert decisions.is_cleared(later) == cleared
    decisions.decide(later, "cleared")
    assert decisions.is_cleared(later)


def test_a_decision_whose_finding_grew_does_not_spread_to_another(book):
    decisions = Decisions(DecisionStore(None), book)
    decisions.decide(*raised(book, ("staff", (1, 2, 3, 4), 8)), "cleared")
    grown, other = raised(book, ("staff", (1, 2, 3, 4, 5), 8), ("shell", (1, 2, 3), 2))
    assert [event.at for event in decisions.standing([grown, other])] == [None, None]
