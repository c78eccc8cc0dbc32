from decimal import Decimal
from pathlib import Path

from crossfoot.ledger import read

MAIN = """plugin "trap"
    option "insert_pythonpath" "TRUE"
    include "years/*.bean"
    2024-01-01 open Assets:Bank
    2024-01-01 open Assets:Shares
    2024-01-01 open Expenses:Food
    2024-03-01 balance Assets:Bank -100.00 USD"""
YEAR = """include "../main.bean"
    2024-01-05 * "Grocer" "Lunch"
      Expenses:Food  12.50 USD
      Assets:Bank

    2024-02-05 * "Shares"
      Assets:Shares  2 ACME {50.00 USD}
      Assets:Bank  -100.00 USD"""


def test_includes_are_read_once_and_no_plugin_runs(file_from, tmp_path):
    (tmp_path / "years").mkdir()
    (tmp_path / "trap.py").write_text("raise SystemExit")
    main, _ = file_from(MAIN, "main.bean"), file_from(YEAR, "years/2024.bean")
    before = set(tmp_path.rglob("*"))
    with read([main, tmp_path / "years"]) as book:
        rows = book.query(
            "SELECT file, line, amount, currency, account_type FROM lines WHERE amount > 0"
        )
        assert [(Path(row.file).name, *row[1:]) for row in rows] == [
            ("2024.bean", 2, Decimal("12.50"), "USD", "expense"),
            ("2024.bean", 6, 100, "USD", "asset"),
        ]
        assert "trap" in book.notes[0]
        [failed] = book.failed_assertions
        assert (failed.file, failed.line, failed.actual) == (str(main), 7, Decimal("-112.50"))
        assert book.value("SELECT max(tolerance) FROM entry_tolerances") == Decimal("0.005")
    assert set(tmp_path.rglob("*")) == before


def test_entry_names_do_not_rest_on_lines(book_from):
    text = YEAR.partition("\n")[2]
    entries = "SELECT entry FROM lines"
    assert book_from(text).query(entries) == book_from("; moved\n    ;\n" + text).query(entries)


def test_what_beancount_rejects_is_reported_by_line(book_from):
    book = book_from(
        YEAR + '\n\n    2024-02-06 * "Typo"\n      Expenses:Food 1.2.3 USD\n      Assets:Bank'
    )
    [source] = book.sources
    assert source.rows == 4
    assert "main.bean" in source.warnings[0]
    assert "line 11" in source.warnings[1]
    assert (10, "could not be booked") in [(a.line, a.reason) for a in source.set_aside]


def test_beancounts_validation_runs(book_from):
    text = YEAR.partition("\n")[2]
    opened = "2024-01-01 open Assets:Bank EUR\n    2024-01-01 open Expenses:Food\n"
    [source] = book_from(opened + text).sources
    assert source.rejected == 3
    assert "line 7: Invalid reference to unknown account 'Assets:Shares'" in source.warnings[0]
    assert "Invalid currency USD" in source.warnings[1]
    [source] = book_from('plugin "beancount.plugins.auto_accounts"\n' + text).sources
    assert (source.rejected, source.warnings) == (0, [])
