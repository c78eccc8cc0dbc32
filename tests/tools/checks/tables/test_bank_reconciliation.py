PAYMENTS = """Date,Vendor,Invoice,Amount
    2025-01-02,Alder Print,A1,240.15
    2025-01-17,Birch Paper,B1,60.20
    2025-01-17,Cedar Hire,C1,70.35
    2025-01-17,Damson Ltd,D1,80.10
    2025-01-20,Elder Ltd,E1,515.00
    2025-02-13,Fir Marketing,F1,333.33
    2025-02-20,Gorse Ltd,G1,410.00
    2025-03-28,Alder Print,A2,99.99"""
STATEMENT = """Date,Description,Amount
    2025-01-02,CHEQUE 100417,-75.00
    2025-01-06,ALDER PRINT,-240.15
    2025-01-21,BACS RUN,-210.65
    2025-02-14,TRANSFER HAZEL HOLDINGS,-1800.00
    2025-02-21,GORSE LTD,-4100.00
    2025-02-25,CHEQUE 100418,-515.00
    2025-03-31,CUSTOMER RECEIPT,5000.00"""


def test_only_what_timing_and_batches_do_not_explain_is_left(client):
    hits = client(payments=PAYMENTS, bank_statement=STATEMENT)
    assert hits("bank_reconciliation") == {
        "The bank shows 4,100.00 for 410.00 in the books": ["bank 6", "lines 8"],
        "1,800.00 left the bank and is not in the books: TRANSFER HAZEL HOLDINGS": ["bank 5"],
        "A payment of 333.33 in the books never left the bank": ["lines 7"],
    }


def test_statement_of_another_account_is_one_finding(client):
    other = "Date,Description,Amount\n2025-01-16,SHOP,-1.00\n2025-02-16,CAFE,-2.00"
    hits = client(payments=PAYMENTS, bank_statement=other)
    assert list(hits("bank_reconciliation")) == ["The bank statement does not fit the books"]
