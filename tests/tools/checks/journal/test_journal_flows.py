from datetime import date, timedelta

import pytest


@pytest.fixture
def business(journal):
    journal.trade("Repairs", "Bank", every=4)
    journal.trade("Receivables", "Sales", every=4)
    return journal


def test_entries_that_flatter_the_profit(business):
    capitalised = business.post("2024-12-30", 8200.5, "Equipment", "Repairs")
    released = business.post("2024-06-12", 5100.5, "Warranty provision", "Sales")
    business.post("2024-03-12", 9000.5, "Equipment", "Bank")
    hits = business.run("profit_adjustments").hits
    assert [business.numbers(hit) for hit in hits] == [[capitalised], [released]]
    assert [hit.title for hit in hits] == [
        "8,200.50 moved from Repairs to Equipment",
        "5,100.50 released from Warranty provision to Sales",
    ]


def test_accrual_that_reverses_every_month_is_routine(business):
    business.monthly(900, "Repairs", "Accruals", day=28)
    business.monthly(900, "Accruals", "Repairs", day=15)
    [hit] = business.run("profit_adjustments").hits
    assert hit.factors["routine"] > 0.9


def test_debt_cleared_without_money_but_not_a_void(business):
    written_off = business.post("2024-05-06", 4410, "Bad debts", "Receivables", vendor="Alder")
    business.post("2024-06-03", 77, "Receivables", "Sales", vendor="Birch")
    business.post("2024-06-04", 77, "Sales", "Receivables", vendor="Birch")
    assert business.found("write_offs") == [[written_off]]


def test_swapped_sides_stand_out_from_a_refund(business):
    swapped = business.post("2024-05-06", 700.1, "Bank", "Repairs", vendor="Alder")
    refund = business.post(
        "2024-07-08", 710.1, "Bank", "Repairs", vendor="Birch", description="Refund"
    )
    assert business.found("wrong_side") == [[swapped], [refund]]


def test_only_what_stays_in_suspense_is_reported(business):
    business.post("2024-03-04", 310, "Suspense", "Bank")
    left = business.post("2024-03-06", 1250, "Suspense", "Bank")
    business.post("2024-03-20", 310, "Repairs", "Suspense")
    [hit] = business.run("suspense").hits
    assert (business.numbers(hit), hit.title) == ([left], "1,250.00 left in Suspense")


def test_money_that_comes_back_as_revenue_but_not_a_refund(business):
    out = business.post("2024-05-06", 40_000, "Consulting fees", "Bank", vendor="Alder")
    back = business.post("2024-05-09", 39_500, "Bank", "Sales", vendor="Alder")
    business.post("2024-07-01", 8123.45, "Repairs", "Bank", vendor="Birch")
    business.post("2024-07-09", 8123.45, "Bank", "Repairs", vendor="Birch")
    assert business.found("round_trips") == [[back, out]]


def test_sale_taken_back_in_part_after_the_year_end(business):
    sale = business.post("2024-12-30", 18_400, "Receivables", "Sales", vendor="Alder")
    note = business.post("2025-02-10", 15_000, "Sales", "Receivables", vendor="Alder")
    business.post("2024-12-30", 9000, "Receivables", "Sales", vendor="Birch")
    business.post("2025-01-10", 90, "Sales", "Receivables", vendor="Birch")
    [hit] = business.run("reversals").hits
    assert (business.numbers(hit), hit.exposure) == ([sale, note], 15_000)


def test_large_sale_to_a_new_customer_at_the_year_end(journal):
    journal.trade("Receivables", "Sales", vendor="Alder", every=4)
    journal.post("2024-06-20", 9000, "Receivables", "Sales", vendor="Birch")
    journal.post("2024-12-27", 9500, "Receivables", "Sales", vendor="Birch")
    new = journal.post("2024-12-27", 9400, "Receivables", "Sales", vendor="Cedar")
    assert journal.found("closing_sales") == [[new]]


def test_rent_with_two_digits_swapped_but_not_a_rise(journal):
    journal.monthly(1850, "Rent", months=range(1, 11))
    swapped = journal.post("2024-11-01", 8150, "Rent")
    journal.post("2024-12-01", 1900, "Rent")
    [hit] = journal.run("transposed_digits").hits
    assert (journal.numbers(hit)[0], hit.exposure) == (swapped, 6300)


def test_tax_above_every_rate_but_not_between_two(journal):
    for week, tax in enumerate([20] * 8 + [5] * 8 + [12, 45]):
        day = date(2024, 1, 1) + timedelta(weeks=week)
        last = journal.post(day, 100 + tax, "Supplies", "Payables", off_by=-tax)
        journal.rows.append(journal.rows[-2] | {"Account": "VAT", "Debit": f"{tax}.00"})
    [hit] = journal.run("tax_rates").hits
    assert journal.numbers(hit) == [last]
    assert hit.title == "Tax of 45.0% on a purchase of 145.00"


def test_change_in_stock_ranks_below_a_cost_moved_to_stock(business):
    counted = business.post("2024-12-31", 5100.5, "Inventory", "Change in inventory costs")
    moved = business.post("2024-12-31", 4100.5, "Inventory", "Repairs")
    assert business.found("profit_adjustments") == [[moved], [counted]]


def test_loan_from_the_bank_that_usually_brings_sales_is_other_business(journal):
    journal.trade("Bank", "Sales", vendor="Northbank", every=4)
    journal.post("2024-05-06", 90_000, "Bank", "Loan", vendor="Northbank")
    [hit] = journal.run("wrong_account").hits
    assert hit.factors["other_size"] > 1.5
