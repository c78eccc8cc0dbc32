import json
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pandas as pd
import pytest

from crossfoot.ledger import ReadError, ReadOptions, read, read_frame

TEXT = "Date,Supplier,Amount\n14/03/2024,Café Roux,£10.50\n15/03/2024,Quay,£2.00\n"


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for place, row in cells.items():
            for column, value in enumerate(row, 2):
                sheet.cell(place, column, value)
    book.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    path = tmp_path / "it's [1]*.xls"
    path.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    with read([path]) as book:
        assert book.query("SELECT line, vendor FROM lines") == [(2, "Café Roux"), (3, "Quay")]


def test_another_encoding_is_named(tmp_path):
    path = tmp_path / "book.csv"
    path.write_bytes("vendor,amount\nРомашка,1.00".encode("cp1251"))
    with read([path], ReadOptions(encoding="cp1251")) as book:
        assert book.value("SELECT vendor FROM lines") == "Ромашка"
    with pytest.raises(ReadError, match="--encoding"):
        read([path], ReadOptions(encoding="utf-8"))


def test_every_sheet_with_data_is_read_by_its_own_rows(tmp_path):
    header = ["Date", "Supplier", "Amount"]
    path = workbook(
        tmp_path / "book.dat",
        Cover={1: ["Prepared by the finance team"]},
        March={
            3: header,
            4: [date(2024, 3, 1), "Alder\nPrinting", 1.125],
            6: [45365, "Oak", "#REF!"],
        },
        April={1: header, 2: [datetime(2024, 4, 2, 9, 30), "Quay", 0.1 + 0.2]},
        Summary={1: ["Supplier", "Total"], 2: ["Alder", 1.125], 3: ["Quay", 0.3]},
    )
    with read([path]) as book:
        assert book.query("SELECT sheet, line, date, amount FROM lines") == [
            ("March", 4, date(2024, 3, 1), Decimal("1.125")),
            ("March", 6, date(2024, 3, 14), None),
            ("April", 2, date(2024, 4, 2), Decimal("0.3")),
        ]
        [warning] = book.sources[0].warnings
        assert "#REF!" in warning


def test_json_lines_keep_their_lines_and_their_pennies(tmp_path):
    path = tmp_path / "book.txt"
    rows = [{"date": "2024-03-14", "amount": 0.1}, {"vendor": "Quay", "amount": "2.20"}]
    path.write_text("\n\n".join(map(json.dumps, rows)))
    with read([path]) as book:
        assert book.query("SELECT line, vendor FROM lines") == [(1, None), (3, "Quay")]
        assert book.sources[0].total == Decimal("2.30")


def test_parquet_and_frames_read_alike(tmp_path):
    frame = pd.DataFrame(
        {"paid": pd.to_datetime(["2024-03-15", "2024-03-14"]), "vendor_id": [17.0, None]}
    ).assign(amount=[0.1, 2.2], score=[1, 2])
    frame.to_parquet(tmp_path / "book")
    for book in (read([tmp_path / "book"]), read_frame(frame)):
        with book:
            assert book.query("SELECT line, party, amount, score FROM lines") == [
                (2, None, Decimal("2.20"), 2),
                (1, "17", Decimal("0.10"), 1),
            ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "a PDF"),
        (b"OFXHEADER:100\n", "OFX"),
        (b"!Type:Bank\nD1/2/24\n", "QIF"),
        (b":20:X\n:25:1\n:60F:C240101EUR1,\n", "MT940"),
        (b"2024/01/05 Grocer\n    expenses:food  $12\n    assets:bank\n", "hledger"),
        (b"<html><table>", "web page"),
        (b"PK\x03\x04broken", "damaged"),
        (b"PAR1broken", "book"),
        (b"\xd0\xcf\x11\xe0broken", "workbook"),
        (bytes(range(256)), "not text"),
        (b"a," * 3000, "2,000 columns"),
        (b"a,b\n1," + b"x" * 3_000_000, "longer than"),
        (b'a,b\n1,"' + b"x" * 3_000_000 + b'"', "longer than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_in_one_line(tmp_path, content, cause):
    (tmp_path / "book").write_bytes(content)
    with pytest.raises(ReadError, match=cause) as refusal:
        read([tmp_path / "book"])
    assert "\n" not in str(refusal.value)
    assert list(refusal.value.failures) == [str(tmp_path / "book")]


def test_a_cell_in_a_sheets_far_corner_is_refused(tmp_path):
    path = workbook(tmp_path / "book.xlsx", Sheet={1: ["a"], 1_000_000: [None] * 900 + ["b"]})
    with pytest.raises(ReadError, match="limit"):
        read([path])


def test_the_private_folder_goes_with_the_book(file_from):
    with read([file_from(TEXT)]) as book:
        folder = book.store.folder
        assert folder.stat().st_mode & 0o077 == 0
    assert not folder.exists()
