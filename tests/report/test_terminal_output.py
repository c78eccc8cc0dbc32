import csv
import io
import re
import subprocess
import sys
import unicodedata
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from crossfoot.findings import Decision, ModelUse, Table
from crossfoot.ledger.file_names import short_names
from crossfoot.report import terminal
from crossfoot.report.export import write_csv
from crossfoot.report.lint import lint_lines


def printed(*renderables):
    console = Console(file=io.StringIO(), width=80)
    console.print(*renderables)
    text = console.file.getvalue()
    assert all(cell_len(line) <= 80 for line in text.splitlines())
    return text


@given(st.text())
def test_inert_text_has_no_control_codes(text):
    shown = terminal.inert(text)
    assert not {c for c in shown if unicodedata.category(c) == "Cc"} - {"\n", "\t"}
    assert terminal.inert(shown) == shown


def test_joiners_that_bangla_needs_are_kept():
    assert terminal.inert("র\u200d্যাব") == "র\u200d্যাব"


def test_markup_and_codes_in_a_ledger_are_shown_and_not_obeyed(book_from, payments, audit_of):
    book = book_from(payments.replace("Alder Printing", "[/b]\x1b[2J\u202e:smile:"))
    audit = audit_of(book)
    for text in [
        printed(terminal.findings_table(audit.findings, 5)),
        printed(terminal.finding_detail(audit.findings[0], book)),
        lint_lines(audit)[0],
    ]:
        assert r"[/b]\x1b[2J\u202e:smile:" in text
        assert not {"\x1b", "\u202e"} & set(text)


def test_detail_gives_each_rows_line(book, audit_of):
    text = printed(terminal.finding_detail(audit_of(book).findings[0], book))
    assert re.search(r"4 +2025-03-06 .* 4,842.10 .*\n +3 +2025-03-03 .* 4,842.10", text)
    assert "Source rows in book.csv" in text


def test_summary_and_table_say_what_was_left_out(book, audit_of):
    audit = audit_of(book).model_copy(update={"left_out": 1200, "unread": {"a.pdf": "not a table"}})
    text = printed(terminal.findings_table(audit.findings, 1), terminal.summary(audit))
    for expected in ["first 1 of 2", "1,200 more", "a.pdf", "6 rows", audit.findings[0].id]:
        assert expected in text


def test_models_verdict_comes_with_its_reason_and_its_cost(book, audit_of):
    audit = audit_of(book)
    audit.model = ModelUse(name="m", host="here", requests=3, input_tokens=4100, output_tokens=90)
    audit.findings[0].verdict, audit.findings[0].reasons = "explained", ["Refunded in April."]
    text = printed(terminal.findings_table(audit.findings, 5), terminal.summary(audit))
    for expected in ["Refunded in April.", "reviewed 1 finding", "4,100 tokens in"]:
        assert expected in text


def test_reading_accounts_for_the_total_row(book_from, payments):
    book = book_from(payments + "\n,Total,,,13639.70")
    text = printed(terminal.reading(book))
    for expected in ["13,639.70", "2025-01-06 to 2025-03-20", "1 line (8)", "Agrees"]:
        assert expected in text
    assert "13,639.70" in printed(terminal.brief_reading(book))


@given(st.integers(1, 14))
def test_no_number_or_date_is_broken_however_many_columns(repeats):
    row = [Decimal("1234567890.12"), "word " * 20, date(2025, 3, 1)] * repeats
    table = Table(columns=[f"column {n}" for n in range(len(row))], rows=[row])
    text = printed(terminal.data_table(table))
    assert text.count("1,234,567,890.12") == text.count("2025-03-01") == repeats


def test_long_wide_table_keeps_a_line_per_row_and_hides_nothing_silently():
    columns = ["line", "vendor", *(f"sum{n}" for n in range(9))]
    rows = [[n, "Alder Printing", *[Decimal(1234567 + n)] * 9] for n in range(20)]
    text = printed(terminal.data_table(Table(columns=columns, rows=rows)))
    assert len(text.splitlines()) < 26
    assert text.count("Alder Printing") == 1
    assert "4 more columns: sum5, sum6, sum7, sum8" in text
    whole = printed(terminal.data_table(Table(columns=columns, rows=rows), whole=True))
    assert whole.count("1,234,567.00") == 9


def test_files_get_the_shortest_names_that_tell_them_apart():
    files = ["client/2024/ap.csv", "client/2025/ap.csv", "client/gl.csv", "gl.csv", "x/cards.csv"]
    expected = ["2024/ap.csv", "2025/ap.csv", "client/gl.csv", "gl.csv", "cards.csv"]
    assert list(map(Path, short_names(files).values())) == list(map(Path, expected))


def test_lint_points_at_each_open_finding(book, audit_of):
    audit, file = audit_of(book), book.sources[0].file
    first, second = audit.findings
    assert lint_lines(audit)[0].startswith(f"{file}:4: high: Alder Printing was paid again")
    first.decision, second.rows = Decision(status="cleared"), []
    [line] = lint_lines(audit)
    assert line.startswith(f"{file}:1: ")


def test_export_has_no_formulas_and_keeps_numbers(tmp_path):
    row = ["=1+1", " @cmd", "-2+3", Decimal("-5.5000"), "-7", None, "চা 茶"]
    write_csv(Table(columns=["+a", *"bcdefg"], rows=[row]), tmp_path / "table.csv")
    header, cells = csv.reader((tmp_path / "table.csv").read_text("utf-8-sig").splitlines())
    assert header[0] == "'+a"
    assert cells == ["'=1+1", "' @cmd", "'-2+3", "-5.50", "-7", "", "চা 茶"]


def test_export_that_fails_names_the_users_file(tmp_path):
    for path in (tmp_path, tmp_path / "missing" / "table.csv"):
        with pytest.raises(OSError, match=re.escape(str(path))):
            write_csv(Table(columns=["a"], rows=[]), path)


def test_chat_does_not_wait_for_the_page_and_workbook_libraries():
    code = """import sys
from crossfoot.report import export, json_output, lint, outputs, terminal
print({"jinja2", "xlsxwriter"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
