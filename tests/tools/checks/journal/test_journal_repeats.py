from datetime import date, timedelta
from decimal import Decimal

import pytest


@pytest.mark.parametrize("without", [(), ("Journal ID",)])
@pytest.mark.parametrize("again", ["2024-03-04", "2024-03-07"])
def test_bill_booked_twice_is_one_hit_on_both_entries(journal, again, without):
    journal.trade()
    first = journal.post("2024-03-04", 1842.10, "Printing", vendor="Alder")
    second = journal.post(again, 1842.10, "Printing", vendor="Alder")
    [hit] = journal.run("duplicates", without).hits
    assert set(journal.numbers(hit)) == {first, second}
    assert hit.exposure == Decimal("1842.10")


def test_rent_is_not_booked_twice_until_it_comes_twice_in_a_month(journal):
    rents = journal.monthly(1900, "Rent", vendor="Quay Lettings")
    assert journal.found("duplicates") == []
    extra = journal.post("2024-06-05", 1900, "Rent", vendor="Quay Lettings")
    assert journal.found("extra_instalments") == [[extra, rents[5]]]


def test_fixed_price_sales_are_not_booked_twice(journal):
    for week in range(40):
        day = date(2024, 1, 1) + timedelta(weeks=week)
        for customer in ("Alder", "Birch"):
            journal.post(day, 75, "Receivables", "Sales", vendor=customer)
    assert journal.found("duplicates") == []


def test_void_and_reissue_is_not_booked_twice(journal):
    journal.trade()
    journal.post("2024-03-04", 1842.10, "Printing", "Bank")
    journal.post("2024-03-05", 1842.10, "Bank", "Printing")
    journal.post("2024-03-06", 1842.10, "Printing", "Bank")
    assert journal.found("duplicates") == []


def test_month_imported_twice_is_one_hit_with_a_total(journal):
    journal.trade()
    for day in list(range(1, 21)) * 2:
        journal.post(date(2024, 5, day), 100 + day, f"Cost {day}")
    [hit] = journal.run("repeated_batches").hits
    assert "20 such entries" in hit.title
    assert hit.exposure == 2210


def test_missing_month_points_at_the_entries_beside_it(journal):
    charges = journal.monthly(750, "Depreciation", "Plant", months=[1, 2, 3, 4, 6, 7, 8, 9])
    [hit] = journal.run("monthly_series").hits
    assert "missing from 2024-05" in hit.title
    assert set(journal.numbers(hit)) == set(charges[3:5])


def test_doubled_month_is_found(journal):
    journal.monthly(750, "Depreciation", "Plant")
    extra = journal.post("2024-08-20", 760, "Depreciation", "Plant")
    [hit] = journal.run("extra_instalments").hits
    assert journal.numbers(hit)[0] == extra


def test_rent_paid_a_day_early_is_neither_missing_nor_doubled(journal):
    journal.monthly(1900, "Rent", months=[month for month in range(1, 13) if month != 6])
    journal.post("2024-05-31", 1900, "Rent")
    assert journal.found("monthly_series") == []


def test_month_absent_from_the_whole_book(journal):
    journal.trade()
    assert journal.found("monthly_volume") == []
    journal.rows = [row for row in journal.rows if row["Date"].month != 4]
    [hit] = journal.run("monthly_volume").hits
    assert hit.title == "No entries in 2024-04"


def test_gap_inside_a_range_but_not_between_ranges(journal):
    before = journal.monthly(10, "Fees")[-1]
    journal.number += 2
    after = journal.monthly(20, "Rent")[0]
    journal.number = 500_000
    journal.monthly(30, "Power")
    [hit] = journal.run("number_gaps").hits
    assert hit.title == "2 entry numbers missing: 1013 to 1014"
    assert set(journal.numbers(hit)) == {before, after}


def test_numbers_that_never_ran_consecutively_are_one_note(journal):
    for month in range(1, 13):
        journal.number += month
        journal.post(date(2024, month, 3), 40)
    result = journal.run("number_gaps")
    assert (result.hits, len(result.notes)) == ([], 1)


def test_entry_imported_again_under_its_own_number(journal):
    journal.trade()
    twice = journal.post("2024-03-04", 1842.10)
    journal.rows += journal.rows[-2:]
    [hit] = journal.run("doubled_lines").hits
    assert (journal.numbers(hit), hit.exposure) == ([twice], Decimal("1842.10"))


def test_number_used_again_on_another_day_leaves_no_gap(journal):
    journal.trade()
    journal.rows += [row | {"Date": "2024-12-31"} for row in journal.rows[20:22]]
    assert journal.found("number_gaps") == []


@pytest.mark.parametrize("stamp", ["%Y", "%y", "%Y%m"])
def test_counter_that_starts_again_each_period_leaves_no_gap(journal, stamp):
    for year in (2023, 2024):
        for counter in range(1, 9):
            day = date(year, 12 if year == 2023 else 1, counter)
            journal.number = int(f"{day:{stamp}}{counter}") - 1
            journal.post(day, 40 + counter)
    del journal.rows[6:8]
    [hit] = journal.run("number_gaps").hits
    assert hit.title == f"1 entry number missing: {date(2023, 12, 1):{stamp}}4"


def test_three_copies_are_not_called_twice(journal):
    journal.trade(every=4)
    for _ in range(3):
        journal.post("2024-03-04", 1842.10, "Printing", vendor="Alder")
    [hit] = journal.run("duplicates").hits
    assert (len(journal.numbers(hit)), hit.exposure) == (3, Decimal("3684.20"))
    assert "twice" not in hit.title


def test_voided_entry_leaves_no_gap(journal):
    journal.monthly(10, "Fees", status="Posted")
    journal.post("2024-12-02", 20, status="Void")
    journal.post("2024-12-03", 30, status="Posted")
    assert journal.found("number_gaps") == []


def test_gap_in_sales_invoices_but_not_in_a_suppliers(journal):
    for month in [1, 2, 3, 4, 6, 7, 8, 9]:
        journal.post(date(2024, month, 3), 90, "Receivables", "Sales", invoice=f"S{700 + month}")
        journal.post(date(2024, month, 4), 50, "Supplies", "Payables", invoice=f"B{300 + month}")
    [hit] = journal.run("invoice_gaps").hits
    assert hit.title == "1 sales invoice number missing: 705"
