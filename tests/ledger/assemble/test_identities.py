import random

import pandas as pd
import pytest

from crossfoot.ledger import read, read_frame


def parties(book_from, names, header="Merchant", **options):
    book = book_from(f"{header}|Amount\n" + "\n".join(f"{name}|1.00" for name in names), **options)
    return [row.party for row in book.query("SELECT party FROM lines ORDER BY line")]


@pytest.mark.parametrize(
    "names",
    [
        ["AMZN Mktp CA*M617G7SY1", "Amazon.ca*MB2XY", "AMAZON PRIME"],
        ["CORNER MART #182", "CORNER MART # 1208", "Corner Mart 0412 QPS", "#12 CORNER MART"],
        ["Alder & Sons Ltd", "ALDER AND SONS LIMITED", "Alder & Sons, Inc."],
        ["PAYPAL *BLUE DOOR", "SQ *SQ *BLUE DOOR", "Blue Door"],
        ["RIDES *TRIP R7WAT", "RIDES *TRIP LTLWY"],
        ["Café Müller GmbH", "CAFE MULLER"],
    ],
)
def test_spellings_of_one_vendor_are_one_party(book_from, names):
    [party] = set(parties(book_from, names))
    assert party


def test_different_vendors_stay_apart(book_from):
    names = ["PAYPAL *ALDER", "PAYPAL *QUAY", "INDIVIDUAL 101", "INDIVIDUAL 102", "Redactive"]
    names += ["Amazon Leisure Ltd", "Amazon", "1554366 ONTARIO INC", "2575198 ONTARIO INC"]
    assert len(set(parties(book_from, names)) - {None}) == len(names)
    assert len(set(parties(book_from, ["Room 501", "Room 502"], "Supplier"))) == 2


def test_placeholders_are_no_party(book_from):
    names = ["REDACTED PERSONAL DATA", "Various", "N/A", "one-time vendor", "-", "Alder"]
    assert parties(book_from, names) == [None] * 5 + ["Alder"]


def test_the_user_sees_and_corrects_the_grouping(book_from):
    text = "vendor,amount\nAlder Ltd,1\nAlder Inc,2\nAP Print,4"
    assert list(book_from(text).merged_parties().values()) == [["Alder Inc", "Alder Ltd"]]
    book = book_from(text, parties={"Alder Inc": "Alder US", "AP Print": "Alder US"})
    assert book.merged_parties() == {"Alder US": ["AP Print", "Alder Inc"]}


def test_only_real_invoice_numbers_have_a_key(book_from):
    rent = "".join(f"2024-0{month}-01,Quay,L-77,900\n" for month in range(1, 5))
    book = book_from(f"""date,vendor,invoice,amount\n{rent}2024-03-14,Alder,031224,1
2024-03-14,Alder,DEPOSIT,2\n2024-03-14,Alder,MAR-24,3\n2024-03-14,Alder,000,4
2024-01-14,Oak,inv-9,5\n2024-02-14,Oak,inv-9,5\n2024-03-14,Oak,inv-9,5\n2024-03-14,Oak,101299,6""")
    keys = book.query("SELECT DISTINCT invoice_key FROM lines WHERE invoice_key IS NOT NULL")
    assert sorted(keys) == [("101299",), ("INV-9",)]


ROWS = [
    f"2024-03-{10 + n % 4},Vendor {n % 3},{n % 5}.50,Team {n % 2},{n % 7 == 0:d}" for n in range(70)
]
HEADER = "date,vendor,amount,team,label\n"


def named_rows(book):
    rows = book.query("SELECT row_id, date, vendor, amount, unit FROM lines ORDER BY row_id")
    names = book.fingerprints([row.row_id for row in rows])
    return {name: row[1:] for name, row in zip(names, rows, strict=True)}


def test_row_order_and_fingerprints_ignore_the_order_of_the_file(book_from):
    shuffled = random.Random(1).sample(ROWS, len(ROWS))
    first = named_rows(book_from(HEADER + "\n".join(ROWS)))
    assert len(first) == len(ROWS)
    assert list(named_rows(book_from(HEADER + "\n".join(shuffled))).items()) == list(first.items())


def test_fingerprints_survive_another_month_another_format_and_new_labels(book_from, file_from):
    path = file_from(HEADER + "\n".join(ROWS), "march.csv")
    april = file_from("Date,Supplier,Value,Note\n2024-04-20,VENDOR 1 LTD,0.125,x", "april.csv")
    with read([path]) as book, read([april, path]) as longer:
        before = named_rows(book)
        assert before.items() < named_rows(longer).items()
    with read_frame(pd.read_csv(path, parse_dates=["date"]).assign(label=1)) as frame:
        assert named_rows(frame) == before


def test_fingerprints_are_the_same_with_and_without_an_account_list(file_from):
    rows = [
        "Entry,Date,Account,Debit,Credit",
        "1,2024-03-14,6100,10.50,",
        "1,2024-03-14,1000,,10.50",
    ]
    journal = file_from("\n".join(rows), "journal.csv")
    names = "Account,Account Name,Type\n6100,Postage,Expense\n1000,Cash,Asset"
    with read([journal]) as bare, read([journal, file_from(names, "accounts.csv")]) as named:
        assert sorted(row.account for row in named.rows([0, 1])) == ["1000 Cash", "6100 Postage"]
        assert set(named.fingerprints([0, 1])) == set(bare.fingerprints([0, 1]))
        assert len(named.rows_with(bare.fingerprints([0, 1]))) == 2


def test_fingerprints_never_change(book_from):
    book = book_from("date,vendor,amount\n2024-03-14,Alder,10.50")
    assert book.fingerprints([0]) == ["daaa20-87cb4054702ad77d685155ea-1"]


def test_rows_are_found_by_fingerprint(book_from):
    book = book_from(HEADER + "\n".join(ROWS))
    [first, second] = book.fingerprints([41, 3])
    assert book.rows_with([first, second, "gone"]) == {first: 41, second: 3}
