import pytest

from crossfoot.tools.profiles.journal import accounts, entries

NAMED = {
    "Accumulated depreciation": "fixed",
    "Allowance for doubtful accounts": "accrual",
    "Bad debt expense": "write_off",
    "Bank charges": "expense",
    "Cost of sales": "expense",
    "Deferred revenue": "accrual",
    "Depreciation": "expense",
    "Equipment rental": "expense",
    "Liabilities:SalesTax": "tax",
    "Notes payable": "loan",
    "Office equipment": "fixed",
    "Prepaid insurance": "prepaid",
    "Trade debtors": "receivable",
    "Uncategorized income": "suspense",
    "Verbindlichkeiten aus L+L": "payable",
}
FRENCH = {
    "215400": "fixed",
    "411000": "receivable",
    "445660": "tax",
    "471000": "suspense",
    "606000": "expense",
}


@pytest.mark.parametrize(("natures", "bank"), [(NAMED, "Checking"), (FRENCH, "512000")])
def test_accounts_are_known_by_name_or_number(journal, natures, bank):
    for account in natures:
        journal.post("2024-03-04", 50, account, bank)
    book = journal.read()
    found = book.query(f"SELECT account, nature FROM {accounts(book)} WHERE NOT guessed")
    assert dict(found) == natures | {bank: "cash"}


def test_entry_that_closes_the_year_is_carried_over(journal):
    costs = ["Rent", "Wages", "Repairs", "Insurance"]
    for cost in costs:
        journal.post("2024-03-04", 500, cost)
    close = {"Journal ID": 2000, "Date": "2024-12-31"}
    journal.rows += [close | {"Account": cost, "Credit": "500.00"} for cost in costs]
    journal.rows.append(close | {"Account": "Retained earnings", "Debit": "2000.00"})
    book = journal.read()
    assert book.query(f"SELECT entry FROM {entries(book)} WHERE carried_over") == [("2000",)]
