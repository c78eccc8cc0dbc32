ORDERS = """PO Number,Order Date,Vendor,Item,Quantity,Unit Price
    PO-0101,2025-01-13,Alder Print,Paper,100,5.00
    PO-0101,2025-01-13,Alder Print,Ink,10,20.00
    PO-0102,2025-02-13,Alder Print,Paper,100,5.00
    PO-0103,2025-03-13,Alder Print,Paper,100,5.00
    PO-0104,2025-04-28,Alder Print,Paper,100,5.00
    PO-0105,2025-07-13,Alder Print,Paper,100,5.50
    PO-0106,2025-08-13,Alder Print,Ink,10,20.00"""
RECEIPTS = """GRN,PO Number,Date,Item,Quantity Received
    G1,101,2025-01-15,Paper,60
    G2,101,2025-01-25,Paper,40
    G3,101,2025-01-25,Ink,10
    G4,102,2025-02-15,Paper,130
    G5,103,2025-03-15,Paper,70
    G6,104,2025-04-15,Paper,100
    G7,105,2025-07-15,Paper,100
    G8,106,2025-08-15,Ink,10"""
PRICES = """Vendor,Item,Agreed Price,Valid From
    Alder Print,Paper,5.00,2025-01-01
    Alder Print,Paper,5.50,2025-07-01
    Alder Print,Ink,20.00,2025-01-01"""
PAYMENTS = """Date,Vendor,Invoice,Invoice Date,PO,Item,Quantity,Unit Price,Amount
    2025-02-14,Alder Print,A1,2025-01-16,po 101,Paper,60,5.00,300.00
    2025-02-24,Alder Print,A2,2025-01-26,po 101,Paper,40,5.00,200.00
    2025-02-24,Alder Print,A2,2025-01-26,po 101,Ink,10,20.00,200.00
    2025-03-14,Alder Print,A3,2025-02-16,po 102,Paper,130,5.00,650.00
    2025-04-14,Alder Print,A4,2025-03-16,po 103,Paper,100,5.00,500.00
    2025-05-14,Alder Print,A5,2025-04-16,po 104,Paper,100,5.00,500.00
    2025-08-14,Alder Print,A6,2025-07-16,po 105,Paper,100,5.50,550.00
    2025-09-14,Alder Print,A7,2025-08-16,po 106,Ink,10,23.00,230.00
    2025-09-15,Alder Print,A8,2025-08-17,,Paper,90,5.50,495.00
    2025-09-16,Alder Print,A9,2025-08-18,po 999,Paper,90,5.50,495.00
    2025-07-20,Quay Lettings,R1,2025-07-13,,Rent,1,900.00,900.00
    2025-08-20,Quay Lettings,R2,2025-08-13,,Rent,1,900.00,900.00
    2025-09-20,Quay Lettings,R3,2025-09-13,,Rent,1,900.00,900.00"""


def test_each_fault_is_found_but_no_part_delivery_agreed_rise_or_rent(client):
    hits = client(orders=ORDERS, receipts=RECEIPTS, prices=PRICES, payments=PAYMENTS)
    assert sorted(hits("missing_orders").values()) == [["lines 10"], ["lines 11"]]
    assert list(hits("late_orders").values()) == [["lines 7", "orders 6"]]
    assert list(hits("over_ordered").values()) == [["lines 5", "orders 4"]]
    assert list(hits("over_received").values()) == [["lines 6", "orders 5", "receipts 6"]]
    assert list(hits("overpricing").values()) == [["lines 9", "prices 4"]]


def test_tax_on_bills_is_no_excess_over_net_orders(client):
    orders = "".join(f"\n{n},2025-01-13,Alder Print,{n}00.00" for n in range(1, 6))
    bills = "".join(f"\n2025-02-14,Alder Print,A{n},Order {n},{n * 120}.00" for n in range(1, 5))
    bills += "\n2025-02-14,Alder Print,A5,Order 5,750.00"
    hits = client(
        orders="PO,Order Date,Vendor,Net Value" + orders,
        payments="Date,Vendor,Invoice,Description,Amount" + bills,
    )
    assert hits("over_ordered") == {
        "Alder Print billed 150.00 more than was ordered on order 5": ["lines 6", "orders 6"]
    }
