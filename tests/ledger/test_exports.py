"""Invented files in the layouts that accounting systems, banks and public bodies export."""

# ruff: noqa: E501

from decimal import Decimal

import pytest

# name: (text, kind, rows, total, first and last date, some roles)
EXPORTS = {
    "sap vendor line items": (
        """Vendor Line Item Display                          15.04.2024
        ----------------------------------------------------------------------------
        | Vendor |Name 1    |DocumentNo|Type|Doc. Date |Pstng Date|Amount in local cur.|LCurr|Text |
        |--------------------------------------------------------------------------|
        | 100017 |Brandt KG |1900000011|KR  |28.02.2024|01.03.2024|          1.250,00- |EUR  |Miete|
        | 100017 |Brandt KG |1900000012|KR  |02.03.2024|04.03.2024|            310,50- |EUR  |Strom|
        |*100017 |          |          |    |          |          |          1.560,50- |EUR  |     |
        | 100020 |Voss GmbH |1900000013|KR  |05.03.2024|06.03.2024|             99,00- |EUR  |Toner|
        |*100020 |          |          |    |          |          |             99,00- |EUR  |     |
        |**      |          |          |    |          |          |          1.659,50- |EUR  |     |
        ----------------------------------------------------------------------------""",
        *("payments", 3, "-1659.50", "2024-03-01", "2024-03-06"),
        {"vendor": "Name 1", "vendor_id": "Vendor", "currency": "LCurr", "description": "Text"},
    ),
    "sap table extract": (
        """BUKRS;BELNR;GJAHR;BLART;BLDAT;BUDAT;CPUDT;CPUTM;USNAM;HKONT;SHKZG;DMBTR;WRBTR;WAERS;SGTXT
        1000;0100000001;2024;SA;20240130;20240131;20240201;081500;KOCH;0000473000;S;90,00;100,00;USD;Porto
        1000;0100000001;2024;SA;20240130;20240131;20240201;081500;KOCH;0000113100;H;90,00;100,00;USD;
        1000;0100000002;2024;KR;20240202;20240205;20240205;231000;LANG;0000474000;S;50,00;50,00;EUR;Bahn
        1000;0100000002;2024;KR;20240202;20240205;20240205;231000;LANG;0000160000;H;50,00;50,00;EUR;""",
        *("journal", 4, "140.00", "2024-01-31", "2024-02-05"),
        {"amount": "DMBTR", "entry": "BELNR", "user": "USNAM", "currency": None},
    ),
    "xero account transactions": (
        """Account Transactions
        Harbour Bakery Ltd
        For the period 1 March 2024 to 31 March 2024

        Date,Source,Description,Reference,Debit,Credit,Running Balance,Gross,VAT

        Business Account
        Opening Balance,,,,500.00,0.00,500.00,0.00,0.00
        04 Mar 2024,Spend Money,Mill Lane Flour,,0.00,120.00,380.00,(120.00),0.00
        11 Mar 2024,Spend Money,Mill Lane Flour,,0.00,80.00,300.00,(80.00),0.00
        Total Business Account,,,,0.00,200.00,300.00,(200.00),0.00
        Closing Balance,,,,300.00,0.00,300.00,0.00,0.00

        Purchases
        04 Mar 2024,Spend Money,Mill Lane Flour,,120.00,0.00,120.00,120.00,0.00
        11 Mar 2024,Spend Money,Mill Lane Flour,,80.00,0.00,200.00,80.00,0.00
        Total Purchases,,,,200.00,0.00,200.00,200.00,0.00

        Total,,,,200.00,200.00,500.00,0.00,0.00""",
        *("journal", 4, "200.00", "2024-03-04", "2024-03-11"),
        {"account": "Heading", "debit": "Debit"},
    ),
    "xero journal report": (
        """Journal Report
        Date,Journal ID,Account Code,Account,Debit,Credit,Posted Date,Posted By
        ID 71 Flour
        4 Mar 2024,71,300,Purchases,120.00,0.00,5 Mar 2024,Ana
        4 Mar 2024,71,090,Business Account,0.00,120.00,5 Mar 2024,Ana
        Total,,,,120.00,120.00,,""",
        *("journal", 2, "120.00", "2024-03-04", "2024-03-04"),
        {"entry": "Journal ID", "account": "Account Code", "posted_at": "Posted Date"},
    ),
    "xero bills": (
        """*ContactName,*InvoiceNumber,Reference,*InvoiceDate,*DueDate,Total,TaxTotal,Description,Quantity,UnitAmount,LineAmount,AccountCode,Currency
        Mill Lane Flour,A-17,,14/03/2024,13/04/2024,120.00,0.00,Rye,2,40.00,80.00,300,GBP
        Mill Lane Flour,A-17,,14/03/2024,13/04/2024,120.00,0.00,Spelt,1,40.00,40.00,300,GBP""",
        *("payments", 2, "120.00", "2024-03-14", "2024-03-14"),
        {"amount": "LineAmount", "invoice": "*InvoiceNumber", "unit_price": "UnitAmount"},
    ),
    "sage nominal activity": (
        """Date:,16/04/2024,,Harbour Bakery Ltd,,Page:,1
        Time:,09:12:44,,Nominal Activity

        N/C:,1200,Name:,Bank Current Account
        No,Type,Date,Account,Ref,Details,Dept,T/C,Value,Debit,Credit
        14,BP,13/03/2024,1200,DD,Electricity,0,T1,60.00,,60.00
        15,BP,14/03/2024,1200,CHQ1,Rent,0,T1,400.00,,400.00
        ,,,,,,,,Totals:,,460.00
        ,,,,,,,,History Balance:,,460.00
        N/C:,7200,Name:,Premises
        No,Type,Date,Account,Ref,Details,Dept,T/C,Value,Debit,Credit
        14,BP,13/03/2024,7200,DD,Electricity,0,T1,60.00,60.00,
        15,BP,14/03/2024,7200,CHQ1,Rent,0,T1,400.00,400.00,
        ,,,,,,,,Totals:,460.00,
        ,,,,,,,,History Balance:,460.00,""",
        *("journal", 4, "460.00", "2024-03-13", "2024-03-14"),
        {"description": "Details"},
    ),
    "netsuite saved search": (
        """Internal ID,Date,Period,Type,Document Number,Name,Account,Memo,Amount (Debit),Amount (Credit),Created By,Date Created
        811,3/14/2024,Mar 2024,Bill,B-9,Cedar Freight,6100 Freight,March,"1,200.00",,Lee,3/15/2024 4:05 pm
        811,3/14/2024,Mar 2024,Bill,B-9,Cedar Freight,2000 Payables,March,,"1,200.00",Lee,3/15/2024 4:05 pm
        812,3/18/2024,Mar 2024,Journal,JE7,,6200 Rent,,300.00,,Kim,3/18/2024 9:00 am
        812,3/18/2024,Mar 2024,Journal,JE7,,2100 Accruals,,,300.00,Kim,3/18/2024 9:00 am""",
        *("journal", 4, "1500.00", "2024-03-14", "2024-03-18"),
        {"entry": "Internal ID", "posted_at": "Date Created", "user": "Created By"},
    ),
    "oracle journal lines": (
        """JE_HEADER_ID,JE_LINE_NUM,JE_SOURCE,JE_CATEGORY,EFFECTIVE_DATE,CODE_COMBINATION,CURRENCY_CODE,ENTERED_DR,ENTERED_CR,ACCOUNTED_DR,ACCOUNTED_CR,CREATION_DATE
        5001,1,Manual,Accrual,31-JAN-24,01-100-6100,EUR,100,,110,,02-FEB-24
        5001,2,Manual,Accrual,31-JAN-24,01-100-2100,EUR,,100,,110,02-FEB-24
        5002,1,Payables,Invoice,05-FEB-24,01-100-6200,USD,40,,40,,05-FEB-24
        5002,2,Payables,Invoice,05-FEB-24,01-100-2000,USD,,40,,40,05-FEB-24""",
        *("journal", 4, "150.00", "2024-01-31", "2024-02-05"),
        {"debit": "ACCOUNTED_DR", "entry": "JE_HEADER_ID", "currency": None},
    ),
    "quickbooks desktop journal": (
        """,Trans #,Type,Date,Num,Name,Memo,Account,Debit,Credit
        ,41,Check,01/15/2024,1001,Cedar Freight,,Checking,,250.00
        ,,,,,Cedar Freight,,Freight,250.00,
        ,,,,,,,,250.00,250.00
        ,42,Bill,01/22/2024,,Oak Supply,,Accounts Payable,,90.00
        ,,,,,Oak Supply,,Supplies,60.00,
        ,,,,,Oak Supply,,Postage,30.00,
        ,,,,,,,,90.00,90.00
        TOTAL,,,,,,,,340.00,340.00""",
        *("journal", 5, "340.00", "2024-01-15", "2024-01-22"),
        {"entry": "Trans #"},
    ),
    "quickbooks transactions by vendor": (
        """Transaction List by Vendor
        ,Date,Transaction Type,Num,Memo/Description,Account,Amount
        Cedar Freight,,,,,,
        ,01/15/2024,Expense,,Pallets,Checking,-250.00
        ,01/19/2024,Expense,,Pallets,Checking,-50.00
        Total for Cedar Freight,,,,,,-$300.00
        Oak Supply,,,,,,
        ,01/22/2024,Expense,,Paper,Visa,-90.00
        Total for Oak Supply,,,,,,-$90.00""",
        *("payments", 3, "-390.00", "2024-01-15", "2024-01-22"),
        {"vendor": "Heading"},
    ),
    "business central entries": (
        """Posting Date,Document Type,Document No.,G/L Account No.,G/L Account Name,Description,Amount,Bal. Account No.,Entry No.,User ID
        1/15/2024,Invoice,108001,6100,Freight,Cedar,250.00,,1,LEE
        1/15/2024,Invoice,108001,2000,Payables,Cedar,-250.00,,2,LEE
        1/15/2024,Payment,G00001,2000,Payables,Cedar,250.00,,3,KIM
        1/15/2024,Payment,G00001,1000,Bank,Cedar,-250.00,,4,KIM""",
        *("journal", 4, "500.00", "2024-01-15", "2024-01-15"),
        {"entry": "Document No."},
    ),
    "hledger csv": (
        """"txnidx","date","date2","status","code","description","comment","account","amount","commodity","credit","debit"
        "1","2024-01-05","","","","Grocer","","assets:bank","-12.50","$","12.50",""
        "1","2024-01-05","","","","Grocer","","expenses:food","12.50","$","","12.50\"""",
        *("journal", 2, "12.50", "2024-01-05", "2024-01-05"),
        {"entry": "txnidx"},
    ),
    "bank statement under a summary": (
        """Description,,Summary Amt.
        Beginning balance as of 03/01/2024,,"1,000.00"
        Total debits,,-165.20

        Date,Description,Amount,Running Bal.
        03/01/2024,Beginning balance as of 03/01/2024,,"1,000.00"
        03/04/2024,TOTAL WINE #1123,-45.20,954.80
        03/18/2024,CITY WATER,-120.00,834.80""",
        *("payments", 2, "-165.20", "2024-03-04", "2024-03-18"),
        {"vendor": "Description"},
    ),
    "bank statement with a trailing comma": (
        """Details,Posting Date,Description,Amount,Type,Balance,Check or Slip #
        DEBIT,03/18/2024,CITY WATER,-120.00,ACH_DEBIT,880.00,,
        CREDIT,03/15/2024,PAYROLL,900.00,ACH_CREDIT,1000.00,,
        DEBIT,03/14/2024,CORNER SHOP,-20.00,DEBIT_CARD,100.00,,""",
        *("payments", 3, "760.00", "2024-03-14", "2024-03-18"),
        {"vendor": "Description"},
    ),
    "bank statement with no header": (
        """"03/14/2024","-20.00","*","","CORNER SHOP 0412"
        "03/18/2024","-120.00","*","","CITY WATER\"""",
        *("payments", 2, "-140.00", "2024-03-14", "2024-03-18"),
        {"vendor": "column 5"},
    ),
    "german bank": (
        """Umsatzanzeige;Datei erstellt am: 02.04.2024
        IBAN;DE02 1203 0000 0000 2020 51
        Saldo;1.834,80;EUR

        Buchung;Valuta;Auftraggeber/Empfänger;Buchungstext;Verwendungszweck;Saldo;Währung;Betrag;Währung
        04.03.2024;05.03.2024;Stadtwerke;Lastschrift;Strom, März;2.834,80;EUR;-65,20;EUR
        06.03.2024;07.03.2024;Hausverwaltung;Dauerauftrag;Miete;1.834,80;EUR;-1.000,00;EUR""",
        *("payments", 2, "-1065.20", "2024-03-04", "2024-03-06"),
        {"description": "Verwendungszweck"},
    ),
    "french purchases": (
        """Date de facture;N° facture;Fournisseur;Libellé;Montant HT;TVA;Montant TTC
        3 févr. 2024;F-001;Établissements Roux;Papier;1 000,00 €;200,00 €;1 200,00 €
        1er août 2024;F-002;Total Énergies;Gazole;50,00 €;10,00 €;60,00 €
        Total général;;;;1 050,00 €;210,00 €;1 260,00 €""",
        *("payments", 2, "1260.00", "2024-02-03", "2024-08-01"),
        {"invoice": "N° facture", "vendor": "Fournisseur"},
    ),
    "card statement": (
        """Date,Description,Card Member,Account #,Amount
        03/14/2024,SQ *BLUE DOOR CAFE,A RIVERA,-41007,12.40
        03/15/2024,AMZN Mktp US*2K4LM9,A RIVERA,-41007,88.00""",
        *("payments", 2, "100.40", "2024-03-14", "2024-03-15"),
        {"vendor": "Description", "unit": "Card Member"},
    ),
    "header on two lines": (
        """Payments over £500
        Payment,Supplier,Invoice,Net
        Date,Name,Number,Amount
        ,,,£
        14/03/2024,Alder Printing,771,842.10
        15/03/2024,Quay Lettings,90,1900.00""",
        *("payments", 2, "2742.10", "2024-03-14", "2024-03-15"),
        {"vendor": "Supplier Name", "invoice": "Invoice Number"},
    ),
    "pivot table": (
        """Sum of AP Amount (£),,,
        Supplier,Date,Transaction number,Total
        Alder Printing,14/03/2024,771,"30,000"
        Alder Printing,15/03/2024,772,"26,000"
        Alder Printing Total,,,"56,000"
        Quay Lettings,15/03/2024,773,"41,000"
        Quay Lettings Total,,,"41,000"
        Grand Total,,,"97,000\"""",
        *("payments", 3, "97000.00", "2024-03-14", "2024-03-15"),
        {},
    ),
    "subtotals that keep their date and number": (
        """Entity,Date,Expense type,Supplier,Transaction number,AP Amount (£)
        Trust,14/03/2024,Drugs,Alder Pharma,771,20000.00
        Trust,14/03/2024,VAT,Alder Pharma,771,6000.00
        Trust,14/03/2024,,Alder Pharma,771 Total,26000.00
        Trust,15/03/2024,Rent,Quay Lettings,773,41000.00
        Trust,15/03/2024,,Quay Lettings,773 Total,41000.00""",
        *("payments", 3, "67000.00", "2024-03-14", "2024-03-15"),
        {"amount": "AP Amount (£)"},
    ),
    "total above the rows": (
        """Date,Supplier,Value
        ,,2742.10
        14/03/2024,Alder Printing,842.10
        15/03/2024,Quay Lettings,1900.00""",
        *("payments", 2, "2742.10", "2024-03-14", "2024-03-15"),
        {},
    ),
    "total with a count and a footnote": (
        """Date,Supplier,Reference,£
        14/03/2024,Alder Printing,771,842.10
        15/03/2024,Quay Lettings,772,1900.00
        2 payments,,,2742.10
        Number of rows,,,2
        "* Amounts include VAT, where it applies",,,""",
        *("payments", 2, "2742.10", "2024-03-14", "2024-03-15"),
        {},
    ),
    "stacked tables with other columns": (
        """Invoices
        Date,Supplier,Amount
        14/03/2024,Alder Printing,842.10

        Card payments
        Merchant,Value,Transaction Date,Card holder
        Corner Shop,20.00,02/03/2024,A Rivera

        Summary
        Supplier,Total
        Alder Printing,842.10
        Corner Shop,20.00""",
        *("payments", 2, "862.10", "2024-03-02", "2024-03-14"),
        {},
    ),
    "unknown language": (
        """Päivä;Toimittaja;Selite;Euroa
        14.3.2024;Lehto Oy;Paperi;842,10
        15.3.2024;Ranta Oy;Paperi;1 900,00""",
        *("payments", 2, "2742.10", "2024-03-14", "2024-03-15"),
        {"vendor": "Toimittaja"},
    ),
    "us cheque register": (
        """Fiscal Year,Fund,Check No,Check Date,Vendor No,Vendor,Invoice Date,Invoice Amount,Check Amount
        2024,General,5001,"Mar 14, 2024",17,Oak Supply,"Feb 1, 2024",$60.00,$90.00
        2024,General,5001,"Mar 14, 2024",17,Oak Supply,"Feb 9, 2024",$30.00,$90.00
        2024,Water,5002,"Mar 21, 2024",22,Cedar Freight,"Mar 2, 2024",($5.00),($5.00)""",
        *("payments", 3, "85.00", "2024-03-14", "2024-03-21"),
        {"vendor_id": "Vendor No", "amount": "Invoice Amount"},
    ),
    "payables with a cost account and a voucher": (
        """Voucher,Date,Vendor,GL Account,Debit,Credit
        V1,2024-03-14,Oak Supply,6100,60.00,
        V2,2024-03-15,Oak Supply,6200,30.00,
        V3,2024-03-16,Cedar Freight,6300,80.00,
        V4,2024-03-17,Cedar Freight,6300,,5.00""",
        *("payments", 4, "165.00", "2024-03-14", "2024-03-17"),
        {},
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_export_is_read_exactly_and_without_doubt(book_from, name):
    text, kind, rows, total, first, last, roles = EXPORTS[name]
    book = book_from(text)
    [source] = book.sources
    assert (book.kind, source.rows, source.total) == (kind, rows, Decimal(total))
    assert (str(source.first_date), str(source.last_date)) == (first, last)
    assert {role: source.columns.get(role) for role in roles} == roles
    assert source.warnings == []
    loaded = [row.line for row in book.query("SELECT line FROM lines")]
    aside = [row.line for row in source.set_aside]
    assert sorted(loaded + aside) == list(range(1, text.count("\n") + 2))
