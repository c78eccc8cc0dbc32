import zipfile
from datetime import date

import openpyxl
import pytest

from crossfoot.ledger import ReadError, read

HEADER = ["Date", "Supplier", "Amount"]
ROWS = [[date(2024, 3, day), f"Supplier {day}", day + 0.5] for day in (14, 15, 16)]


@pytest.fixture
def sheet():
    return openpyxl.Workbook().active


@pytest.fixture
def query(sheet, tmp_path):
    def saved(sql):
        sheet.parent.save(tmp_path / "book.xlsx")
        with read([tmp_path / "book.xlsx"]) as book:
            return book.query(sql) if sql else book.sources[0]

    return saved


def fill(sheet, *rows, merged=""):
    for row in rows:
        sheet.append(row)
    for area in merged.split():
        sheet.merge_cells(area)


def test_merged_dates_names_and_numbers_speak_for_each_row(sheet, query):
    fill(
        sheet,
        ["Payments for March"],
        ["Date", "Supplier", "Invoice", "Amount"],
        [date(2024, 3, 14), "Oak", 7001, 10],
        [None, None, None, 20],
        [date(2024, 3, 15), "Elm", 7002, 30],
        merged="A1:D1 A3:A4 B3:B4 C3:C4",
    )
    assert query("SELECT line, day(date), vendor, invoice, amount FROM lines ORDER BY line") == [
        *((3, 14, "Oak", "7001", 10), (4, 14, "Oak", "7001", 20), (5, 15, "Elm", "7002", 30))
    ]


def test_a_merged_amount_counts_once(sheet, query):
    fill(
        sheet,
        ["Date", "Supplier", "Quantity", "Amount"],
        [date(2024, 3, 14), "Oak", 1, 500],
        [None, None, 2, None],
        [date(2024, 3, 15), "Elm", 1, 30],
        merged="A2:A3 B2:B3 D2:D3",
    )
    assert query("SELECT sum(amount) FROM lines") == [(530,)]


def test_a_header_merged_over_two_rows_is_one(sheet, query):
    fill(
        sheet,
        ["Date", "Supplier", "Amount", None],
        [None, None, "Debit", "Credit"],
        [date(2024, 3, 14), "Oak", 10.5, None],
        [date(2024, 3, 15), "Elm", None, 4.5],
        merged="A1:A2 B1:B2 C1:D1",
    )
    assert query("SELECT vendor, amount FROM lines") == [("Oak", 10.5), ("Elm", -4.5)]


@pytest.mark.parametrize(
    ("formats", "read_as"),
    [
        (['"£"#,##0.00', "#,##0.00\\ [$€-407]", "[$USD] 0"], ["GBP+", "EUR+", "USD+"]),
        (['""0.00" Dr"', '""0.00" Cr"', "0.00\\ \\C\\r"], ["+", "-", "-"]),
        (['0.00" Dr";0.00" Cr"', '0.0,,," Cr"', "[$-409][Red]0.00_)"], ["+", "+", "+"]),
    ],
    ids=["currencies", "sides", "neither"],
)
def test_a_cells_format_carries_its_currency_and_side(sheet, query, formats, read_as):
    fill(sheet, HEADER, *ROWS)
    for row, number_format in enumerate(formats, 2):
        sheet.cell(row, 3).number_format = number_format
    rows = query("SELECT concat(currency, if(amount > 0, '+', '-')), abs(amount) FROM lines")
    assert rows == list(zip(read_as, (14.5, 15.5, 16.5), strict=True))


@pytest.mark.parametrize("place", ["XFD1048576", "A900000", "XFD2"])
def test_a_stray_far_cell_is_left_out_and_named(sheet, query, place):
    fill(sheet, HEADER, *ROWS)
    sheet[place] = "x"
    source = query(None)
    assert (source.rows, source.total) == (3, 46.5)
    assert place in source.notes[0]


def test_a_formula_that_is_just_a_number_needs_no_saved_value(sheet, query):
    fill(sheet, HEADER, *ROWS, [date(2024, 3, 17), "Oak", "=-5000.25"])
    assert query("SELECT min(amount) FROM lines") == [(-5000.25,)]


def test_a_far_record_is_no_stray(sheet, query):
    fill(sheet, HEADER, *ROWS)
    for column, value in enumerate(ROWS[0], 1):
        sheet.cell(3000, column, value)
    assert query("SELECT max(line) FROM lines") == [(3000,)]


def test_a_sheet_that_truly_spans_too_much_is_refused(sheet, query):
    fill(sheet, HEADER, *ROWS)
    for row in (999_999, 1_000_000):
        sheet.cell(row, 900, "a"), sheet.cell(row, 901, "b")
    with pytest.raises(ReadError, match="limit"):
        query(None)


def test_a_hidden_sheet_is_set_aside_and_listed(sheet, query):
    fill(sheet, HEADER, *ROWS)
    old = sheet.parent.create_sheet("Last year")
    fill(old, HEADER, [date(2023, 3, 14), "Oak", 99.0])
    old.sheet_state = "hidden"
    source = query(None)
    assert (source.rows, source.total) == (3, 46.5)
    assert ("Last year", "hidden sheet") in [(a.sheet, a.reason) for a in source.set_aside]


def test_an_ods_has_merges_currencies_hidden_sheets_and_strays_too(tmp_path):
    def cell(text="", more=""):
        return f"<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>"

    def row(*cells, more=""):
        return f"<table:table-row {more}>{''.join(cells)}</table:table-row>"

    def money(code):
        return cell("12,50", f'office:value="12.5" office:currency="{code}"')

    day = cell("", 'office:date-value="2024-03-14" table:number-rows-spanned="2"')
    rows = [
        row(*map(cell, HEADER)),
        row(day, cell("Oak<text:s/>Hall"), money("EUR")),
        row("<table:covered-table-cell/>", cell("Elm"), money("GBP")),
    ]
    far = row(more='table:number-rows-repeated="900000"') + row(
        cell(more='table:number-columns-repeated="1000"'), cell("x")
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    content = f"""<office:document-content {spaces}>
        <style:style style:name="h"><style:table-properties table:display="false"/></style:style>
        <table:table table:name="Old" table:style-name="h">{"".join(rows)}</table:table>
        <table:table table:name="New">{"".join(rows)}{far}</table:table>
        </office:document-content>"""
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as archive:
        archive.writestr("content.xml", content)
    with read([tmp_path / "book.ods"]) as book:
        assert book.query("SELECT sheet, day(date), vendor, currency FROM lines ORDER BY line") == [
            *(("New", 14, "Oak Hall", "EUR"), ("New", 14, "Elm", "GBP"))
        ]
