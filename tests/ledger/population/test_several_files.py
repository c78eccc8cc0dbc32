from pathlib import Path

import pytest

from crossfoot.ledger import ReadError, ReadOptions, read

JOURNAL = """Journal ID,Date,Account,Debit,Credit
    1,2024-03-14,6100,60.00,
    1,2024-03-14,1000,,60.00
    2,2024-03-15,6100,15.00,
    2,2024-03-15,1000,,15.00"""
LEDGER = """General Ledger
    ,Date,Transaction type,Split account,Amount,Balance
    Sales,,,,,
    ,2024-03-14,Receipt,Checking,60.00,60.00
    Total for Sales,,,,60.00,
    Checking,,,,,
    ,2024-03-14,Receipt,Sales,60.00,60.00
    ,2024-03-15,Expense,Rent,-15.00,45.00
    Total for Checking,,,,45.00,
    Rent,,,,,
    ,2024-03-15,Expense,Checking,15.00,15.00
    Total for Rent,,,,15.00,"""


def payments(days, vendor="Alder"):
    return "date,vendor,amount\n" + "\n".join(f"2024-03-{day:02},{vendor},{day}.50" for day in days)


def test_a_folder_is_one_book_whatever_its_headers(file_from, tmp_path):
    file_from("Date paid,Supplier name,Net amount\n2024-03-14,Alder,1.00", "a.csv")
    file_from("NetAmount;SupplierName;DatePaid\n2,00;Quay;20.04.2024", "b.csv")
    for name in ("README.txt", ".hidden.csv", "findings.json", "rules.toml", "scan.pdf", "c.csv"):
        file_from("%PDF", name)
    with read([tmp_path]) as book:
        assert book.query("SELECT vendor, amount FROM lines") == [("Alder", 1), ("Quay", 2)]
        assert sorted(book.columns.values()) == ["amount", "date", "vendor"]
        assert [Path(name).name for name in book.failures] == ["c.csv"]
        assert "--documents" in book.sources[-1].excluded


def test_documents_and_rules_in_a_folder_are_no_books(file_from, tmp_path):
    (tmp_path / "policies").mkdir()
    for name in ("a.csv", "policies/limits.csv", "scan.pdf"):
        file_from(payments([1]), name)
    with read([tmp_path], ReadOptions(not_books=[tmp_path, tmp_path / "policies"])) as book:
        assert [Path(source.file).name for source in book.sources] == ["a.csv"]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ReadError, match=r"gone\.csv: No such file"):
        read([tmp_path / "gone.csv"])


def test_companions_of_a_journal_are_set_aside_and_used(file_from, tmp_path):
    file_from(JOURNAL, "a.csv")
    file_from("Account,Name,Type\n6100,Freight,Expenses\n1000,Checking,Bank", "b.csv")
    file_from("Account,Debit,Credit\n6100,75.00,\n1000,,75.00", "c.csv")
    file_from("Journal ID,Date,Total\n1,2024-03-14,60.00\n2,2024-03-15,15.02", "d.csv")
    file_from(LEDGER, "e.csv")
    with read([tmp_path]) as book:
        sources = sorted(book.sources, key=lambda source: source.file)
        assert book.size == 4
        assert [(source.excluded or source.table)[:15] for source in sources[1:]] == [
            *("an account list", "trial_balance", "control totals ", "a second export")
        ]
        assert sources[3].warnings[0].endswith("1 of 2 entries: 2.")
        assert book.query("SELECT DISTINCT account, account_type FROM lines ORDER BY 1") == [
            ("1000 Checking", "asset"),
            ("6100 Freight", "expense"),
        ]


def test_a_trial_balance_alone_is_refused_by_name(book_from):
    with pytest.raises(ReadError, match="a trial balance"):
        book_from("Trial Balance\nAccount,Debit,Credit\n6100,75.00,\n1000,,75.00")


def test_a_general_ledger_gets_its_sides_back(book_from):
    book = book_from(LEDGER)
    assert book.query("SELECT account, amount FROM lines ORDER BY line") == [
        *(("Sales", -60), ("Checking", 60), ("Checking", -15), ("Rent", 15))
    ]
    assert book.value("SELECT count(DISTINCT entry) FROM lines") == 2


def test_a_row_that_names_both_accounts_is_two_postings(book_from):
    book = book_from(""""EXTF";700;21;"Buchungsstapel";20230701;20240201;20240229
        Umsatz (ohne Soll/Haben-Kz);Soll/Haben-Kennzeichen;Konto;Gegenkonto;Belegdatum
        24,95;"H";1200;4940;102""")
    rows = book.query("SELECT account, amount > 0, date::VARCHAR FROM lines ORDER BY 1")
    assert rows == [("1200", False, "2024-02-01"), ("4940", True, "2024-02-01")]


def test_unequal_sides_are_reported(book_from):
    [source] = book_from(JOURNAL.replace(",,15.00", ",,14.00")).sources
    assert (source.total, source.credits, source.reconciled) == (75, 74, False)


def test_entry_numbers_that_start_again_stay_apart(file_from):
    files = [file_from(JOURNAL, "a.csv"), file_from(JOURNAL.replace("2024", "2025"), "b.csv")]
    with read(files) as book:
        assert book.value("SELECT count(DISTINCT entry) FROM lines") == 4


def test_a_month_inside_a_longer_export_is_not_counted_twice(file_from):
    files = [file_from(payments(range(5, 12)), "a.csv"), file_from(payments(range(1, 20)), "b.csv")]
    with read(files) as book:
        assert [source.rows for source in book.sources] == [0, 19]


def test_an_overlap_is_counted_once(file_from):
    files = [file_from(payments(range(1, 12)), "a.csv"), file_from(payments(range(5, 20)), "b.csv")]
    with read(files) as book:
        assert "7 rows from 2024-03-05 to 2024-03-11" in book.sources[0].warnings[0]
        assert [source.rows for source in book.sources] == [4, 15]


def test_a_file_of_refunds_stays_refunds(file_from):
    refunds = "date,vendor,amount\n2024-04-01,Alder,-1.00\n2024-04-02,Alder,-2.00"
    with read([file_from(payments(range(1, 9)), "a.csv"), file_from(refunds, "b.csv")]) as book:
        assert book.value("SELECT count(*) FROM lines WHERE spend < 0") == 2


def test_equal_amounts_to_other_vendors_are_no_second_export(file_from):
    days = range(1, 9)
    with read(
        [file_from(payments(days), "a.csv"), file_from(payments(days, "Quay"), "b.csv")]
    ) as book:
        assert book.size == 16


def test_an_extracts_floor_and_missing_months_are_noticed(book_from):
    rows = [f"2024-{m:02}-14,Alder,{500 * 1.05**n:.2f}" for m in (1, 2, 5) for n in range(60)]
    book = book_from("date,vendor,amount\n" + "\n".join(rows))
    assert book.amount_floor == 500
    assert "March 2024 to April 2024" in book.notes[1]
