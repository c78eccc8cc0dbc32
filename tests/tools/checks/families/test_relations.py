import pytest

PAID = "vendor,amount"
BILLS = [(11 * n, "Alder", amount) for n, amount in enumerate([1412.37, 988.14, 2307.55, 641.92])]


def lines(finding):
    return sorted(row.line for row in finding.rows)


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ([(50, "Alder", 4708.06)], [2, 3, 4, 6]),
        ([(50, "Alder", 2054.29)], [2, 5, 6]),
        ([(40, "Alder", 1200.31), (55, "Alder", 1107.24)], [4, 6, 7]),
    ],
    ids=["statement", "reminder for two", "again in instalments"],
)
def test_a_sum_of_other_bills(findings_in, extra, expected):
    [finding] = findings_in("summed_bills", PAID, BILLS + extra)
    assert lines(finding) == expected


@pytest.mark.parametrize(
    "extra",
    [[(50, "Birch", 4708.06)], [(50, "Alder", 4708.06), (60, "Alder", -4708.06)]],
    ids=["another vendor", "refunded"],
)
def test_not_a_statement(findings_in, extra):
    assert findings_in("summed_bills", PAID, BILLS + extra) == []


@pytest.mark.parametrize(
    ("amount", "words"),
    [
        (2769.06, "20% apart"),
        (1922.96, "20% apart"),
        (2037.55, "two digits swapped"),
        (2807.55, "one digit changed"),
    ],
)
def test_one_bill_at_two_amounts(findings_in, amount, words):
    [finding] = findings_in("reworked_amounts", PAID, [*BILLS, (40, "Alder", amount)])
    assert lines(finding) == [4, 6]
    assert finding.title.endswith(words)


def test_days_at_one_rate_count_against_tax(findings_in):
    def score(third):
        rows = [(0, "Ash Care", 12843.30), (20, "Ash Care", 15411.96), (50, "Ash Care", third)]
        return findings_in("reworked_amounts", PAID, rows)[0].score

    assert score(31 * 856.22) < score(26000.17) - 1


@pytest.mark.parametrize(("before", "found"), [([], 1), ([(2, "Alder", 731.46)], 0)])
def test_a_credit_paid_out_but_not_a_payment_sent_again(findings_in, before, found):
    rows = [*BILLS, *before, (20, "Alder", -731.46), (30, "Alder", 731.46)]
    assert len(findings_in("paid_credits", PAID, rows)) == found


def test_one_bill_paid_to_two_vendors(findings_in):
    [finding] = findings_in("duplicates", PAID, [*BILLS, (30, "Birch", 2307.55)])
    assert finding.title == "2,307.55 paid to both Alder and Birch"
