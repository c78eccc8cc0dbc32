"""Layouts whose headers or words say little, so that the values must decide."""

from datetime import date, timedelta
from decimal import Decimal

import pytest

from crossfoot.ledger import read

NAMES = ["Alder Printing", "Quay Lettings", "Oak Hall", "Elm Freight"]
DAYS = [date(2024, 3, 4) + timedelta(5 * n) for n in range(8)]
SUMS = [Decimal(n) / 100 for n in (4120, 31055, 1899, 7710, 52001, 9935, 14070, 6606)]
TOTAL = sum(SUMS)


def export(header, row, rows=range(8)):
    return "\n".join([header, *(row(n, DAYS[n], NAMES[n % 4], SUMS[n]) for n in rows)]).strip()


@pytest.mark.parametrize(
    ("header", "written"),
    [
        ("G/L Date", lambda day: f"1{day:%y%j}"),
        ("Date", lambda day: f"{day:%Y%j}"),
        ("Date", lambda day: f"113{day:%m%d}"),
        ("qa", lambda day: f"{day:%y%m%d}"),
        ("qa", lambda day: (day - date(1899, 12, 30)).days),
    ],
)
def test_dates_in_bare_digits(book_from, header, written):
    book = book_from(export(f"{header},Payee,Amount", lambda n, d, v, a: f"{written(d)},{v},{a}"))
    assert [day for (day,) in book.query("SELECT date FROM lines")] == DAYS


def test_a_counter_is_no_date(book_from):
    book = book_from(export("qa,Payee,Amount", lambda n, d, v, a: f"{45001 + n},{v},{a}"))
    assert not book.has("date")


@pytest.mark.parametrize(
    "row",
    [
        lambda n, d, v, a: f"{d},{['Rent', 'Post'][n % 2]},none,{a},Bank,none,{a},{v}",
        lambda n, d, v, a: f"{d},{6100 if n % 4 else 1910},{1910 if n % 4 else 3000},{a},{v}",
    ],
)
def test_two_accounts_with_no_headers_are_a_journal(book_from, row):
    book = book_from(export("", row))
    assert (book.kind, book.size, book.sources[0].total) == ("journal", 16, TOTAL)
    assert "account debited" in book.sources[0].warnings[0]


def test_a_card_that_repeats_its_amount_is_no_journal(book_from):
    book = book_from(export("", lambda n, d, v, a: f"{d},{v},{a},once,{a}"))
    assert (book.kind, book.size) == ("payments", 8)


@pytest.mark.parametrize(
    ("header", "money"),
    [
        ("Currency,Foreign amount,Amount", lambda n, a: f"{'EUR,9.10' if n % 3 else 'SEK,0'},{a}"),
        ("Amount,Currency,Amount GBP", lambda n, a: f"{2 * a},USD,{a}" if n % 3 else f"{a},GBP,"),
        (
            "Amount,Currency,Amount GBP",
            lambda n, a: f"{a * (2 + n % 2)},{['USD', 'CHF'][n % 2]},{a}",
        ),
        ("Amount,Amount (AUD)", lambda n, a: f"{2 * a} USD,{a}" if n % 3 else f"{a} AUD,{a}"),
        (
            "Currency,Amount,Balance",
            lambda n, a: f"{['USD', 'GBP'][n % 2]},{a},{sum(SUMS[: n + 1])}",
        ),
    ],
)
def test_home_amounts_are_added_up_whatever_was_charged(book_from, header, money):
    book = book_from(export(f"Date,Payee,{header}", lambda n, d, v, a: f"{d},{v},{money(n, a)}"))
    assert book.sources[0].total == TOTAL


def with_one_odd_row(header, usual, odd):
    return export(
        f"Date,Payee,{header},Amount", lambda n, d, v, a: f"{d},{v},{odd if n == 2 else usual},{a}"
    )


@pytest.mark.parametrize(
    ("header", "usual", "odd", "times", "warned"),
    [
        ("Status", "Completed", "Cancelled by user", 0, False),
        ("Status", "Completed", "Partly cancelled", 1, True),
        ("Status", "Completed", "Pending", 1, False),
        ("Type", "Card payment", "Transfer in", -1, False),
        ("Type", "Card payment", "Credit card", 1, False),
        ("Type", "Qux", "Zed", 1, True),
    ],
)
def test_a_status_or_kind_decides_how_a_row_counts(book_from, header, usual, odd, times, warned):
    [source] = book_from(with_one_odd_row(header, usual, odd)).sources
    assert (source.total, bool(source.warnings)) == (TOTAL + (times - 1) * SUMS[2], warned)


def test_an_unknown_status_that_the_balance_passes_over_is_void(book_from):
    def row(n, day, name, amount):
        balance = 900 + sum(SUMS[: n + 1]) - SUMS[2] * (n > 2)
        return f"{day},{name},{amount}," + ("Zed," if n == 2 else f"Qux,{balance}")

    assert (
        book_from(export("Date,Payee,Amount,qd,Balance", row)).sources[0].total == TOTAL - SUMS[2]
    )


def test_an_accounts_opening_balance_in_no_entry_is_no_posting(book_from):
    text = export(
        "Date,Entry,Account,Memo,Debit,Credit\n2024-03-01,,6100,Opening balance,500.00,",
        lambda n, d, v, a: f"{d},J{n},6100,{v},{a},\n{d},J{n},2100,{v},,{a}",
    )
    assert book_from(text).sources[0].total == TOTAL


@pytest.mark.parametrize(
    "row",
    [
        lambda n, d, v, a: f'="{d}",="{v}",="x",="{a}"',
        lambda n, d, v, a: f'"{d},""{v}"",x,{a}"',
        lambda n, d, v, a: f"{d},{v},{'Rent, March' if n == 2 else 'x'},{a}",
    ],
    ids=["formulas", "quoted lines", "a bare comma"],
)
def test_cells_that_were_quoted_wrongly(book_from, row):
    book = book_from(export("Date,Payee,Memo,Amount", row))
    assert [*map(tuple, book.query("SELECT vendor, amount FROM lines"))] == [
        *zip(NAMES * 2, SUMS, strict=True)
    ]


@pytest.mark.parametrize("lag", [2, -1])
def test_exports_that_date_a_row_differently_load_it_once(file_from, lag):
    header = "Date,Payee,Amount"
    first = export(header, lambda n, d, v, a: f"{d},{v},{a}", range(7))
    second = export(header, lambda n, d, v, a: f"{d + timedelta(lag)},{v},{a}", range(2, 8))
    with read([file_from(first, "a.csv"), file_from(second, "b.csv")]) as book:
        assert (book.size, book.value("SELECT sum(amount) FROM lines")) == (8, TOTAL)


def test_a_batch_paid_again_days_later_is_kept_with_a_warning(file_from):
    files = [
        file_from(
            export("Date,Payee,Amount", lambda n, d, v, a, on=on: f"{on},{v},{a}"), f"{on}.csv"
        )
        for on in ("2024-03-04", "2024-03-06")
    ]
    with read(files) as book:
        assert book.size == 16
        assert "dated a few days apart" in book.sources[1].warnings[0]


def test_a_file_with_the_other_sign_is_marked(file_from):
    bank = export("Date,Payee,Amount", lambda n, d, v, a: f"{d},{v},{-a}")
    card = export("Date,Merchant,Amount", lambda n, d, v, a: f"{d},{v},{a + 1}")
    with read([file_from(bank, "a.csv"), file_from(card, "b.csv")]) as book:
        assert [source.signs_reversed for source in book.sources] == [True, False]


def test_balances_with_no_label_and_no_header(book_from):
    def line(day, amount, rest):
        return f"{day:%d/%m/%Y};{amount};{rest}".replace(".", ",")

    rows = export(
        line(DAYS[0], "5000.00", ";123"), lambda n, d, v, a: line(d, -a, f"Card;{v};0;Other;x")
    )
    [source] = book_from(f"{rows}\n{line(DAYS[-1], 5000 - TOTAL, ';123')}").sources
    assert (source.rows, source.total, source.reconciled) == (8, -TOTAL, True)


def test_names_that_a_later_export_runs_together_still_pair(file_from):
    first = export("Date,Payee,Amount", lambda n, d, v, a: f"{d},{v},{a}", range(7))
    second = export(
        "Date,Payee,Amount", lambda n, d, v, a: f"{d},{v.replace(' ', '')}//DE,{a}", range(2, 8)
    )
    with read([file_from(first, "a.csv"), file_from(second, "b.csv")]) as book:
        assert book.size == 8


def test_a_journals_one_code_is_not_its_entry_number(book_from):
    text = export(
        "Journal,qb,Date,Account,Amount",
        lambda n, d, v, a: f"GJ,{n + 30},{d},6100,{a}\nGJ,{n + 30},{d},2100,{-a}",
    )
    assert book_from(text).sources[0].columns["entry"] == "qb"
