import re

import pytest

from crossfoot.tools.sandbox.query import run_select

STAFF = """Employee ID,Name,Sort Code,Account No,Second Account,IBAN,Salary
    E1,Ann Lee,20-41-77,12345678,,,52000
    E2,Bo Ng,30-99-88,00654321,77001122,,48000
    E3,Cy Kern,,,,DE89 3704 0044 0532 0130 00,41000"""
PRIVATE = ("12345678", "204177", "654321", "309988", "77001122", "532013000")


def digits_in(book):
    cells = (c for t in book.tables for row in run_select(book, f"FROM {t}").rows for c in row)
    return " ".join(re.sub(r"[ ./-]", "", str(cell)) for cell in cells)


def test_staff_accounts_are_in_no_table_however_they_are_written(folder_of):
    book = folder_of(
        staff=STAFF,
        vendors="""Vendor,Sort Code,Account Number,Notes
            Alder Print,204177,12345678,
            Birch Paper,40-11-22,55556666,formerly 0532013000""",
        payments="""Date,Vendor,Invoice,Amount,Bank Account,Payee No 2,Memo
            2025-01-14,Alder Print,A1,240.00,GB29 NWBK 2041 7712 3456 78,12345678,
            2025-02-15,Birch Paper,B1,60.00,40112255556666,1,"sort code 30 99 88, acct 654321"
            2025-03-16,Cedar 77001122,B2,70.00,DE89370400440532013000,2,a/c 1234-5678 please""",
    )
    stored = digits_in(book)
    assert [number for number in PRIVATE if number in stored] == []
    assert "40112255556666" in stored
    assert book.masked("Pay 20417712345678 today") == "Pay ****5678 today"


def test_masks_keep_accounts_apart_and_spare_dates_and_amounts(folder_of):
    book = folder_of(
        staff="Employee,Bank Account\nAnn Lee,11-22-33 20250114\nBo Ng,11-22-33 99990114",
        payments="""Date,Vendor,Invoice,Amount,Bank Account
            2025-01-14,Alder,A1,20250114,11223320250114
            2025-01-15,Birch,B1,60,11-22-33 99990114
            2025-01-16,Cedar,C1,70,11-22-33 20250114""",
    )
    rows = book.query("SELECT date::VARCHAR AS day, amount, bank_account FROM lines ORDER BY line")
    assert (rows[0].day, rows[0].amount) == ("2025-01-14", 20250114)
    assert rows[0].bank_account == rows[2].bank_account != rows[1].bank_account


def test_a_report_shows_no_pay(folder_of):
    book = folder_of(staff=STAFF, vendors="Vendor,Phone\nAlder Print,0113 496 0001")
    headers, _ = book.reference_rows("staff", book.references["staff"].ids)
    assert "Name" in headers
    assert "Salary" not in headers


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("20-41-77 12345678", "20417712345678", True),
        ("20-41-77 1234567", "GB29NWBK20417701234567", True),
        ("37040044 / 532013000", "DE89 3704 0044 0532 0130 00", True),
        ("12345678", "20-41-77 12345678", True),
        ("12345678 (20-41-77)", "204177-12345678", True),
        ("30-99-88 12345678", "20-41-77 12345678", False),
        ("20-41-77 12345679", "20-41-77 12345678", False),
    ],
)
def test_accounts_match_as_people_write_them(folder_of, one, other, same):
    book = folder_of(vendors=f"Vendor,Bank Account\nAlder,{one}\nBirch,{other}")
    assert book.value("SELECT count(DISTINCT key) FROM bank_keys") == (1 if same else 2)


def test_staff_list_audited_alone_is_masked_too(folder_of):
    book = folder_of(staff=STAFF)
    assert book.size == 3
    assert [number for number in PRIVATE if number in digits_in(book)] == []


def test_an_account_in_an_unreadable_date_or_amount_is_masked(folder_of):
    payments = "Date,Vendor,Amount\n" + "2025-01-14,Alder,240.00\n" * 20
    payments += "see 12345678,Birch,60.00\n2025-01-16,Cedar,to a/c 77001122"
    stored = digits_in(folder_of(staff=STAFF, payments=payments))
    assert [number for number in PRIVATE if number in stored] == []
