from datetime import date

import pytest


@pytest.mark.parametrize("column", ["vendor", "description"])
def test_posting_to_another_account_than_usual(journal, column):
    journal.trade(**{column: "Alder Paper"})
    journal.trade("Travel", **{column: "Rail tickets"})
    odd = journal.post("2024-05-06", 480, "Travel", **{column: "Alder Paper"})
    [hit] = journal.run("wrong_account").hits
    assert journal.numbers(hit) == [odd]
    assert "Travel, not Supplies" in hit.title


def test_payee_with_no_settled_account_is_never_miscoded(journal):
    for month in range(1, 13):
        journal.post(date(2024, month, 9), 80 + month, f"Cost {month % 7}", vendor="Megastore")
    assert journal.found("wrong_account") == []


def test_paying_a_bill_is_not_miscoding_it(journal):
    journal.monthly(310, "Power", "Payables", vendor="Grid")
    journal.post("2024-12-20", 3720, "Payables", "Bank", vendor="Grid")
    assert journal.found("wrong_account") == []


def test_several_slipped_decimals_do_not_hide_each_other(journal):
    journal.trade()
    slips = [journal.post("2024-05-06", 48_210), journal.post("2024-09-10", 71_550)]
    assert sorted(journal.found("unusual_amounts")) == [[slip] for slip in slips]


@pytest.mark.parametrize(
    ("amount", "check"), [(190, "transposed_digits"), (19_000, "unusual_amounts")]
)
def test_slip_either_way_in_a_steady_series(journal, amount, check):
    journal.monthly(1900, "Rent", months=range(1, 12))
    slip = journal.post("2024-12-01", amount, "Rent")
    hits = journal.run(check).hits
    assert {journal.numbers(hit)[0] for hit in hits} == {slip}
    assert any("decimal point" in " ".join([hit.title, *hit.reasons]) for hit in hits)


def test_large_bill_that_recurs_is_a_normal_size(journal):
    journal.trade()
    journal.monthly(25_000, "Supplies", months=[1, 4, 7, 10])
    assert journal.found("unusual_amounts") == []


def test_accounts_never_paired_and_seldom_used(journal):
    journal.trade()
    journal.trade("Receivables", "Sales")
    paired = journal.post("2024-05-06", 700, "Supplies", "Sales")
    seldom = journal.post("2024-06-06", 700, "Suspense", "Bank")
    assert journal.found("rare_pairs") == [[paired]]
    assert journal.found("rare_accounts") == [[seldom]]


@pytest.mark.parametrize("check", ["rare_pairs", "wrong_account"])
def test_a_void_is_not_an_odd_posting(journal, check):
    journal.trade("Supplies", "Payables", vendor="Alder")
    journal.trade("Payables", "Bank", vendor="Alder")
    journal.post("2024-05-06", 700, "Supplies", "Payables", vendor="Alder")
    journal.post("2024-05-07", 700, "Payables", "Supplies", vendor="Alder")
    assert journal.found(check) == []


@pytest.mark.parametrize("check", ["rare_accounts", "unusual_amounts", "unsupported_entries"])
def test_opening_balances_are_not_odd(journal, check):
    journal.trade("Bank", "Sales", description="Takings")
    journal.post("2024-01-01", 250_000, "Bank", "Capital", description="Opening balance")
    assert journal.found(check) == []
