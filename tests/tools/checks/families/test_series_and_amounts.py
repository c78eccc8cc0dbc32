import pytest

PAID = "vendor,amount"
RENT = [(round(30.4 * month), "Quay Lettings", 1900) for month in range(12)]
BILLS = [(9 * n, "Alder", round(300.37 + 41.13 * n, 2)) for n in range(14)]


@pytest.mark.parametrize("day", [91, 94, 106, 340])
def test_thirteenth_rent(findings_in, day):
    [finding] = findings_in("extra_instalments", PAID, [*RENT, (day, "Quay Lettings", 1900)])
    assert 14 in [row.line for row in finding.rows]
    assert "13 payments where the dates leave room for 12" in finding.reasons[1]


@pytest.mark.parametrize(
    "rows",
    [
        RENT,
        [*RENT[:3], (119, "Quay Lettings", 1900), *RENT[4:]],
        [*RENT, (94, "Quay Lettings", 1900), (99, "Quay Lettings", -1900)],
    ],
    ids=["regular", "one paid late", "refunded"],
)
def test_ordinary_rent(findings_in, rows):
    assert findings_in("extra_instalments", PAID, rows) == []


def test_slipped_decimal(findings_in):
    [finding] = findings_in("unusual_amounts", PAID, [*RENT, (45, "Quay Lettings", 19000)])
    assert (finding.priority, finding.exposure) == ("high", 17100)
    assert "exactly 10 times 1,900.00" in finding.reasons[1]


def test_amount_out_of_line(findings_in):
    [finding] = findings_in("unusual_amounts", PAID, [*BILLS, (45, "Alder", 9120.44)])
    assert [row.line for row in finding.rows] == [16]
    assert finding.priority != "low"


@pytest.mark.parametrize(
    "extra",
    [
        [(day, "Alder", 9000.5 + day) for day in (20, 110, 200, 290)],
        [(day, "Alder", 9000.5) for day in (20, 200)],
        [(45, "Alder", -412.2)],
        [(45, "Alder", 9120.44), (50, "Alder", -9120.44)],
    ],
    ids=["quarterly bill", "half-yearly bill", "refund", "corrected"],
)
def test_other_normal_sizes(findings_in, extra):
    assert findings_in("unusual_amounts", PAID, BILLS + extra) == []


@pytest.mark.parametrize(("price", "found"), [(31, 1), (12.9, 0)])
def test_price_jump_but_not_a_price_rise_or_a_large_order(findings_in, price, found):
    rows = [(10 * n, "Alder", "Paper", 10, 12.4, 124) for n in range(6)]
    rows += [(70, "Alder", "Paper", 100, price, 100 * price), (75, "Alder", "Toner", 1, 90, 90)]
    findings = findings_in("price_jumps", "vendor,description,quantity,unit price,amount", rows)
    assert [finding.exposure for finding in findings] == [1860] * found


def test_a_month_missed_later_does_not_hide_an_extra_rent(findings_in):
    rows = [*RENT[:8], *RENT[9:], (69, "Quay Lettings", 1900)]
    [finding] = findings_in("extra_instalments", PAID, rows)
    assert 13 in [row.line for row in finding.rows]
    assert "also has a break" in finding.reasons[1]


def test_rent_paid_early_is_not_extra(findings_in):
    rows = [*RENT[:3], (69, "Quay Lettings", 1900), *RENT[4:]]
    assert findings_in("extra_instalments", PAID, rows) == []


def test_same_digits_at_ten_times_the_size_within_the_usual_range(findings_in):
    large = [(20 * n, "Alder", 3000.77 + 913 * n) for n in range(6)]
    [finding] = findings_in("slipped_decimals", PAID, [*BILLS, *large, (20, "Alder", 3826.3)])
    assert [row.line for row in finding.rows] == [22, 4]
    assert str(finding.exposure) == "3443.67"
    assert finding.priority != "low"


@pytest.mark.parametrize(
    "extra",
    [
        [(3, "Alder", 250), (9, "Alder", 2500)],
        [(20, "Birch", 3826.3)],
        [(20, "Alder", 3826.3), (25, "Alder", -3826.3)],
        [(20, "Alder", 3826.3), (50, "Alder", 3826.3)],
    ],
    ids=["round sums", "another vendor", "corrected", "recurs"],
)
def test_same_digits_innocently(findings_in, extra):
    assert findings_in("slipped_decimals", PAID, BILLS + extra) == []
