from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossfoot.ledger import ReadError, read


def column(book, name):
    return [row[0] for row in book.query(f"SELECT {name} FROM lines ORDER BY line")]


def test_amounts_in_every_dress(book_from):
    written = {
        "1,234.56": "1234.56",
        "£ 1,234": "1234",
        "(12.50)": "-12.50",
        "-$12.50": "-12.50",
        "12.50-": "-12.50",
        "−12.50": "-12.50",
        "12.50 CR": "-12.50",
        "12.50Dr": "12.50",
        "12.50 H": "-12.50",
        "11'373.94": "11373.94",
        "1,23,456.70": "123456.70",
        "0000000069.60": "69.60",
        "1.5E+3": "1500",
        "１２３４.５０": "1234.50",
        "£ -": "0",
        ".5": "0.5",
        "12.-": "12",
        "12.50 (Cr)": "-12.50",
        "--12.50": "12.50",
    }
    book = book_from("vendor|amount\n" + "\n".join(f"Alder|{text}" for text in written))
    assert column(book, "amount") == [Decimal(value) for value in written.values()]


STYLES = {
    "plain": lambda n: f"{n}",
    "brackets": lambda n: f"({-n:,})" if n < 0 else f"{n:,}",
    "german": lambda n: f"{abs(n):,}".translate(str.maketrans(",.", ".,")) + "-" * (n < 0),
    "french": lambda n: f"{n:,}".translate(str.maketrans(",.", "\u202f,")) + " €",
}


@settings(max_examples=10)
@given(
    st.lists(st.decimals(-(10**14), 10**14, places=2), min_size=1, max_size=8),
    st.sampled_from(sorted(STYLES)),
)
def test_any_amount_survives_any_style(tmp_path_factory, amounts, style):
    path = tmp_path_factory.mktemp("styles") / "book.csv"
    rows = "".join(f"2024-03-14;Alder;{STYLES[style](amount)}\n" for amount in amounts)
    path.write_text("date;vendor;amount\n" + rows, encoding="utf-8")
    with read([path]) as book:
        assert column(book, "amount") == amounts


def test_the_column_settles_a_mark_before_three_digits(book_from):
    book = book_from("vendor;amount\nAlder;1.234\nQuay;12,50")
    assert column(book, "amount") == [1234, Decimal("12.50")]
    assert book.sources[0].warnings == []


def test_a_mark_that_nothing_settles_is_reported(book_from):
    [warning] = book_from("vendor;amount\nAlder;1.234\nQuay;2.500").sources[0].warnings
    assert "thousands mark" in warning


def test_unreadable_cells_are_kept_and_reported(book_from):
    book = book_from("""date,vendor,amount
        14/03/2024,Alder,10.00
        15/03/20244,Quay,20.00
        16/03/2024,Oak,about 30
        17/03/2024,Cedar,45.00""")
    [source] = book.sources
    assert column(book, "amount") == [10, 20, None, 45]
    assert column(book, "date")[1] is None
    assert [warning.split(": ")[-1] for warning in source.warnings] == ["line 3.", "line 4."]
    assert column(book, "amount_original")[2] == "about 30"


def test_an_unquoted_thousands_comma_is_not_read_as_a_small_amount(book_from):
    book = book_from("date,vendor,amount\n2024-03-14,Alder,1,234.56\n2024-03-15,Quay,20.00")
    assert column(book, "amount") == [None, 20]
    assert "needs quotes" in book.sources[0].warnings[0]


def test_currencies_are_never_added(book_from):
    [source] = book_from("vendor,amount\nAlder,£10.00\nQuay,€20.00\nOak,£5.00").sources
    assert (source.total, source.totals) == (None, {"EUR": 20, "GBP": 15})


def test_dates_in_every_dress(book_from):
    written = ["14/03/2024", "14.3.24", "14-Mar-24", "March 14th, 2024", "20240314", "45365"]
    written += ["2024-03-14T09:30:00Z", "14. März 2024", "Thu 14 Mar 2024", "14MAR2024"]
    book = book_from("date|amount\n" + "\n".join(f"{text}|1.00" for text in written))
    assert set(column(book, "date")) == {date(2024, 3, 14)}


def test_placeholder_dates_are_no_dates(book_from):
    book = book_from("date,vendor,amount\n20240314,A,1\n20240315,B,2\n19000101,C,4")
    assert book.sources[0].first_date == date(2024, 3, 14)
    assert book.size == 3


def test_times_of_day(book_from):
    book = book_from("""Date,Amount,Entered_Date,Entered_Time
        3/14/2024 4:05 PM,1.00,20240315,95321""")
    assert column(book, "moment") == [datetime(2024, 3, 14, 16, 5)]
    assert column(book, "posted_at") == [datetime(2024, 3, 15, 9, 53, 21)]


AMBIGUOUS = "date,vendor,amount\n01/02/2024,Alder,{0}10.00\n03/02/2024,Quay,{0}25.00"


def test_dates_that_nothing_settles_stop_the_reading(book_from):
    with pytest.raises(ReadError, match=r"01/02/2024.*--date-order"):
        book_from(AMBIGUOUS.format(""))


@pytest.mark.parametrize(
    ("text", "settings", "first"),
    [
        (AMBIGUOUS.format(""), {"date_order": "mdy"}, date(2024, 1, 2)),
        (AMBIGUOUS.format("£"), {}, date(2024, 2, 1)),
        ("Payments in February 2024\n" + AMBIGUOUS.format(""), {}, date(2024, 2, 1)),
        (AMBIGUOUS.format(""), {"name": "spend-2024-02.csv"}, date(2024, 2, 1)),
        (AMBIGUOUS.format("") + "\n03/20/2024,Oak,1.00", {}, date(2024, 1, 2)),
    ],
)
def test_evidence_settles_the_date_order(book_from, text, settings, first):
    [source] = book_from(text, **settings).sources
    assert (source.first_date, source.warnings) == (first, [])


@pytest.mark.parametrize("sign", ["$", "USD ", "CAD "])
def test_an_order_that_rests_on_dollars_alone_is_a_warning(book_from, sign):
    [source] = book_from(AMBIGUOUS.format(sign)).sources
    assert source.first_date == date(2024, 1, 2)
    assert "--date-order" in source.warnings[0]


def test_two_digit_years_may_come_first(book_from):
    [source] = book_from("date,amount\n24-03-02,1.00\n24-03-14,2.00\n24-03-28,4.00").sources
    assert source.last_date == date(2024, 3, 28)
    assert "year first" in source.warnings[0]


def test_a_neighbouring_file_settles_the_date_order(file_from):
    other = file_from("date,vendor,amount\n03/20/2024,Oak,1.00", "other.csv")
    with read([file_from(AMBIGUOUS.format("")), other]) as book:
        assert book.sources[0].first_date == date(2024, 1, 2)


def test_ids_keep_their_zeros_and_numbers_are_numbers(book_from):
    book = book_from("""Vendor No,Invoice,Amount,Weight,Zip,Line
        0017,004512,1.00,"1,200.5",02139,1
        0018,004513,2.00,NA,10001,2""")
    assert book.query(
        'SELECT vendor_id, invoice, Weight, Zip, "Line_original" FROM lines ORDER BY line'
    ) == [
        ("0017", "004512", 1200.5, "02139", 1),
        ("0018", "004513", None, "10001", 2),
    ]


def test_a_payment_is_positive_spend_on_a_bank_statement(book_from):
    book = book_from("""Date,Description,Amount,Balance
        2024-03-14,CITY WATER,-20.00,80.00
        2024-03-15,REFUND,5.00,85.00""")
    assert column(book, "spend") == [20, -5]


@pytest.mark.parametrize("written", ["1710408605", "1710408605123", "1710408605.0"])
def test_unix_time_is_a_date_where_the_header_says_so(book_from, written):
    book = book_from(f"created,merchant,amount\n{written},Alder,10.50")
    assert str(book.value("SELECT moment FROM lines")) == "2024-03-14 09:30:05"
    assert "UTC" in book.sources[0].notes[0]
    assert not book_from(f"document,merchant,amount\n{written},Alder,10.50").has("date")
