"""A credit note that was paid out instead of being taken."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...profiles.bills import bills, items
from ...profiles.parties import NEW_AFTER_DAYS, calendar
from ..candidates import PAYMENTS, Candidate, in_any_book, on, payment_hits

_WITHIN_DAYS = 120
PAID_CREDIT = in_any_book(
    Scorecard(
        "paid_credit",
        base=4,
        factors={
            "exact": (0.5, "The number of digits that match"),
            "same_invoice": (1, "They carry one invoice number"),
            "other_details": (-2, "The two are coded or described differently"),
            "book_opens": (-1, "The credit may be for a bill from before the book"),
            "habit": (-2, "The payee's credits are often followed like this"),
        },
        crowding=-2.5,
        matter="repeat",
    )
)


@check(needs=(*PAYMENTS, "party", "date"))
def paid_credits(book: Book, criteria: Criteria) -> Result:
    """Find a payment equal to an earlier credit that undid no payment. A credit note keyed as an
    invoice pays the vendor what it owed.

    Innocent explanation: a credit taken in error and given back, or a bill from before the book.

    Next step: see whether the document behind the payment is an invoice or a credit note.
    """
    sql = f"""
        SELECT [bill.row_id, credit.row_id] AS rows, bill.spend AS exposure,
               least(digits, 7) - 4 AS exact, upper(credit.invoice) = reference AS same_invoice,
               hash(unit, account, description) <> details AS other_details,
               log10(count(*) OVER (PARTITION BY bill.payee)) AS habit,
               unbroken < {NEW_AFTER_DAYS} AS book_opens
        FROM {bills(book)} AS bill JOIN {items(book)} AS credit
            ON credit.payee = bill.payee AND credit.spend = -bill.spend
        JOIN {calendar(book)} USING (day)
        WHERE times = 1 AND credits = 1 AND credit.spend < 0
          AND day - (date - DATE '1970-01-01') BETWEEN 1 AND {_WITHIN_DAYS}"""
    return payment_hits(book, criteria, sql, _describe, scorecard=PAID_CREDIT)


def _describe(case: Candidate) -> Hit:
    payment, credit = case.first, case.last
    amount = case.money(payment.spend)
    return case.hit(
        f"{amount} paid to {case.payee} after a credit of the same amount",
        f"The vendor was credited {amount}{on(credit)}, and paid that amount{on(payment)}.",
        "The book has no earlier payment of this amount for the credit to undo.",
        f"Each carries invoice number {payment.invoice}." if case.facts.same_invoice else "",
    )
