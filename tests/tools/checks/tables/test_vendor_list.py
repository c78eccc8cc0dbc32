VENDORS = """Vendor ID,Vendor Name,Bank Account,Tax ID,Status,Blocked On,Created
    V001,Alder Print Ltd,20-41-77 12345678,GB 111 2223 33,Active,,2019-01-14
    V002,Birch Paper & Board,20417712345678,,Active,,2019-01-15
    V003,Cedar Hire,40-11-22 55556666,111222333,Blocked,2025-03-01,2019-01-16
    V004,Damson Consulting,40-11-22 77778888,000000000,Active,,2025-05-13
    V005,Elder Transport Services,40-11-22 99990000,000000000,Active,,2025-02-13"""
PAYMENTS = """Date,Vendor,Invoice,Amount,Bank Account
    2025-01-14,ALDER PRINT LIMITED,A1,240.00,GB29NWBK20417712345678
    2025-02-15,Birch Paper and Board,B1,60.00,12345678
    2025-02-16,Cedar Hire,C1,70.00,40112255556666
    2025-04-16,Cedar Hire,C2,80.00,40112255556666
    2025-05-15,Damson Consulting,D1,900.00,40112277778888
    2025-05-20,Elder Transport Ser,E1,100.00,40112299990000
    2025-06-20,Elder Transport Ser,E2,110.00,60112299990000
    2025-06-21,Fir Marketing,F1,500.00,"""


def test_payments_are_held_to_the_vendor_list(client):
    hits = client(vendors=VENDORS, payments=PAYMENTS)
    assert list(hits("unlisted_vendors").values()) == [["lines 9"]]
    assert list(hits("blocked_vendors").values()) == [["lines 5", "vendors 4"]]
    assert list(hits("just_created_vendors").values()) == [["lines 6", "vendors 5"]]
    assert list(hits("unlisted_accounts").values()) == [["lines 8", "vendors 6"]]


def test_vendor_list_is_audited_alone(client):
    found = client(vendors=VENDORS)("linked_vendors")
    assert list(found.values()) == [["vendors 2", "vendors 3"], ["vendors 2", "vendors 4"]]


def test_list_of_another_company_is_one_finding(client):
    rows = "".join(f"\n2025-01-{n + 13},Stranger {'ABCDEFGH'[n] * 3},X{n},10.00" for n in range(8))
    hits = client(vendors=VENDORS, payments="Date,Vendor,Invoice,Amount" + rows)
    assert list(hits("unlisted_vendors")) == ["The vendor list does not fit the payments"]
