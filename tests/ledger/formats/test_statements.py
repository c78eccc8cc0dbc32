from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossfoot.ledger import read
from crossfoot.ledger.formats.bank.swift import swift_statements

ROWS = "SELECT line, date::VARCHAR, amount::VARCHAR, currency, vendor FROM lines ORDER BY line"
OFX = """OFXHEADER:100

    <OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>NZD<BANKACCTFROM><ACCTID>12-345</BANKACCTFROM>
    <BANKTRANLIST>
    <STMTTRN><TRNTYPE>POS<DTPOSTED>20240101003000.000[+13:NZDT]<TRNAMT>-0012,50<FITID>1<MEMO>
    <NAME>B&amp;Q &Co<ORIGCURRENCY><CURRATE>2<CURSYM>GBP</ORIGCURRENCY></STMTTRN>
    <STMTTRN><DTPOSTED>20240102</DTPOSTED><TRNAMT>+3.00</TRNAMT><FITID>2</FITID>
    <MEMO><![CDATA[Oak <refund>]]></MEMO><CURRENCY><CURSYM>USD</CURRENCY></STMTTRN>
    </BANKTRANLIST><BANKTRANLISTP><STMTTRNP><TRNAMT>-9.00</STMTTRNP></BANKTRANLISTP>
    <LEDGERBAL><BALAMT>1.00</LEDGERBAL></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>"""
MT940 = """{1:F01BANK}{2:O940}{4:
    :20:A
    :25:NL00BANK01
    :28C:1
    :60F:C231231EUR100,
    :61:2312310102D30,5NTRFNONREF//77
    :86:177?00SEPA?20SVWZ+Rent?31DE001?32Quay Lett
    ings
    :61:240103RC9.50NTRFA-REFERENCE-OF-MORE-THAN-16
    :86:/BENM//NAME/Oak Hall/REMI/Returned
    :62F:C240103EUR60,
    -}"""


def later(opening, closing):
    return f"\n    :20:B\n    :25:NL00BANK01\n    :60F:C240201EUR{opening},\n" + (
        f"    :61:240202D10,NTRFX\n    :62F:C240202EUR{closing},"
    )


def camt(*entries, closing="60.00"):
    balances = "".join(
        f'<Bal><Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry></Tp><Amt Ccy="EUR">{amount.lstrip("-")}'
        f"</Amt><CdtDbtInd>{'DBIT' if '-' in amount else 'CRDT'}</CdtDbtInd></Bal>"
        for code, amount in (("PRCD", "100.00"), ("CLBD", closing))
    )
    return "\n".join(
        [
            '<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><BkToCstmrStmt>',
            f"<Stmt><Acct><Id><IBAN>NL00</IBAN></Id></Acct>{balances}",
            *entries,
            "</Stmt></BkToCstmrStmt></Document>",
        ]
    )


def entry(amount, *parts, side="DBIT", status="BOOK", day=2):
    details = "\n".join(
        f'<TxDtls><Amt Ccy="EUR">{part}</Amt><RltdPties><Dbtr><Nm>Us</Nm></Dbtr>'
        f"<Cdtr><Pty><Nm>{name}</Nm></Pty></Cdtr></RltdPties></TxDtls>"
        for name, part in parts
    )
    return (
        f'<Ntry><Amt Ccy="EUR">{amount}</Amt><CdtDbtInd>{side}</CdtDbtInd><Sts>{status}</Sts>'
        f"<BookgDt><DtTm>2024-01-{day:02}T00:30:00+13:00</DtTm></BookgDt>"
        f"<NtryDtls>{details}</NtryDtls></Ntry>"
    )


def test_ofx_is_read_however_loosely_it_is_tagged(book_from):
    book = book_from(OFX)
    assert book.query(ROWS) == [
        (5, "2024-01-01", "-12.50", "NZD", "B&Q &Co"),
        (7, "2024-01-02", "3.00", "USD", "Oak <refund>"),
    ]
    [source] = book.sources
    assert source.reconciled is None
    assert [(aside.line, aside.reason) for aside in source.set_aside] == [(9, "pending")]


def test_an_unreadable_amount_is_reported_by_line(book_from):
    assert "line 7" in book_from(OFX.replace("+3.00", "three")).sources[0].warnings[0]


def test_mt940_gives_booking_days_reversals_and_names(book_from):
    book = book_from(MT940)
    assert book.query(ROWS) == [
        (6, "2024-01-02", "-30.50", "EUR", "Quay Lettings"),
        (9, "2024-01-03", "-9.50", "EUR", "Oak Hall"),
    ]
    assert (book.sources[0].reconciled, book.sources[0].warnings) == (True, [])


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (MT940.replace("EUR60,", "EUR55,"), "closes at 55.00 on line 11: a difference of 5.00"),
        (MT940 + later(70, 60), "opens at 70.00, but the statement before closed at 60.00"),
        (MT940.partition(":62F:")[0], "no closing balance"),
        (camt(entry("39.00")), "a difference of 1.00"),
    ],
    ids=["difference", "missing statement", "cut short", "camt"],
)
def test_balances_that_do_not_follow_are_reported(book_from, text, doubt):
    [source] = book_from(text).sources
    assert source.reconciled is False
    assert doubt in source.warnings[0]


@pytest.mark.parametrize(("opening", "warnings"), [(60, 0), (70, 1)])
def test_a_statement_missing_between_two_files_is_noticed(file_from, opening, warnings):
    files = [file_from(later(opening, opening - 10), "feb.sta"), file_from(MT940, "jan.sta")]
    with read(files) as book:
        said = book.sources[0].warnings
        assert ["jan.sta closed at 60.00" in warning for warning in said] == [True] * warnings


def test_a_day_with_no_movements_is_no_failure(file_from):
    quiet = ":20:B\n:25:NL00BANK01\n:60F:C240104EUR60,\n:62F:C240104EUR60,"
    with read([file_from(MT940, "a.sta"), file_from(quiet, "b.sta")]) as book:
        assert (book.size, book.failures) == (2, {})


def test_a_batch_is_its_payments_and_a_pending_entry_is_set_aside(book_from):
    batch = entry("40.00", ("Oak", "15.00"), ("Elm", "25.00"))
    book = book_from(camt(batch, entry("5.00", status="PDNG")))
    assert book.query(ROWS) == [
        (3, "2024-01-02", "-15.00", "EUR", "Oak"),
        (4, "2024-01-02", "-25.00", "EUR", "Elm"),
    ]
    assert book.sources[0].reconciled


def test_money_out_is_spending_even_where_most_lines_are_receipts(book_from):
    receipts = [entry("1.00", side="CRDT")] * 9
    book = book_from(camt(*receipts, entry("49.00", ("Oak", "49.00"))))
    assert book.query("SELECT vendor, date FROM lines WHERE spend > 0") == [
        ("Oak", date(2024, 1, 2))
    ]


def test_downloads_that_overlap_on_one_line_lose_only_the_shared_rows(file_from):
    def download(days):
        entries = [entry(f"{day}.25", (f"Shop {day}", "1"), day=day) for day in days]
        return camt(*entries).replace("\n", "")

    files = [file_from(download(range(1, 12)), "a"), file_from(download(range(6, 20)), "b")]
    with read(files) as book:
        assert book.query("SELECT count(*), count(DISTINCT date) FROM lines") == [(19, 19)]


@given(st.lists(st.integers(-(10**11), 10**11).filter(bool), min_size=1, max_size=4))
def test_any_movements_take_a_statement_to_its_closing_balance(cents):
    def written(n):
        return f"{'D' if n < 0 else 'C'}{abs(n) // 100},{abs(n) % 100:02}".rstrip("0")

    text = ":20:A\n:60F:C240101EUR0,\n" + "".join(f":61:240102{written(n)}NTRF\n" for n in cents)
    [statement] = swift_statements(text)
    assert [m.amount for m in statement.movements] == [Decimal(n) / 100 for n in cents]


def test_a_warning_counts_the_unreadable_lines_that_it_does_not_list(book_from):
    book = book_from(camt(entry("40.00"), *[entry("?")] * 7))
    warning = "No date or no amount can be read on lines 4, 5, 6, 7, 8 and 2 more."
    assert warning in book.sources[0].warnings
