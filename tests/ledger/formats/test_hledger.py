import shutil
from decimal import Decimal
from pathlib import Path

import pytest

from crossfoot.ledger import ReadError, read

needs_hledger = pytest.mark.skipif(not shutil.which("hledger"), reason="hledger is not installed")
YEAR = """; rent and shares
    2024-01-05 * Café Roux | Lunch
        expenses:food  12.50 USD
        assets:bank

    2024-02-05 Broker
        assets:shares  2 ACME @ 50.00 USD
        assets:bank  -100.00 USD = -100.00 USD"""


@needs_hledger
@pytest.mark.parametrize("named", ["main.journal", "."])
def test_included_files_are_read_once_at_their_own_lines(file_from, tmp_path, named):
    file_from("include 2024.txt\ninclude prices.db", "main.journal")
    file_from(YEAR, "2024.txt")
    file_from("P 2024-01-01 ACME 50.00 USD", "prices.db")
    with read([tmp_path / named]) as book:
        rows = book.query(
            "SELECT file, line, vendor, amount, account_type FROM lines WHERE amount > 0"
        )
        assert [(Path(row.file).name, *row[1:]) for row in rows] == [
            ("2024.txt", 2, "Café Roux", Decimal("12.50"), "expense"),
            ("2024.txt", 6, "Broker", 100, "asset"),
        ]
        assert (book.kind, book.size, len(book.sources), book.failures) == ("journal", 4, 3, {})
        [failed] = book.failed_assertions
        assert (failed.line, failed.expected, failed.actual) == (6, -100, Decimal("-112.50"))


@needs_hledger
def test_what_hledger_rejects_is_refused_with_its_place(book_from):
    with pytest.raises(ReadError, match=r"hledger rejects it: .*book\.journal.*\b6\b") as refusal:
        book_from(YEAR.replace("-100.00 USD =", "-90.00 USD ="), "book.journal")
    assert "\n" not in str(refusal.value)


def test_a_missing_program_is_named(book_from, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ReadError, match="needs the `hledger` program"):
        book_from(YEAR)
