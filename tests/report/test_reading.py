from types import SimpleNamespace

from crossfoot.ledger import Source
from crossfoot.report.wording import reading

PAYMENTS = """Date,Vendor,Amount
    2024-03-14,Alder,10.00
    2024-03-15,Quay,{}
    2024-03-16,Oak,25.00"""
STATEMENT = """Date,Payee,Amount,Balance
    2024-03-14,Alder,-10.00,990.00
    2024-03-15,Quay,-4.00,986.00
    2024-03-16,Oak,-25.00,961.00
    2024-03-17,Elm,-1.50,{}"""


def headline(book):
    return reading.reconciliation(SimpleNamespace(sources=book.sources, unread={}))[1:]


def test_a_total_that_omits_an_amount_is_never_called_whole(book_from):
    for total in ("", "\n    Total,,35.00"):
        book = book_from(PAYMENTS.format("10298896.31.") + total)
        assert headline(book) == ("Incomplete", "The total leaves out 1 unreadable row")
    assert "accounted for" in headline(book_from(PAYMENTS.format("4.00")))[1]


def test_reconciled_names_what_it_agrees_with(book_from):
    assert headline(book_from(STATEMENT.format("959.50"))) == (
        "Reconciled",
        "Agrees with its running balance",
    )
    assert headline(book_from(STATEMENT.format("859.50")))[0] == "Does not reconcile"


def test_proofs_and_guesses_are_told_apart(book_from):
    text = STATEMENT.format("959.50").replace("Date,Payee,Amount,Balance", "Date,qb,qc,qd")
    [source] = book_from(text).sources
    assert reading.grounds(source) == [
        "Proved: 'qd' is the running balance of 'qc'.",
        "Guessed: vendor = qb.",
    ]
    assert reading.roles(source)[:2] == ["date = Date (by its header)", "amount = qc (proved)"]


def test_a_trial_balance_that_was_not_rolled_forward_is_no_reconciliation(book_from):
    book = book_from(STATEMENT.format("959.50"))
    book.sources.append(Source(file="tb.csv", sha256="", table="trial_balance", rows=9))
    assert headline(book)[0] == "Partly reconciled"
