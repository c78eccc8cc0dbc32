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


@pytest.mark.parametrize("encoding", ["klingon", "base64"])
def test_what_is_no_text_encoding_is_refused(book_from, encoding):
    with pytest.raises(ReadError, match=f"there is no encoding '{encoding}'"):
        book_from(TEXT, encoding=encoding)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("青松文具店", "gbk"), ("みなと食堂", "cp932"), ("Ромашка", "cp1251"), ("Spółka", "cp1250")],
)
def test_text_that_is_not_western_is_refused_rather_than_garbled(tmp_path, name, encoding):
    path = tmp_path / "book.csv"
    path.write_bytes(f"vendor,amount\n{name},1.00".encode(encoding))
    with pytest.raises(ReadError, match="--encoding"):
        read([path])


@pytest.mark.parametrize("encoding", ["iso-8859-15", "cp1252"])
def test_a_fec_keeps_its_euros_and_ligatures(tmp_path, encoding):
    header = "JournalCode|JournalLib|EcritureNum|EcritureDate|CompteNum|EcritureLib|Debit|Credit"
    rows = ["AC|Achats|1|20240105|606|Œufs à 2 €|9,00|0,00", "AC|Achats|1|20240105|401|x|0,00|9,00"]
    (tmp_path / "fec.txt").write_bytes("\n".join([header, *rows]).encode(encoding))
    with read([tmp_path / "fec.txt"]) as book:
        assert book.value("SELECT description FROM lines WHERE line = 2") == "Œufs à 2 €"


def test_tabs_that_pad_cells_are_no_part_of_them(tmp_path):
    path = tmp_path / "book.csv"
    path.write_text(
        'Date,Vendor,Amount\n2024-03-14\t,Oak\t,"1,200.00"\t\n2024-03-15,Elm,"5.00"\t\n'
    )
    with read([path]) as book:
        assert book.query("SELECT vendor, amount FROM lines") == [("Oak", 1200), ("Elm", 5)]


@pytest.mark.parametrize("mark", ",;|\t")
def test_a_row_cut_by_an_unquoted_line_break_is_one_row(tmp_path, mark):
    rows = [f"2024-03-{day},Oak,Goods,{day}.00" for day in range(14, 24)]
    rows[1] = "2024-03-15,Oak,Repair\nof the\ngate,15.00"
    path = tmp_path / "book.csv"
    path.write_text("\n".join(["Date,Vendor,Description,Amount", *rows]).replace(",", mark))
    with read([path]) as book:
        assert book.query("SELECT line, description, amount FROM lines LIMIT 3") == [
            *((2, "Goods", 14), (3, "Repair\nof the\ngate", 15), (6, "Goods", 16))
        ]


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "+13:00"])
def test_a_zoned_parquet_time_keeps_its_local_day(tmp_path, zone):
    paid = pd.to_datetime(["2024-01-01 00:30"]).tz_localize(zone)
    pd.DataFrame({"date": paid, "amount": [1.5]}).to_parquet(tmp_path / "book")
    with read([tmp_path / "book"]) as book:
        assert book.value("SELECT moment FROM lines") == datetime(2024, 1, 1, 0, 30)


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
        (b"OFXHEADER:100\n", "no statement"),
        (b"!Type:Bank\nD1/2/24\n", "QIF"),
        (b":20:X\n:25:1\n:60F:C240101EUR1,\n:61:soon", "line 4 is not valid MT940"),
        (b"<OFX><STMTRS><STMTTRN><TRNAMT>1", "cut short"),
        (b"<Document><BkToCstmrStmt><Stmt>", "not valid XML"),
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


def test_the_private_folder_goes_with_the_book(file_from):
    with read([file_from(TEXT)]) as book:
        folder = book.store.folder
        assert folder.stat().st_mode & 0o077 == 0
    assert not folder.exists()
