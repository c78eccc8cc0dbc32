import csv
from pathlib import Path

import pytest

from crossfoot.ledger import ReadError, Source
from crossfoot.ledger.references.recognising.headers import head_of
from crossfoot.ledger.references.recognising.recognition import recognise, with_fields
from crossfoot.ledger.store import Store
from crossfoot.ledger.table import Grid

LAYOUTS = [
    [part.strip() for part in line.split("|")]
    for line in Path(__file__).with_name("layouts.txt").read_text("utf-8").splitlines()[1:]
]
PAYMENTS = """Date,Vendor,Invoice,Amount
    2025-01-14,Alder Print,A1,240.00
    2025-02-15,Birch Paper,B1,60.00
    2025-03-16,Birch Paper,B2,70.00"""
STATEMENT = """Date,Description,Paid out,Paid in,Balance
    2025-01-15,ALDER PRINT,240.00,,760.00
    2025-02-16,BIRCH PAPER,60.00,,700.00
    2025-02-17,DEPOSIT,,100.00,800.00"""
ORDERS = """PO Number,Order Date,Vendor,Amount
    PO-1,2025-01-02,Alder Print,240.00
    PO-2,2025-01-13,Birch Paper,60.00"""


@pytest.fixture(scope="module")
def store():
    store = Store()
    yield store
    store.close()


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout[3][:40])
def test_each_layout_is_taken_for_what_it_is(store, layout):
    table, name, fields, *lines = layout
    rows = list(csv.reader(lines, delimiter=";" if ";" in lines[0] else ","))
    types = {"line": "BIGINT"} | {f"c{n}": "VARCHAR" for n in range(len(rows[0]))}
    saved = store.save_rows(types, ([n, *(c or None for c in r)] for n, r in enumerate(rows, 1)))
    head = head_of(store, Source(file=name, sha256=""), Grid(saved, ["VARCHAR"] * len(rows[0])))
    assert (recognise(head) or "lines") == table
    if fields:
        assert set(fields.split()) <= with_fields(head, table).roles.keys()


def tables(book):
    return {Path(source.file).stem: source.table for source in book.sources}


def test_orders_and_a_statement_are_references_only_beside_the_books(folder_of):
    book = folder_of(a=PAYMENTS, b=STATEMENT, c=ORDERS)
    assert (book.size, tables(book)) == (3, {"a": "lines", "b": "bank", "c": "orders"})
    assert [row.amount for row in book.query("FROM bank ORDER BY line")] == [-240, -60, 100]
    assert tables(folder_of(b=STATEMENT)) == {"b": "lines"}
    assert tables(folder_of(c=ORDERS)) == {"c": "lines"}


def test_as_corrects_what_a_file_is_taken_for(folder_of):
    told = {"tables": {"vendors": ["b.csv"], "lines": ["c.csv"]}}
    book = folder_of(told, b="Wer\nAlder Print\nBirch Paper", c=ORDERS)
    assert tables(book) == {"b": "vendors", "c": "lines"}
    assert book.value("SELECT vendor FROM vendors WHERE line = 3") == "Birch Paper"


@pytest.mark.parametrize(
    ("told", "cause"),
    [
        ({"suppliers": ["a.csv"]}, "no table 'suppliers'"),
        ({"vendors": ["z.csv"]}, "no such file"),
        ({"receipts": ["a.csv"]}, "needs a column for the order number"),
    ],
)
def test_wrong_as_names_its_cause(folder_of, told, cause):
    with pytest.raises(ReadError, match=cause):
        folder_of({"tables": told}, a=PAYMENTS)


def test_any_row_is_cited_by_its_id_and_found_again_by_its_fingerprint(folder_of):
    vendors = "Vendor list,,\n\nVendor,Phone,Status\nAlder Print,0113 496 0001,Active\n"
    book = folder_of(a=PAYMENTS, b=vendors + "Birch Paper,0113 496 0002,On hold")
    ids = [4, 0]
    assert [book.table_of(row) for row in ids] == ["vendors", "lines"]
    assert [tuple(row) for row in book.rows(ids, "line, vendor")] == [
        (5, "Birch Paper"),
        (2, "Alder Print"),
    ]
    assert sorted(book.rows_with(book.fingerprints(ids)).values()) == [0, 4]
    assert book.value("SELECT list(line) FROM vendors WHERE blocked") == [5]
