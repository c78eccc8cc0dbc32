from decimal import Decimal

import pytest

FEC = "JournalCode|EcritureNum|EcritureDate|CompteNum|CompteLib|PieceRef|Montant|Sens|EcritureLet"
DATEV = """"EXTF";700;21;"Buchungsstapel";9;20240410100000000;;"";"";"";1;2;{};4;20240301;20240331
    Umsatz (ohne Soll/Haben-Kz);Soll/Haben-Kennzeichen;Konto;Gegenkonto (ohne BU-Schlüssel);BU-Schlüssel;Belegdatum;Generalumkehr (GU)
    100,00;S;4930;1200;;503;
    30,00;S;4930;1200;{};1403;{}"""  # noqa: E501


def test_fec_sens_of_plus_and_minus_one_with_no_entry_numbers(book_from):
    book = book_from(f"""{FEC}
        AC|0|20240314|606000|Achats|P1|10,00|+1|
        AC|0|20240314|401000|Fournisseurs|P1|10,00|-1|AA
        AC|0|20240314|606000|ACHATS|P2|25,00|+1|
        AC|0|20240314|401000|Fournisseurs|P2|25,00|-1|
        BQ|0|20240320|401000|Fournisseurs|P3|10,00|+1|AA
        BQ|0|20240320|512000|Banque|P3|10,00|-1|""")
    assert (book.kind, book.sources[0].total, book.sources[0].warnings) == ("journal", 45, [])
    counts = "count(DISTINCT entry), count(DISTINCT account), count(matching)"
    assert book.query(f"SELECT {counts} FROM lines") == [(3, 3, 2)]
    assert book.value("SELECT sum(debit) FROM lines WHERE account LIKE '606%'") == 35


def test_an_entry_may_span_journals(book_from):
    book = book_from(f"""{FEC}
        AC|5|20240314|606000|a|P1|10,00|D|
        OD|5|20240314|401000|b|P1|10,00|C|
        VE|5|20240314|411000|c|P1|25,00|D|
        VE|5|20240314|706000|d|P1|25,00|C|""")
    assert book.query("SELECT DISTINCT entry FROM lines") == [("5",)]


@pytest.mark.parametrize(("key", "flag"), [("", "1"), ("", "G"), ("20", "")])
def test_a_generalumkehr_is_negative_on_its_own_side(book_from, key, flag):
    book = book_from(DATEV.format("20240101", key, flag))
    [source] = book.sources
    assert (source.total, source.credits, source.reconciled) == (70, 70, None)
    assert book.query("SELECT debit FROM lines WHERE account = '4930'") == [(100,), (-30,)]


def test_datev_dates_outside_the_financial_year_take_the_batch_s(book_from):
    [source] = book_from(DATEV.format("20270101", "", "")).sources
    assert str(source.first_date) == "2024-03-05"
    assert "financial year" in source.warnings[0]


def test_where_credits_are_negative_a_positive_one_is_a_reversal(book_from):
    book = book_from("""Entry,Date,Account,Debit,Credit
        1,2024-03-14,Rent,100.00,
        1,2024-03-14,Bank,,-100.00
        2,2024-03-15,Rent,80.00,
        2,2024-03-15,Bank,,-80.00
        3,2024-03-16,Rent,-5.00,
        3,2024-03-16,Bank,,5.00""")
    assert book.query("SELECT DISTINCT sum(amount) FROM lines GROUP BY entry") == [(0,)]


def test_each_side_may_have_its_own_account_and_amount(book_from):
    book = book_from("""取引No,取引日,借方勘定科目,借方金額,貸方勘定科目,貸方金額
        1,2024/03/04,消耗品費,1200,普通預金,1200
        2,2024/03/07,給料,9000,普通預金,8000
        2,2024/03/07,,,預り金,1000""")
    assert (book.size, book.sources[0].total, book.sources[0].reconciled) == (5, 10200, True)


def test_debit_and_credit_may_head_the_accounts(book_from):
    book = book_from("""Data;Débito;Crédito;Valor
        14/03/2024;6100;2100;10,00
        15/03/2024;6200;2100;25,50""")
    assert (book.kind, book.sources[0].total) == ("journal", Decimal("35.50"))


def test_a_statement_with_two_accounts_is_no_journal(book_from):
    book = book_from("""Buchungstag;Konto;Gegenkonto;Empfänger;Soll;Haben
        14.03.2024;DE02120300000000202051;DE02500105170137075030;Lehm KG;10,00;
        15.03.2024;DE02120300000000202051;DE02100500000054540402;Voss AG;;4,00""")
    assert (book.kind, book.sources[0].total) == ("payments", 6)
