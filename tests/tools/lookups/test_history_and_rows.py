from datetime import date, timedelta

import pytest

from crossfoot.tools import ToolError, find_tool


def look(name, book, **arguments):
    return find_tool(name).run(book, arguments=arguments)


def column(result, name):
    return [row[result.table.columns.index(name)] for row in result.table.rows]


def test_a_long_history_shows_the_refund_and_the_other_large_bill(book_from):
    amounts = ["842.10", *(f"{20 + n}.15" for n in range(60)), "-842.10", "1900.00"]
    rows = [f"{date(2025, 1, 1) + timedelta(n)},Alder,{amount}" for n, amount in enumerate(amounts)]
    book = book_from("\n".join(["date,vendor,amount", *rows, "2025-06-01,Birch,-842.10"]))
    result = look("history", book, row=0, since="2025-01-01", until="2025-01-01")
    assert column(result, "row_id")[:4] == [0, 61, 62, 1]
    assert "842.10 occurs 1 time, and 1 time with the opposite sign." in result.notes
    assert "1 credit totalling 842.10." in result.notes


def test_currencies_are_totalled_apart(book_from):
    book = book_from("""date,vendor,amount,currency
        2025-03-13,Alder,10.00,GBP
        2025-03-14,Alder,30.00,GBP
        2025-03-15,Alder,10.00,EUR""")
    notes = " ".join(look("history", book, row=0).notes)
    assert "2 payments totalling GBP 40.00" in notes and "1 payment totalling EUR 10.00" in notes
    assert "GBP 10.00 occurs 1 time" in notes and "No credits." in notes


def test_a_posting_comes_with_the_rest_of_its_entry(book_from):
    book = book_from("""entry,date,account,debit,credit
        1,2025-03-13,Rent,900.00,
        1,2025-03-13,Bank,,900.00
        2,2025-03-14,Fuel,45.10,
        2,2025-03-14,Bank,,45.10""")
    fuel = book.value("SELECT row_id FROM lines WHERE account = 'Fuel'")
    assert column(look("rows", book, ids=[fuel]), "line") == [4, 5]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("rows", {"ids": [7, -1]}), ("history", {"row": 7}), ("history", {"vendor": "' OR 1=1 --"})],
)
def test_asking_for_what_is_not_there_is_an_error(book_from, name, arguments):
    with pytest.raises(ToolError, match="no "):
        look(name, book_from("date,vendor,amount\n2025-03-13,Alder,10.00"), **arguments)


def test_a_whole_name_means_that_vendor_and_part_of_one_means_all(book_from):
    book = book_from("""date,vendor,amount
        2025-03-13,Otec,10.00
        2025-03-14,Fire Protection,30.00""")
    assert column(look("history", book, vendor="OTEC"), "vendor") == ["Otec"]
    assert len(look("history", book, vendor="tec").table.rows) == 2


def test_months_show_a_vendors_gaps_and_credits(book_from):
    book = book_from("""date,vendor,amount
        2025-01-13,Alder,10.00
        2025-01-14,Alder,30.00
        2025-02-14,Birch,99.00
        2025-03-15,Alder,-10.00""")
    result = look("months", book, row=0)
    assert result.table.columns == ["month", "rows", "paid", "credits", "largest"]
    assert result.table.rows == [
        ["2025-03", 1, 0, 10, 10],
        ["2025-02", 0, None, None, None],
        ["2025-01", 2, 40, None, 30],
    ]


def test_history_shows_the_series_around_a_row(book_from):
    rent = [f"2025-{month:02}-25,Quay,1900.00" for month in range(1, 13)]
    repairs = [f"2025-06-{day},Quay,{day}1.17" for day in range(13, 24)]
    book = book_from("\n".join(["date,vendor,amount", *rent, *repairs]))
    june = book.value("SELECT row_id FROM lines WHERE date = '2025-06-25'")
    result = look("history", book, row=june)
    assert [day.month for day in column(result, "date")[:5]] == [4, 5, 6, 7, 8]
    assert (
        f"Row {june} is number 6 in a series of 12 instalments of 1,900.00, "
        "one every month from 2025-01-25 to 2025-12-25."
    ) in result.notes


def test_amounts_that_are_merely_close_are_no_series(book_from):
    close = [f"2025-{month:02}-25,Quay,{2262 + month * 37 % 190}.26" for month in range(1, 8)]
    others = [f"2025-06-{day},Quay,{day * day}.17" for day in range(13, 24)]
    book = book_from("\n".join(["date,vendor,amount", *close, *others]))
    assert "series" not in " ".join(look("history", book, row=0).notes)
