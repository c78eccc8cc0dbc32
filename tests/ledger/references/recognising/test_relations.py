from pathlib import Path

BILLS = """Date,Vendor ID,Invoice,Our Ref,Amount,Destination
    2025-01-14,S1,A1,PO-1,240.00,20417711111112
    2025-02-15,S2,B1,PO-2,60.00,20417722222223
    2025-03-16,S3,C1,PO-3,70.00,20417733333334"""
ORDERS = """Date,Vendor ID,PO No,Qty,Amount
    2025-01-04,S1,PO-1,10,240.00
    2025-02-05,S2,PO-2,5,60.00
    2025-03-06,S3,PO-3,7,70.00"""
RECEIPTS = "Order,Arrived,Qty\nPO-1,2025-01-09,10\nPO-2,2025-02-09,5\nPO-3,2025-03-09,7"
VENDORS = """Ref,Known As,Remit To
    S1,Alder,20-41-77 11111112
    S2,Birch,20-41-77 22222223
    S3,Cedar,20-41-77 33333334"""


def tables(book):
    return {Path(s.file).stem: s.table for s in book.sources if not s.excluded}


def test_orders_and_receipts_are_known_by_the_numbers_that_the_bills_cite(folder_of):
    book = folder_of(a=BILLS, b=ORDERS, c=RECEIPTS)
    assert (book.size, tables(book)) == (3, {"a": "lines", "b": "orders", "c": "receipts"})
    assert book.value("SELECT max(order_number) FROM purchases") == "PO-3"


def test_more_payments_on_other_orders_stay_in_the_population(folder_of):
    book = folder_of(a=BILLS, b=ORDERS.replace("PO-", "PO-9"))
    assert tables(book) == {"a": "lines", "b": "lines"}


def test_a_list_of_the_payees_is_the_vendor_list_and_names_their_accounts(folder_of):
    book = folder_of(a=BILLS, b=VENDORS)
    assert tables(book) == {"a": "lines", "b": "vendors"}
    assert book.columns["Destination"] == "bank_account"
    assert tables(folder_of(a=BILLS, b=VENDORS.replace(" S", " K"))) == {"a": "lines"}


def test_a_statement_is_known_by_the_payments_that_it_repeats(folder_of):
    lines = """Date,Payee,Amount
        2025-01-16,ALDER,-240.00
        2025-02-17,BIRCH,-60.00
        2025-03-01,CASH,-9.00"""
    assert tables(folder_of(a=BILLS, b=lines)) == {"a": "lines", "b": "bank"}
    assert tables(folder_of(a=BILLS, b=lines.replace("0.00", "1.00")))["b"] == "lines"


def test_sort_codes_and_numbers_are_bank_accounts_beside_a_staff_list(folder_of):
    payments = BILLS.replace("Destination", "Account No").replace("204177", "20-41-77 ")
    book = folder_of(a=payments, b="Employee,Bank Account\nAnn Lee,20417711111112")
    assert book.value("SELECT bank_account FROM lines WHERE line = 2") == "****1112"
