import pytest

PAID = "vendor,amount"
TWICE = [(3, "Alder", 842.17), (6, "Alder", 842.17)]


@pytest.mark.parametrize(
    ("others", "said"),
    [([], "holds no credits"), ([(9, "Birch", -5.5)], "no credit of this amount")],
)
def test_credits_are_spoken_of_only_where_they_would_show(findings_in, others, said):
    [finding] = findings_in("duplicates", PAID, TWICE + others)
    assert said in finding.reasons[-1]


@pytest.mark.parametrize(("day", "said"), [(3, "paid 3 times"), (80, "paid again")])
def test_three_payments_are_not_called_two(findings_in, day, said):
    rows = [(3, "Alder", 842.17), (3, "Alder", 842.17), (day, "Alder", 842.17)]
    [finding] = findings_in("duplicates", PAID, rows)
    assert said in finding.title


def test_one_document_over_two_accounts_is_not_paid_twice(findings_in):
    rows = [(3, "Alder", account, 842.17) for account in ("Marketing", "Stationery")]
    assert findings_in("duplicates", "vendor,account,amount", rows) == []


@pytest.mark.parametrize("check", ["duplicates", "extra_instalments"])
def test_late_instalments_through_drift_and_a_new_rate_are_due(findings_in, check):
    days = [1, 30, 44, 78, 168, 168, 181, 230, 245, 274, 310, 336]
    amounts = [70983.87] * 4 + [72526.92, 72526.92, 72526.91, 72526.93] + [72526.92] * 4
    rows = [(day, "Ash Trust", amount) for day, amount in zip(days, amounts, strict=True)]
    assert {finding.priority for finding in findings_in(check, PAID, rows)} <= {"low"}
