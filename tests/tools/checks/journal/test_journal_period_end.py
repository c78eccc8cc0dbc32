from datetime import date

import pytest

YEAR_END = date(2024, 12, 31)


@pytest.mark.parametrize("period_end", [None, YEAR_END])
def test_round_vague_manual_entry_at_the_year_end(journal, period_end):
    journal.trade("Receivables", "Sales", source="Invoice", description="Goods sold")
    odd = journal.post(YEAR_END, 40_000, "Receivables", "Sales", source="Manual", description="adj")
    [hit] = journal.run("period_end_entries", period_end=period_end).hits
    assert journal.numbers(hit) == [odd]
    assert hit.title.startswith("Round, manual, thinly described entry of 40,000.00")


def test_the_given_period_end_outweighs_december(journal):
    journal.trade()
    june, december = (journal.post(day, 9000) for day in ("2024-06-14", "2024-12-31"))
    assert journal.found("period_end_entries", period_end=date(2024, 6, 15)) == [[june], [december]]


def test_round_rent_at_every_month_end_is_routine(journal):
    journal.trade()
    journal.monthly(5000, "Rent", day=28)
    assert journal.found("period_end_entries") == []
    assert journal.found("unsupported_entries") == []


def test_round_sum_in_mid_month_on_accounts_that_are_never_round(journal):
    journal.trade()
    odd = journal.post("2024-05-14", 3000)
    assert journal.found("unsupported_entries") == [[odd]]


def test_descriptions_that_most_entries_lack_are_one_note(journal):
    journal.trade()
    journal.post("2024-05-14", 31.5, description="Stamps")
    result = journal.run("period_end_entries")
    assert result.hits == []
    assert result.notes == ["100% of entries have no description, so that alone marks none out."]


def test_sale_reversed_after_the_year_end_but_not_routine_accruals(journal):
    journal.trade()
    for month in range(1, 12):
        journal.post(date(2024, month, 28), 900 + month, "Freight", "Accruals")
        journal.post(date(2024, month + 1, 1), 900 + month, "Accruals", "Freight")
    sale = journal.post("2024-12-30", 18_400, "Receivables", "Sales")
    undone = journal.post("2025-01-06", 18_400, "Sales", "Receivables")
    assert journal.found("reversals") == [[sale, undone]]


def test_entry_voided_within_its_month_is_not_a_cut_off_matter(journal):
    journal.post("2024-12-27", 18_400, "Receivables", "Sales")
    journal.post("2024-12-30", 18_400, "Sales", "Receivables")
    assert journal.found("reversals") == []


def test_anything_keyed_after_the_period_end_into_the_period(journal):
    journal.trade(at="10:15")
    late = journal.post("2024-06-28", 420, entered_at="2024-07-02 10:00")
    assert journal.found("backdating") == []
    assert journal.found("backdating", period_end=date(2024, 6, 30)) == [[late]]


def test_the_last_weeks_paperwork_is_one_hit(journal):
    journal.trade(at="10:15", entered_by="ann", every=4)
    for day, user in [(2, "ann"), (3, "bo")]:
        journal.post("2024-12-30", 420, entered_at=f"2025-01-0{day} 10:00", entered_by=user)
    late = journal.post("2024-12-30", 430, entered_at="2025-02-20 10:00", entered_by="bo")
    assert journal.found("backdating", period_end=YEAR_END) == [[late], [late - 2, late - 1]]


def test_one_sitting_of_late_entries_is_one_hit_with_the_largest_first(journal):
    journal.trade(at="10:15", entered_by="ann")
    keyed = {"entered_at": "2024-09-02 10:00", "entered_by": "bo"}
    numbers = [journal.post(date(2024, 2, day), 100 * day, **keyed) for day in range(1, 21)]
    [hit] = journal.run("backdating").hits
    assert journal.numbers(hit) == numbers[::-1]
    assert [row.debit > 0 for row in journal.book.rows(hit.rows[:20])] == [True] * 20
    assert hit.exposure == 21_000


def test_keying_into_a_closed_period_takes_its_turn_apart_from_mere_lateness(journal):
    journal.trade(at="10:15")
    journal.post("2024-02-05", 420, entered_at="2024-09-02 10:00")
    journal.post("2024-12-20", 430, entered_at="2025-01-20 10:00")
    hits = journal.run("backdating", period_end=YEAR_END).hits
    assert {hit.exposure: hit.variety for hit in hits} == {420: "", 430: "after the close"}


def test_book_validated_in_one_go_after_the_year_is_a_note(journal):
    journal.trade(entered_at="2025-03-31 09:00")
    result = journal.run("backdating", period_end=YEAR_END)
    assert result.hits == []
    assert "100% of entries were keyed after their period had ended." in result.notes


def test_entry_numbered_in_december_but_dated_in_march(journal):
    journal.trade()
    assert journal.found("out_of_sequence") == []
    late = journal.post("2024-03-12", 640)
    assert journal.found("out_of_sequence") == [[late]]
