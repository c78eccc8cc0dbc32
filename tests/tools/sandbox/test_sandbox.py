import os
import sys
import tempfile
from datetime import date
from decimal import Decimal

import pytest

from crossfoot.tools import ToolError
from crossfoot.tools.sandbox.query import Caps, run_select


@pytest.fixture
def book(book_from):
    return book_from("""date,vendor,amount,Cost Note
        2025-03-03,Alder Printing,842.10,first
        2025-03-06,Birch Catering,0.20,second
        2025-03-20,Birch Catering,0.10,third""")


def test_values_keep_their_types(book):
    table = run_select(
        book,
        """WITH birch AS (FROM lines WHERE vendor LIKE 'Birch%')
        SELECT sum(amount) AS total, min(date) AS first, list("Cost Note") AS notes
        FROM birch; -- a closing remark""",
    )
    assert table.columns == ["total", "first", "notes"]
    assert table.rows == [[Decimal("0.30"), date(2025, 3, 6), ["second", "third"]]]


def test_lines_has_only_the_columns_that_hold_values(book):
    columns = run_select(book, "FROM lines").columns
    assert {"file", "line", "amount", "Cost Note"} <= set(columns)
    assert not {"sheet", "approver", "debit"} & set(columns)


@pytest.mark.parametrize(("cap", "truncated"), [(2, True), (3, False)])
def test_a_cut_result_says_so(book, cap, truncated):
    table = run_select(book, "SELECT line FROM lines ORDER BY line DESC", Caps(rows=cap))
    assert (table.rows, table.truncated) == ([[4], [3], [2]][:cap], truncated)


@pytest.mark.parametrize(
    "sql",
    [
        "",
        "DELETE FROM lines",
        "SELECT 1; DROP TABLE lines",
        "WITH gone AS (DELETE FROM lines RETURNING *) FROM gone",
        "COPY lines TO '{folder}/copy.csv'",
        "ATTACH '{folder}/other.db'",
        "SET enable_external_access = true",
        "PRAGMA version",
        "FROM read_text('{folder}/private.csv')",
        "FROM '{folder}/private.csv'",
        "SELECT (SELECT count(*) FROM glob('{folder}/*')) FROM lines",
        "FROM query('FROM read_csv(''{folder}/private.csv'')')",
        "FROM enable_logging(storage = 'file', storage_path = '{folder}/log')",
        "FROM duckdb_settings()",
        "FROM pg_catalog.pg_settings",
        "SELECT current_setting('allowed_paths')",
    ],
)
def test_anything_but_reading_the_rows_is_refused(book, tmp_path, sql):
    (tmp_path / "private.csv").write_text("secret\nswordfish\n")
    before = set(tmp_path.iterdir())
    with pytest.raises(ToolError) as refusal:
        run_select(book, sql.format(folder=tmp_path))
    assert "swordfish" not in str(refusal.value) and "\n" not in str(refusal.value)
    assert set(tmp_path.iterdir()) == before and book.value("SELECT count(*) FROM lines") == 3


def test_a_query_that_would_never_end_is_stopped(book):
    with pytest.raises(ToolError, match="stopped after 1 seconds"):
        run_select(book, "SELECT sum(hash(range)) FROM range(10000000000000)", Caps(seconds=1))


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT length(repeat(vendor, 50000000)) FROM lines",
        "SELECT len(range(line * 30000000)) FROM lines",
        "SELECT repeat('x', 2000) || range FROM range(900000)",
    ],
)
def test_a_query_that_would_fill_memory_is_stopped(book, sql):
    with pytest.raises(ToolError, match=r"(?i)memory"):
        run_select(book, sql, Caps(megabytes=200))


@pytest.mark.skipif(os.name == "nt", reason="there every venv has a launcher")
def test_the_worker_is_measured_and_not_its_launcher(book, tmp_path, monkeypatch):
    launcher = tmp_path / "python"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(launcher))
    with pytest.raises(ToolError, match="stopped at 200 MB"):
        run_select(
            book, "SELECT repeat('x', 2000) || range FROM range(900000)", Caps(megabytes=200)
        )


def test_a_mistake_gets_its_cause_and_leaves_the_book_as_it_was(book):
    settings = book.query("FROM duckdb_settings()")
    with pytest.raises(ToolError, match=r'"amont" not found.*amount'):
        run_select(book, "SELECT amont FROM lines")
    with pytest.raises(ToolError, match="syntax error"):
        run_select(book, "SELECT FROM WHERE")
    assert book.query("FROM duckdb_settings()") == settings


def test_the_copy_of_the_rows_goes_when_the_book_is_closed(book_from, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    with book_from("date,vendor,amount\n2025-03-23,Alder,1.50") as book:
        run_select(book, "FROM lines")
        assert list(temporary.rglob("*.parquet"))
    assert not list(temporary.iterdir())
