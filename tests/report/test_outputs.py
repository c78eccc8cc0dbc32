import errno
import json
import os
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossfoot.findings import Table
from crossfoot.ledger import Source, read
from crossfoot.report.json_output import source_lines, table_json
from crossfoot.report.workbook import room as workbook_room


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_json_has_the_documented_fields(run, book, folder):
    run(book, unread={"scan.pdf": "export it as CSV"})
    document = json.loads((folder / "findings.json").read_bytes())
    read_file, unread_file = document["sources"]
    assert (document["schema_version"], read_file["total"]) == (1, "13639.70")
    assert unread_file == {"file": "scan.pdf", "error": "export it as CSV"}
    first = document["findings"][0]
    assert (first["exposure"], first["decision"]) == ("4842.10", None)
    assert first["rows"] == [{"file": read_file["file"], "line": line} for line in (4, 3)]


@given(st.decimals(allow_nan=False, allow_infinity=False, min_value=-1e20, max_value=1e20))
def test_money_is_a_plain_exact_string(amount):
    [line] = source_lines([Source(file="a.csv", sha256="", total=amount)], {})
    total = json.loads(line)["total"]
    assert Decimal(total) == amount
    assert "E" not in total
    assert len(total.partition(".")[2]) >= 2


def test_query_result_keeps_columns_that_share_a_name():
    table = Table(columns=["n", "n", "rows"], rows=[[1, float("nan"), Decimal("5.5000")]])
    assert json.loads(table_json(table)) == [{"n": 1, "n_1": None, "rows": "5.50"}]


def test_workbook_has_real_values_and_the_method(run, book, folder, sheet_rows):
    run(book)
    workbook = openpyxl.load_workbook(folder / "workpaper.xlsx")
    visible = [sheet.title for sheet in workbook if sheet.sheet_state == "visible"]
    assert visible == ["Summary", "Findings", "Rows", "Reconciliation", "Method"]
    for name in visible[1:]:
        assert workbook[name].freeze_panes == "B2"
        assert workbook[name].auto_filter.ref
    row = sheet_rows("Rows")[0]
    assert (row["Line"], row["Date"], row["Amount"]) == (4, datetime(2025, 3, 6), 4842.10)
    assert sheet_rows("Reconciliation")[0]["Total"] == 13639.70
    method = {cell for row in workbook["Method"].values for cell in row}
    assert {book.sources[0].sha256, "crossfoot 1.2.3", "within_days = 7"} <= method
    assert {"Find repeats.", "needs approver"} <= method


@pytest.mark.parametrize(
    "text", ["=SUM(1+1)", "{=1+1}", "@cmd", "https://example.com/x", "<r>a & b</r>", "চা 茶"]
)
def test_ledger_text_stays_text_in_the_workbook(run, book_from, payments, folder, sheet_rows, text):
    run(book_from(payments.replace("Brochures", text)))
    assert sheet_rows("Rows")[0]["Description"] == text
    workbook = openpyxl.load_workbook(folder / "workpaper.xlsx")
    cells = [cell for sheet in workbook for row in sheet.rows for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)


def test_cell_too_long_for_excel_says_that_it_was_cut(run, audit_of, book, sheet_rows):
    finding = audit_of(book).findings[0].model_copy(update={"reasons": ["😀" * 20_000]})
    run(book, findings=[finding])
    assert sheet_rows("Findings")[0]["Reasons"].endswith("from 20,000 characters]")


def test_long_finding_gives_up_rows_and_says_so(
    run, book_from, payments, folder, sheet_rows, monkeypatch
):
    monkeypatch.setattr(workbook_room, "ROW_BUDGET", 34)
    audit, notices = run(book_from(payments + "\n2025-03-21,Elm Tools,E-1,Nails,9.00" * 600))
    assert "first 30 rows of 1 finding" in notices[0]
    listed = {(row["Rows"], row["Rows listed"]) for row in sheet_rows("Findings")}
    assert listed == {(600, 30), (2, 2)}
    assert len(sheet_rows("Rows")) == 34
    assert any(notices[0] in row.values() for row in sheet_rows("Summary"))
    written = json.loads((folder / "findings.json").read_bytes())["findings"]
    assert [len(each["rows"]) for each in written] == [len(each.rows) for each in audit.findings]


def test_very_wide_book_gives_up_columns_only_when_it_must(
    run, book_from, payments, sheet_rows, monkeypatch
):
    header, *lines = payments.splitlines()
    header += "".join(f",extra {n}" for n in range(60))
    book = book_from("\n".join([header, *(line + ",x" * 60 for line in lines)]))
    assert run(book)[1] == []
    assert sheet_rows("Rows")[0]["extra 59"] == "x"
    monkeypatch.setattr(workbook_room, "CELL_BUDGET", 10)
    assert "last 25 columns" in run(book)[1][0]


def test_findings_past_the_sheets_limit_are_announced(run, book, monkeypatch):
    monkeypatch.setattr(workbook_room, "MOST_FINDINGS", 1)
    assert "first 1 of 2 findings" in run(book)[1][0]


def test_page_stays_under_five_megabytes_however_long_the_text(run, book_from, folder):
    header = "date,vendor,invoice,description,amount,memo a,memo b"
    lines = [
        f"2025-03-21,Elm Tools,E-{n},{'茶' * 400},{n + 1}.25,{'a<' * 200},{'b&' * 200}"
        for n in range(200)
    ]
    run(book_from("\n".join([header, *lines * 10])))
    assert (folder / "report.html").stat().st_size < 5_000_000


def test_any_edit_to_the_workbook_earns_a_copy(run, book, folder):
    run(book)
    assert run(book)[1] == []
    assert not list(folder.glob("workpaper-*"))
    workbook = openpyxl.load_workbook(folder / "workpaper.xlsx")
    workbook.create_sheet("My workings")["A1"] = 42
    workbook.save(folder / "workpaper.xlsx")
    edited = (folder / "workpaper.xlsx").read_bytes()
    _, [notice] = run(book)
    [copy] = folder.glob("workpaper-*")
    assert copy.read_bytes() == edited
    assert copy.name in notice


@pytest.mark.parametrize("files_that_fit", range(4))
def test_full_disk_leaves_the_earlier_outputs_whole(run, book, folder, monkeypatch, files_that_fit):
    run(book)
    before = contents(folder)
    room = iter(range(files_that_fit))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space"):
        run(book, findings=[])
    assert contents(folder) == before


def test_input_with_an_outputs_name_is_not_overwritten(run, payments, folder):
    folder.mkdir()
    workbook = openpyxl.Workbook()
    for line in payments.splitlines():
        workbook.active.append(line.split(","))
    workbook.save(folder / "workpaper.xlsx")
    before = contents(folder)
    with read([folder / "workpaper.xlsx"]) as book, pytest.raises(OSError, match="under audit"):
        run(book)
    assert contents(folder) == before


def test_period_is_compared_with_the_last(run, book_from, payments, folder, sheet_rows):
    earlier = "\n2024-03-03,Alder Printing,A-9,Brochures,1000.00"
    run(book_from(payments + earlier, period=(date(2025, 1, 1), None)))
    alder = sheet_rows("Change by vendor")[0]
    assert (alder["Vendor"], alder["Last period"], alder["Change"]) == (
        "Alder Printing",
        1000,
        8804.2,
    )
    assert "8,804.20" in (folder / "report.html").read_text(encoding="utf-8")
