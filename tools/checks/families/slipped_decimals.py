"""An amount that is exactly ten or a hundred times another of the same payee."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...profiles.parties import payees
from ..candidates import BILLS, Candidate, in_any_book, on, payment_hits
from .reworked_amounts import MATCH_FACTORS
from .variants import variants

SLIPPED = in_any_book(
    Scorecard(
        "slipped_decimal",
        base=1.5,
        factors=MATCH_FACTORS
        | {
            "recurs": (0, "The payee is often paid the smaller amount"),
            "above_usual": (1, "It is far above the payee's usual amount"),
        },
        crowding=-1.5,
        matter="size",
    )
)


@check(needs=(*BILLS, "party|account"))
def slipped_decimals(book: Book, criteria: Criteria) -> Result:
    """Find a payment with the very digits of another to the same vendor, but ten or a hundred times
    as large. This shows a slipped decimal point even where the vendor has other bills as large.

    Innocent explanation: ten or a hundred of an item that was also bought singly.

    Next step: agree both amounts to their invoices, and see whether they are for the same bill.
    """
    sql = f"""
        SELECT variants.*, [larger, other] AS rows, spend * (1 - share) AS exposure,
               least(log10(spend / usual), 2) AS above_usual
        FROM {variants(book)} JOIN {payees(book)} USING (payee)
        WHERE way = 'shifted' AND larger_times = 1 AND digits >= 4"""
    return payment_hits(book, criteria, sql, _describe, scorecard=SLIPPED)


def _describe(case: Candidate) -> Hit:
    facts, large, small = case.facts, case.first, case.last
    amount, meant = case.money(large.spend), case.money(small.spend)
    return case.hit(
        f"{amount} {case.to} is exactly {facts.rate:g} times its {meant}",
        f"{amount} was {case.paid}{on(large)}, and {meant}{on(small)}. The digits are the same, so "
        "the decimal point may have slipped.",
        f"The payee has {facts.alike:,} more such pairs." if facts.alike > 1 else "",
        case.no_credit(),
    )
