from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from crossfoot.findings import Audit, Bars, Criteria, Finding, RowRef
from crossfoot.tools import exhibits, find_tool
from crossfoot.tools.exhibits import illustrate

PAYMENTS = """date,vendor,amount,currency
    2025-01-06,Alder Printing,120.00,GBP
    2025-03-03,Alder Printing,800.00,GBP
    2025-03-06,Alder Printing,800.00,GBP
    2025-03-07,Alder Printing,55.00,EUR
    2025-03-20,Birch Couriers,35.50,GBP"""


def finding(book, lines, exposure, currency=None, check="duplicates"):
    row_ids = dict(book.query("SELECT line, row_id FROM lines"))
    return Finding(
        id=f"F-{check}-{lines}",
        title="",
        checks=[check],
        priority="high",
        score=1,
        exposure=Decimal(exposure),
        currency=currency,
        reasons=[],
        innocent_explanation="",
        next_step="",
        rows=[RowRef(file="book.csv", line=line, row_id=row_ids[line]) for line in lines],
    )


def illustrated(book, *findings, **fields):
    audit = Audit(kind=book.kind, sources=[], checks=[], findings=list(findings), **fields)
    return illustrate(audit, book, Criteria())


@pytest.fixture
def book(book_from):
    return book_from(PAYMENTS)


def test_timeline_is_the_vendors_history_in_one_currency(book):
    series = illustrated(book, finding(book, [4, 3], 800, "GBP")).findings[0].exhibit
    assert sorted((point.x, point.y, point.marked) for point in series.points) == [
        (date(2025, 1, 6), 120, False),
        (date(2025, 3, 3), 800, True),
        (date(2025, 3, 6), 800, True),
    ]


def test_vendor_with_no_other_rows_is_drawn_against_the_whole_book(book):
    series = illustrated(book, finding(book, [6], 1, "GBP")).findings[0].exhibit
    assert series.title.startswith("The whole book")
    assert [point.marked for point in series.points] == [False, False, False, True]


def test_picture_has_the_titles_rows_and_its_limit_given_or_not(book):
    titled = {"title_rows": 2, "limit": Decimal(1000)}
    split = finding(book, [4, 3, 6], 1600).model_copy(update=titled)
    series = illustrated(book, split).findings[0].exhibit
    assert series.title.startswith("Alder Printing")
    assert [point.y for point in series.points if point.marked] == [800, 800]
    assert series.limits == [1000]


def test_vendor_with_no_other_rows_is_drawn_among_its_category(book_from):
    book = book_from("""date,vendor,category,amount
        2025-01-16,Alder Inn,Hotels,120.00
        2025-01-17,Birch Lodge,Hotels,900.00
        2025-01-18,Cedar Works,Building,13163.00""")
    series = illustrated(book, finding(book, [3], 900)).findings[0].exhibit
    assert [(point.y, point.marked) for point in series.points] == [(120, False), (900, True)]


def test_long_history_is_sampled_but_keeps_its_largest(book_from):
    rows = [f"2025-03-{13 + n % 15},Alder Printing,{n + 1}.25" for n in range(3000)]
    book = book_from("\n".join(["date,vendor,amount", *rows]))
    series = illustrated(book, finding(book, [2], 1)).findings[0].exhibit
    assert len(series.points) < 300
    assert max(point.y for point in series.points) == 3000.25
    assert "3,000" in series.note


def test_row_in_two_findings_is_at_stake_once_and_currencies_stay_apart(book):
    audit = illustrated(
        book,
        finding(book, [4, 3], 800, "GBP"),
        finding(book, [4], 680, "GBP"),
        finding(book, [2, 4], 920, "GBP"),
        finding(book, [5], 55, "EUR"),
    )
    assert audit.at_stake == {"EUR": 55, "GBP": 920}


def test_two_sides_of_an_entry_are_the_same_money(book_from):
    book = book_from("""entry,date,account,debit,credit
        J1,2025-03-13,Travel,500.00,
        J1,2025-03-13,Bank,,500.00
        J2,2025-03-14,Rent,70.00,
        J2,2025-03-14,Bank,,70.00""")
    audit = illustrated(
        book, finding(book, [2], 500), finding(book, [3], 500), finding(book, [2, 3, 4, 5], 570)
    )
    assert audit.at_stake == {"": 570}


def test_exposure_beyond_a_findings_rows_still_counts(book):
    audit = illustrated(book, finding(book, [2], 1000, "GBP"), finding(book, [], 5, "GBP"))
    assert audit.at_stake == {"GBP": 1005}


def test_overview_shows_empty_months_and_keeps_the_checks_exhibits(book):
    benford = Bars(title="First digits", labels=["1"], values=[1])
    audit = illustrate(illustrated(book, overview=[benford]), book, Criteria())
    by_title = {exhibit.title: exhibit for exhibit in audit.overview}
    assert len(by_title) == len(audit.overview)
    assert by_title["Spend by month (GBP)"].values == [120, 0, 1635.5]
    assert by_title["Largest vendors (GBP)"].rows[0][1:] == [3, 1720]
    assert by_title["First digits"] == benford


def test_checks_own_picture_wins_and_a_broken_one_falls_back(book, monkeypatch):
    own = Bars(title="Own", labels=[], values=[])
    tools = [
        replace(find_tool("outliers"), picture=lambda *_: own),
        replace(find_tool("duplicates"), picture=lambda *_: 1 / 0),
    ]
    monkeypatch.setattr(exhibits, "all_tools", lambda: tools)
    audit = illustrated(book, finding(book, [2], 1, check="outliers"), finding(book, [3], 1))
    assert [each.exhibit.kind for each in audit.findings] == ["bars", "series"]
    assert "duplicates" in audit.notes[0]
