"""A payment to another bank account than the vendor's own."""

from ....findings import Criteria, Hit
from ....ledger import Book
from ...contract import Result, check
from .charges import PAYMENTS
from .hits import Candidate, payment_hits
from .settled import departure_reasons, departures_sql


@check(needs=(*PAYMENTS, "party", "bank_account"))
def changed_bank_account(book: Book, criteria: Criteria) -> Result:
    """Find payments to another bank account, for a vendor who has one settled account.

    Innocent explanation: the vendor changed banks, or assigned its invoices to a factor.

    Next step: ask for the change request, and confirm it by calling a number already on file.
    """
    departures = departures_sql(book, "bank_account", prior=1e-4, least_history=3)
    sql = f"SELECT * REPLACE (chance * if(resumed, 0.05, 0.3) AS chance) FROM ({departures})"
    return payment_hits(book, criteria, sql, _describe)


def _describe(case: Candidate) -> Hit:
    facts = case.facts
    return case.hit(
        f"{case.money(facts.exposure)} to {case.payee} went to a different bank account",
        *departure_reasons(case),
        "Later payments went to the usual account again." if facts.resumed else "",
        pattern=True,
    )
