import pytest

from crossfoot.ledger import ReadError


def test_an_empty_decoy_never_wins(book_from):
    book = book_from("Date,Supplier,Amount,Payment Value\n2024-03-14,Alder,,10.00")
    assert book.sources[0].columns["amount"] == "Payment Value"


def test_the_name_is_the_vendor_and_the_code_its_id(book_from):
    book = book_from("Date,Supplier,Supplier,Amount\n2024-03-14,200157,Alder,10.00")
    assert book.query("SELECT vendor, vendor_id FROM lines") == [("Alder", "200157")]


def test_a_mapping_overrides_and_an_empty_one_switches_off(book_from):
    text = "Date,Supplier,Amount,Paid\n2024-03-14,Alder,10.00,7.00"
    book = book_from(text, roles={"amount": ["paid"], "vendor": []})
    assert book.sources[0].total == 7
    assert not book.has("vendor")


@pytest.mark.parametrize(
    ("roles", "message"),
    [({"amount": ["Net"]}, "no column 'Net'.*Supplier"), ({"sum": ["Amount"]}, "no role 'sum'")],
)
def test_a_wrong_mapping_is_named(book_from, roles, message):
    with pytest.raises(ReadError, match=message):
        book_from("Supplier,Amount\nAlder,10.00", roles=roles)


def test_a_table_of_numbers_has_no_roles(book_from):
    book = book_from("x1,x2\n0.5,1\n0.25,2\n0.75,3")
    assert (book.kind, book.roles, book.size) == ("table", frozenset(), 3)
    assert book.value("SELECT sum(x1 * x2) FROM lines") == 3.25


def test_linked_transactions(book_from):
    book = book_from("""TransactionID,isFraud,TransactionDT,TransactionAmt,card1,DeviceInfo
        1,0,86400,68.5,13926,Windows
        2,1.0,86401,29.0,2755,iOS
        3,,86469,59.0,4663,""")
    assert (book.kind, book.links) == ("transactions", ["card1", "DeviceInfo"])
    assert not book.has("date")
    assert book.query("SELECT label FROM lines") == [(False,), (True,), (None,)]


def test_a_repeating_id_is_no_row_id_and_unknown_is_no_label(book_from):
    book = book_from("ID,Val,Insp\n" + "v1,5,unkn\n" * 4 + "v1,6,ok\nv2,9,fraud")
    assert not book.has("id")
    assert book.query("SELECT count(label), count_if(label) FROM lines") == [(2, 1)]


def test_messages_with_no_header(book_from):
    book = book_from(
        '''ham\tAre we still meeting at the station at six?
        spam\t"Claim your prize now, call this number
        ham\tI will be a little late tonight, "sorry"'''.replace("\t", "|")
    )
    assert (book.kind, book.size) == ("messages", 3)
    assert book.value("SELECT line FROM lines WHERE label") == 2


def test_units_run_from_narrow_to_wide(book_from):
    book = book_from("Division,Cardholder,Amount\nParks,Ana,1\nParks,Lee,2\nParks,Kim,4")
    assert book.units == ["Cardholder", "Division"]
    assert book.value("SELECT unit FROM lines WHERE amount = 1") == "Ana"
