from decimal import Decimal

import pytest

from crossfoot.ledger import ReadError, read
from crossfoot.ledger.columns.vocabulary import meanings, plain_words


@pytest.mark.parametrize(
    ("role", "headers"),
    [
        (
            "date",
            "Fecha operación;Bokföringsdag;İşlem Tarihi;年月日（和暦）;거래일시;Дата;bookingdate",
        ),
        ("amount", "Importo;Kwota operacji;金额(元);Betrag (€);Tranzakció összege;DMBTR;المبلغ"),
        ("debit", "Withdrawals (Dr);Funds Out;Uscite;记账金额(支出);Borç;ACCOUNTED_DR;출금액"),
        ("vendor", "Beguenstigter/Zahlungspflichtiger;Naam tegenpartij;交易对方;Контрагент"),
        ("contra", "Cont credit;Konto Haben;Cuenta haber;Modkonto"),
        ("user", "PreparerID;USNAM;制单人"),
    ],
)
def test_headers_of_many_languages(role, headers):
    assert [header for header in headers.split(";") if role not in meanings(header)] == []


@pytest.mark.parametrize("header", ["Fälligkeitsdatum", "Importe IVA", "Steuerbetrag", "Due Date"])
def test_due_dates_and_taxes_are_neither_the_date_nor_the_amount(header):
    assert not {"date", "amount"} & meanings(header).keys()


def test_no_word_is_on_both_sides():
    debits, credits = zip(*(pair.split("/") for pair in plain_words("sides")), strict=True)
    assert not set(debits) & set(credits)


@pytest.mark.parametrize(
    ("header", "out", "back"), [("qd", "支出", "收入"), ("", "S", "H"), ("", "", "CR")]
)
def test_a_direction_is_known_by_its_words(book_from, header, out, back):
    [source] = book_from(f"""Date,Payee,Amount,{header}
        2024-03-14,Alder,10.00,{out}
        2024-03-15,Quay,4.00,{back}
        2024-03-16,Oak,25.00,{out}""").sources
    assert source.total == 31


def test_debit_and_credit_cards_are_no_directions(book_from):
    text = "Date,Payee,Amount,Card\n2024-03-14,Alder,10.00,debit\n2024-03-15,Quay,4.00,credit"
    assert book_from(text).sources[0].total == 14


def test_the_counterparty_is_the_column_of_names(book_from):
    book = book_from("""Date,Description,Description 1,Description 2,Amount
        2024-03-14,Business Account,Standing order,Alder Printing,-10.00
        2024-03-15,Business Account,Card payment,Quay Lettings,-4.00
        2024-03-16,Business Account,Standing order,Oak Supply,-25.00
        2024-03-17,Business Account,Direct debit,Elm Garage,-7.00""")
    [source] = book.sources
    assert (source.columns["vendor"], source.basis["vendor"]) == ("Description 2", "values")


def test_on_a_receipt_the_counterparty_is_the_payer(book_from):
    book = book_from("""Date,Payer,Payee,Amount
        2024-03-14,Acme,Alder,-10.00
        2024-03-15,Quay,Acme,4.00
        2024-03-16,Acme,Oak,-25.00""")
    assert book.query("SELECT vendor FROM lines") == [("Alder",), ("Quay",), ("Oak",)]


def test_a_name_on_the_next_line_belongs_to_its_row(book_from):
    book = book_from("""Date,Description,Withdrawals,Deposits
        2024-03-14,DEBIT PURCHASE,10.00,
        ,ALDER PRINTING
        2024-03-15,FUND TRANSFER,,4.00
        ,QUAY LETTINGS""")
    assert book.query("SELECT vendor FROM lines") == [("ALDER PRINTING",), ("QUAY LETTINGS",)]


def test_a_role_survives_a_header_that_drifts(file_from):
    march = file_from("Date,Supplier,Gross,Net\n2024-03-14,Alder,12.00,10.00", "a.csv")
    april = file_from("Date,Supplier,Gros,Net\n2024-04-14,Quay,24.00,20.00", "b.csv")
    with read([march, april]) as book:
        assert [(s.columns["amount"], s.total) for s in book.sources] == [
            ("Gross", 12),
            ("Gros", 24),
        ]


def test_a_rare_currency_sign_is_read_and_named(book_from):
    text = "Date,Vendor,Amount\n2024-03-14,Alder,Rp 109.000\n2024-03-15,Quay,Rp 7.000"
    [source] = book_from(text).sources
    assert (source.totals, source.warnings) == ({"IDR": Decimal(116_000)}, [])


def test_dates_with_no_year_take_the_title_s(book_from):
    rows = "Date,Payee,Amount\n12/28,Alder,1.00\n01/15,Quay,2.00"
    [source] = book_from(f"Statement for January 2024\n{rows}").sources
    assert (str(source.first_date), str(source.last_date)) == ("2023-12-28", "2024-01-15")
    assert "no year" in book_from(rows, "bare.csv").sources[0].warnings[0]


def test_a_date_in_three_columns(book_from):
    [source] = book_from("Y,M,D,Payee,Amount\n2024,3,4,Alder,1.00\n2024,3,15,Quay,2.00").sources
    assert str(source.first_date) == "2024-03-04"


@pytest.mark.parametrize(
    "text",
    [
        "Date,Vendor,Amount\n2024-03-14,Alder,ten\n2024-03-15,Quay,twelve",
        "Date,Vendor,Invoice\n" + "2024-03-14,Alder,A-1\n" * 5,
    ],
)
def test_a_ledger_with_no_amounts_is_refused_unless_that_is_meant(book_from, text):
    with pytest.raises(ReadError, match="--map amount="):
        book_from(text)
    assert book_from(text, roles={"amount": []}).size


@pytest.mark.parametrize("roles", [{"side": ["Kind=z"]}, {"credit": ["In"]}])
def test_the_user_may_say_which_side_is_the_credit(book_from, roles):
    rows = "2024-03-14,Alder,10.00,q,10.00,\n2024-03-15,Quay,4.00,z,,4.00"
    [source] = book_from(f"Date,Payee,Amount,Kind,Gone,In\n{rows}", roles=roles).sources
    assert (source.total, source.warnings) == (6, [])
