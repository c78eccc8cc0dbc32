from datetime import date

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossfoot.ledger.cells.amounts import millionths, number_sql
from crossfoot.ledger.cells.dates import is_date, parse_day
from crossfoot.ledger.values.date_order import parse_days


@pytest.mark.parametrize(
    "text",
    [
        *("14 März 2024", "14 de marzo de 2024", "14 марта 2024 г.", "14 Mart 2024", "14-mrt-24"),
        *("2024. március 14.", "2024年3月14日", "2024년 3월 14일", "R6.3.14", "令和6年3月14日"),
        *("113/03/14", "14/03/2567", "14 มี.ค. 2567", "1710412345", "1710412345000"),
    ],
)
def test_a_day_in_any_language_or_calendar(text):
    assert parse_day(text, "dmy") == date(2024, 3, 14)


@pytest.mark.parametrize("text", ["12 Oak 2024", "INV-12-2024", "1710412345", "10 Box 24"])
def test_other_words_and_numbers_are_no_dates(text):
    assert not is_date(text)


def test_a_column_s_other_months_say_which_language_it_is_in():
    polish = parse_days(["3 listopada 2024", "5 grudnia 2024"], "dmy")
    croatian = parse_days(["3 listopada 2024", "5 studenoga 2024"], "dmy")
    assert (polish[0][1].month, croatian[0][1].month) == (11, 10)


PARTS = ["1", "23", "456", ".", ",", "-", "(", ")", " ", "£", "CR", "Dr", "(Cr)", "--"]


@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=4).map("".join), min_size=20))
def test_python_and_sql_read_the_same_numbers(cells):
    rows = duckdb.execute(
        f"SELECT cell, {number_sql('cell', '.', 'DOUBLE')} FROM unnest(?::VARCHAR[]) AS t(cell)",
        [cells],
    ).fetchall()
    for cell, number in rows:
        assert millionths(cell, ".") == (None if number is None else round(number * 1e6)), cell
