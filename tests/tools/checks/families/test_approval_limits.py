from random import Random

import pytest

from crossfoot.findings import Criteria
from crossfoot.findings.ranking.rank import rank
from crossfoot.tools import Slice, find_tool

CARD = "vendor,cardholder,invoice,amount"
LIMIT = {"approval_limits": (5000,)}
USUAL = [(11 * n, "Alder", "C1", f"A{n}9", 200.5 + 31 * n) for n in range(12)]


def test_split_purchase(findings_in):
    parts = [(40 + n // 2, "Alder", "C1", f"B{n}1", 4100.5 + 250 * n) for n in range(3)]
    [finding] = findings_in("split_purchases", CARD, USUAL + parts, **LIMIT)
    assert sorted(row.line for row in finding.rows) == [14, 15, 16]
    assert (finding.priority, str(finding.exposure)) == ("high", "13051.50")


def test_each_of_several_limits_is_used(findings_in):
    parts = [(40, "Ash", "C1", "B1", 24_000), (40, "Ash", "C1", "B2", 23_500)]
    [finding] = findings_in("split_purchases", CARD, USUAL + parts, approval_limits=(5000, 25000))
    assert "25,000.00" in finding.title


@pytest.mark.parametrize(
    "rows",
    [
        [(40, "Alder", "C1", f"B{n}1", 400.5 + 170 * n) for n in range(25)],
        [(40, "Alder", f"C{n}", f"B{n}1", 4100.5 + n) for n in range(3)],
        [(40, "Alder", "C1", "B11", 4100.5 + n) for n in range(3)],
        [(40 + 30 * n, "Alder", "C1", f"B{n}1", 4100.5) for n in range(3)],
    ],
    ids=["payment run", "different buyers", "lines of one invoice", "instalments"],
)
def test_not_split(findings_in, rows):
    assert findings_in("split_purchases", CARD, USUAL + rows, **LIMIT) == []


@pytest.mark.parametrize(
    ("amounts", "found"),
    [
        ([4990, 4925.5, 4870, 4960, 4899], 1),
        ([4950] * 12, 0),
        ([4990, 4925, 4870, 5040, 5110, 5075], 0),
    ],
    ids=["crowding", "one fixed price", "as many above"],
)
def test_just_under_the_limit(findings_in, amounts, found):
    rows = [(20 * n, "Ash", "C1", f"B{n}1", amount) for n, amount in enumerate(amounts)]
    assert len(findings_in("under_limit", CARD, USUAL + rows, **LIMIT)) == found


def test_amounts_alone_can_crowd_a_given_limit(book_from):
    book = book_from("amount\n1927.48\n96241.9\n93117.46\n97321.75\n91473.96\n94879.36\n88658.17")
    [hit] = find_tool("under_limit").run(book, Criteria(approval_limits=(100_000,))).hits
    assert len(hit.rows) >= 5


def purchases(book_from, vendors, ceiling):
    random = Random(0)
    rows = [
        f"2025-03-{n % 28 + 1:02},{n % vendors + 1000},{random.uniform(1000, ceiling):.2f}"
        for n in range(600)
    ]
    return book_from("\n".join(["date,vendor number,amount", *rows]))


def test_a_limit_is_inferred_from_many_vendors_and_holds_in_a_slice(book_from):
    with Slice(vendor="1001").of(purchases(book_from, 200, 3000)) as part:
        assert "stop short of 3,000.00" in find_tool("split_purchases").run(part).notes[0]


@pytest.mark.parametrize(("vendors", "ceiling"), [(3, 3000), (200, 4200)])
def test_otherwise_none_is_found(book_from, vendors, ceiling):
    notes = find_tool("split_purchases").run(purchases(book_from, vendors, ceiling)).notes
    assert "none was found" in notes[0]


@pytest.mark.parametrize(("short", "found"), [((1, 1, 5), 1), ((1, 1, 1), 0), ((0, 0, 5), 0)])
def test_a_hair_under_the_limit_unless_it_is_one_price(findings_in, short, found):
    rows = [(40 * n, "Ash", 5000 - gap) for n, gap in enumerate(short)]
    assert len(findings_in("under_limit", "vendor,amount", rows, approval_limits=(5000,))) == found


def test_like_parts_rank_above_unlike_ones_and_may_span_a_week(findings_in):
    rows = [(1, "Ash", 2600.1), (1, "Ash", 4900.2), (1, "Birch", 2600.1), (1, "Birch", 2700.2)]
    rows += [(1, "Cedar", 4800.1), (6, "Cedar", 4900.2)]
    rows += [(n, f"Shop {n}", 40.5 + n) for n in range(60)]
    findings = findings_in("split_purchases", "vendor,amount", rows, approval_limits=(5000,))
    assert [finding.subject for finding in findings] == ["Cedar", "Birch", "Ash"]


CHEQUES = [1927.4, 30100.2] + [round(97400.11 - 1213.7 * n, 2) for n in range(21)]


def test_amounts_alone_crowd_a_ceiling_that_nobody_named(book_from):
    book = book_from("\n".join(["amount", *map(str, CHEQUES)]))
    [finding], _ = rank(book, find_tool("under_limit").run(book).hits, Criteria())
    assert (finding.priority, finding.limit) == ("high", 100_000)
    assert len(finding.rows) > len(CHEQUES) / 2


def test_one_regular_bill_near_a_round_figure_is_low(findings_in):
    rows = [(30 * n, "Ash Storage", 4255.3 + n * 97 % 280) for n in range(12)]
    assert {f.priority for f in findings_in("under_limit", "vendor,amount", rows)} <= {"low"}
