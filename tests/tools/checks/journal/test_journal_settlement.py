from datetime import date, timedelta

import pytest

SUMS = [1210.35, 486.72, 2904.18, 733.09, 1568.44, 921.57]


@pytest.fixture
def accounts(journal):
    """Each month, two suppliers and two customers bill or are billed, and then settle."""
    for month, amount in enumerate(SUMS * 2, start=1):
        billed, paid = date(2024, month, 3), date(2024, month, 24)
        for extra, name in enumerate(("Alder", "Birch"), start=2 * month):
            journal.post(billed, amount + extra, "Supplies", "Payables", vendor=name)
            journal.post(paid, amount + extra, "Payables", "Bank", vendor=name)
        for extra, name in enumerate(("Cedar", "Damson"), start=50 + 2 * month):
            journal.post(billed, amount + extra, "Receivables", "Sales", vendor=name)
            journal.post(paid, amount + extra, "Bank", "Receivables", vendor=name)
    return journal


def titles(journal, check):
    return {hit.title for hit in journal.run(check).hits}


def test_payments_that_no_bill_accounts_for(accounts):
    accounts.post("2024-06-26", 1578.44 + 933.57, "Payables", "Bank", vendor="Alder")
    accounts.post("2024-07-05", 3470.25, "Supplies", "Payables", vendor="Birch")
    accounts.post("2024-07-19", 4370.25, "Payables", "Bank", vendor="Birch")
    accounts.post("2024-08-05", 184.6, "Supplies", "Payables", vendor="Elm")
    accounts.post("2024-08-19", 1846, "Payables", "Bank", vendor="Elm")
    accounts.post("2024-09-19", 2750, "Payables", "Bank", vendor="Fir")
    assert titles(accounts, "unmatched_settlements") == {
        "2,512.01 paid to Alder is the sum of 2 items already settled",
        "4,370.25 paid to Birch for 3,470.25 billed",
        "1,846.00 paid to Elm for 184.60 billed",
        "2,750.00 paid to Fir with no bill",
    }


def test_one_customers_money_credited_to_another(accounts):
    invoice = accounts.post("2024-05-06", 6132.87, "Receivables", "Sales", vendor="Cedar")
    receipt = accounts.post("2024-05-28", 6132.87, "Bank", "Receivables", vendor="Damson")
    assert accounts.found("unmatched_settlements") == [[receipt, invoice]]


@pytest.mark.parametrize("tie", [{}, {"invoice": "B-77"}, {"ecriturelet": "AB"}])
def test_instalments_and_one_payment_for_two_bills_are_settlement(accounts, tie):
    if tie:
        accounts.post("2024-01-02", 55.5, "Supplies", "Payables", vendor="Alder")
    accounts.post("2024-05-06", 5000, "Supplies", "Payables", vendor="Alder", **tie)
    accounts.post("2024-05-07", 1000, "Supplies", "Payables", vendor="Alder", **tie)
    accounts.post("2024-05-27", 3000, "Payables", "Bank", vendor="Alder", **tie)
    accounts.post("2024-05-28", 3000, "Payables", "Bank", vendor="Alder", **tie)
    book = accounts.read()
    for check in ("unmatched_settlements", "duplicates"):
        assert accounts.hits_in(book, check) == []


def test_large_bill_is_one_matter_and_its_payment_none(accounts):
    bill = accounts.post("2024-05-06", 90_000, "Supplies", "Payables", vendor="Alder")
    accounts.post("2024-05-20", 90_000, "Payables", "Bank", vendor="Alder")
    assert accounts.found("unusual_amounts") == [[bill]]


def test_old_invoice_that_is_never_paid_but_not_a_recent_one(accounts):
    accounts.monthly(75, "Receivables", "Sales", vendor="Elm")
    accounts.monthly(75, "Bank", "Receivables", day=20, vendor="Elm")
    old = accounts.post("2024-04-09", 7300, "Receivables", "Sales", vendor="Cedar")
    accounts.post(date(2024, 12, 24) - timedelta(30), 7400, "Receivables", "Sales", vendor="Cedar")
    assert accounts.found("open_items") == [[old]]


def test_a_batch_lends_no_name_to_another_line(accounts):
    run = {"Journal ID": 9000, "Date": "2024-09-19"}
    accounts.post("2024-09-05", 9100.5, "Supplies", "Payables", vendor="Alder")
    accounts.rows += [
        run | {"Account": "Payables", "Debit": "9100.50", "Vendor": "Alder", "Description": "Ink"},
        run | {"Account": "Payables", "Debit": "2750.00", "Vendor": "Fir", "Description": "Fee"},
        run | {"Account": "Bank", "Credit": "11850.50"},
    ]
    [hit] = accounts.run("unmatched_settlements").hits
    told = " ".join([hit.title, *hit.reasons])
    assert "Fir" in told
    assert "Alder" not in told
    assert "Ink" not in told


def test_paying_on_account_as_a_habit_is_no_finding(journal):
    for month, amount in enumerate(SUMS * 2, start=1):
        journal.post(date(2024, month, 3), amount, "Supplies", "Payables")
        journal.post(date(2024, month, 24), 1500 + month, "Payables", "Bank")
    assert journal.found("unmatched_settlements") == []
