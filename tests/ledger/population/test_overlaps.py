import random
from datetime import date, timedelta

import pytest

from crossfoot.ledger import ReadOptions, read

VENDORS = ["Alder Printing", "Quay Lettings", "Oak Hall", "Elm Freight", "Birch Paper"]


def rows_of(days, seed=0, daily=3):
    chance = random.Random(seed)
    return [
        (
            date(2024, 1, 1) + timedelta(day),
            chance.choice(VENDORS),
            chance.randint(100, 99999) / 100,
        )
        for day in range(days)
        for _ in range(daily)
    ]


BOOK = rows_of(30)


@pytest.fixture
def loaded(file_from):
    """The rows and the warnings of a book of several exports."""

    def load(*exports, header="Date,Vendor,Amount", titles=("", "", ""), **options):
        files = [
            file_from("\n".join([title, header, *(",".join(map(str, r)) for r in rows)]), name)
            for rows, name, title in zip(exports, "abc", titles, strict=False)
        ]
        with read(files, ReadOptions(**options)) as book:
            assert book.size == sum(source.rows for source in book.sources)
            rows = book.query("SELECT date, amount::DOUBLE FROM lines")
            return sorted(map(tuple, rows)), " ".join(w for s in book.sources for w in s.warnings)

    return load


def dated_amounts(rows):
    return sorted((row[0], row[2]) for row in rows)


@pytest.mark.parametrize("seed", range(2))
def test_exports_cut_anywhere_give_the_book_once_with_its_real_repeats(loaded, seed):
    book = sorted(rows_of(30, seed) + rows_of(30, seed)[::7])
    chance = random.Random(seed)
    ends = [date(2024, 1, day) for day in sorted(chance.sample(range(2, 29), 4))]
    exports = [
        [row for row in book if row[0] <= ends[1]],
        [row for row in book if ends[0] <= row[0] <= ends[3]],
        [row for row in book if ends[2] <= row[0]],
    ]
    assert loaded(*exports)[0] == dated_amounts(book)


def test_late_posted_rows_are_kept(loaded):
    late = [(date(2024, 1, 3), "Oak Hall", 7.77), (BOOK[50][0], "Fir Cafe", BOOK[50][2])]
    assert loaded(BOOK[:60], BOOK[45:] + late)[0] == dated_amounts(BOOK + late)


def test_a_late_posted_twin_of_an_earlier_row_is_a_real_repeat(loaded):
    late = [BOOK[4], (BOOK[9][0], "Fir Cafe", 1.11)]
    assert loaded(BOOK[:60], late + BOOK[45:])[0] == dated_amounts(BOOK + late)


def test_reworded_rows_are_the_same_rows(loaded):
    reworded = [(day, f"CARD {name.upper()} 0417", amount) for day, name, amount in BOOK[45:]]
    assert loaded(BOOK[:60], reworded)[0] == dated_amounts(BOOK)


def test_a_single_shared_day_is_loaded_once(loaded):
    rows, warnings = loaded(BOOK[:48], BOOK[45:])
    assert rows == dated_amounts(BOOK)
    assert "3 rows on 2024-01-16" in warnings


def test_one_shared_row_may_be_a_real_repeat_unless_its_number_says(loaded):
    book = rows_of(30, daily=1)
    rows, warnings = loaded(book[:16], book[15:])
    assert len(rows) == 31
    assert "may be real repeats" in warnings
    numbered = [(*row, f"T{number}") for number, row in enumerate(book)]
    rows, _ = loaded(numbered[:16], numbered[15:], header="Date,Vendor,Amount,Transaction ID")
    assert rows == dated_amounts(book)


def test_a_payment_made_again_in_the_next_file_is_kept(loaded):
    for again in (BOOK[20], BOOK[44]):
        assert len(loaded(BOOK[:45], [again, *BOOK[45:]])[0]) == 91


def test_two_entities_that_share_their_standing_charges_stay_whole(loaded):
    both = rows_of(30, seed=9, daily=1)
    assert loaded(BOOK + both, rows_of(30, seed=1) + both) == (
        dated_amounts(BOOK + both * 2 + rows_of(30, seed=1)),
        "",
    )


def test_transfers_between_two_accounts_are_no_overlap(loaded):
    savings = [(day, name, -amount) for day, name, amount in BOOK[::5]]
    assert len(loaded(BOOK, savings)[0]) == 108


def test_another_accounts_identical_rows_are_kept(loaded):
    exports = [[(*row, company) for row in BOOK[:9]] for company in ("North Ltd", "South Ltd")]
    assert len(loaded(*exports, header="Date,Vendor,Amount,Company Code")[0]) == 18
    titles = ("Account 11223344", "Account 55667788")
    assert len(loaded(BOOK[:9], BOOK[:9], titles=titles)[0]) == 18


def test_the_same_figures_in_another_currency_are_kept(loaded):
    exports = [[(*row, currency) for row in BOOK[:9]] for currency in ("EUR", "USD")]
    assert len(loaded(*exports, header="Date,Vendor,Amount,Currency")[0]) == 18


def test_a_count_that_starts_again_in_each_export_tells_no_rows_apart(loaded):
    exports = [[(*row, n) for n, row in enumerate(rows, 1)] for rows in (BOOK[:60], BOOK[45:])]
    assert loaded(*exports, header="Date,Vendor,Amount,ID")[0] == dated_amounts(BOOK)


def test_the_same_amounts_under_other_invoices_are_kept(loaded):
    exports = [[(*row, f"{mark}{n}") for n, row in enumerate(BOOK[:9])] for mark in ("A-1", "B-2")]
    assert len(loaded(*exports, header="Date,Vendor,Amount,Invoice")[0]) == 18


def test_a_file_that_the_user_names_loses_no_rows(loaded):
    assert len(loaded(BOOK[:48], BOOK[45:], tables={"lines": ["b"]})[0]) == 93
