"""A payment to another bank account than the vendor's own."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ..candidates import PAYMENTS, Candidate, in_any_book, payment_hits
from ..families.settled import DEPARTURE_FACTORS, departure_reasons, departures_sql

DIVERTED = in_any_book(
    Scorecard("changed_bank_account", base=2, factors=DEPARTURE_FACTORS, matter="bank_account")
)


@check(needs=(*PAYMENTS, "party", "bank_account"))
def changed_bank_account(book: Book, criteria: Criteria) -> Result:
    """Find payments to another bank account, for a vendor who has one settled account.

    Innocent explanation: the vendor changed banks, or assigned its invoices to a factor.

    Next step: ask for the change request, and confirm it by calling a number already on file.
    """
    sql = departures_sql(book, "bank_account", usual_rate=1e-4, least_history=3)
    return payment_hits(book, criteria, sql, _describe, scorecard=DIVERTED)


def _describe(case: Candidate) -> Hit:
    facts = case.facts
    return case.hit(
        f"{case.money(facts.exposure)} to {case.payee} went to a different bank account",
        *departure_reasons(case),
        "Later payments went to the usual account again." if facts.resumed else "",
        pattern=True,
    )
