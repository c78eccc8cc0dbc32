"""One bill paid at two amounts: without tax and with it, or once with a slip of the keys."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ..candidates import BILLS, Candidate, in_any_book, on, payment_hits, together
from .variants import COMMON_RATES, variants

_WITHIN_DAYS = 90
MATCH_FACTORS = {
    "rarity": (1.5, "So exact a match is unlikely by chance"),
    "same_invoice": (3, "They carry one invoice number"),
    "other_details": (-1.5, "The two are coded or described differently"),
    "recurs": (-2, "The payee is often paid one of the amounts"),
    "habit": (-2, "The payee's bills often match like this"),
    "apart": (-0.5, "The time between them"),
    "same_day": (-1, "They are on one day"),
}
_FACTORS = MATCH_FACTORS | {
    "other_invoice": (-1, "Their invoice numbers differ"),
    "whole_months": (-1, "They are whole months apart"),
}
TAXED = in_any_book(
    Scorecard(
        "net_and_gross",
        base=1,
        factors=_FACTORS
        | {
            "common_rate": (0.5, "The rate is a common standard rate"),
            "one_rate": (-2.5, "The payee's other amounts are multiples of the same rate"),
            "weeks": (-1.5, "They are as four weeks to five"),
            "round_price": (-1, "The smaller amount is a round figure"),
        },
        crowding=-2,
        matter="repeat",
    )
)
MISKEYED = in_any_book(
    Scorecard(
        "miskeyed",
        base=1.5,
        factors=_FACTORS
        | {
            "one_digit": (-1, "Only one digit differs"),
            "drift": (-2, "The difference is tiny, as when a fee drifts"),
        },
        crowding=-2,
        matter="repeat",
    )
)
_SLIPS = {
    "swapped": "two digits swapped",
    "changed": "one digit changed",
    "dropped": "one digit more or less",
}


@check(needs=(*BILLS, "party", "date"))
def reworked_amounts(book: Book, criteria: Criteria) -> Result:
    """Find a bill paid twice at different amounts. One may be the other plus tax, or the other
    with digits swapped, changed or dropped.

    Innocent explanation: two bills whose amounts happen to be related, or a price rise.

    Next step: ask for the invoice behind each payment, and see whether it is the same one.
    """
    pairs = f"""
        SELECT *, [greatest(larger, other), least(larger, other)] AS rows,
               spend * share AS exposure,
               gap > 20 AND (gap + 3) % 30.4 < 6 AS whole_months, way = 'changed' AS one_digit,
               rate IN {COMMON_RATES} AS common_rate, other_digits <= 3 AS round_price,
               share > 0.999 AS drift, rate = 25 AS weeks
        FROM {variants(book)}
        WHERE bought AND NOT one_document
          AND (same_invoice AND gap > 0 OR gap <= {_WITHIN_DAYS} AND rarity > 1)"""
    slipped = f"{pairs} AND way IN {tuple(_SLIPS)} AND abs(share - 0.1) > 1e-4"
    return together(
        payment_hits(book, criteria, f"{pairs} AND way = 'taxed'", _describe, scorecard=TAXED),
        payment_hits(book, criteria, slipped, _describe, scorecard=MISKEYED),
    )


def _describe(case: Candidate) -> Hit:
    facts, later, earlier = case.facts, case.first, case.last
    one, other = case.money(earlier.spend), case.money(later.spend)
    if facts.way == "taxed":
        relation = f"{facts.rate:g}% apart"
        meaning = f"The larger is the smaller plus {facts.rate:g}%, as if net and then with tax."
    else:
        relation = f"with {_SLIPS[facts.way]}"
        meaning = f"One is the other {relation}, as if one bill had been keyed twice."
    return case.hit(
        f"{one} and {other} {case.paid} {case.to}, {relation}",
        f"{one} was {case.paid}{on(earlier)}, and {other}{on(later)}. {meaning}",
        f"Each carries invoice number {later.invoice}." if facts.same_invoice else "",
        f"The invoice numbers differ: {earlier.invoice} and {later.invoice}."
        if facts.other_invoice
        else "",
        f"The payee has {facts.alike:,} more such pairs." if facts.alike > 1 else "",
    )
