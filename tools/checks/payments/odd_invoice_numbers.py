"""An invoice number that is not in its vendor's style."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...profiles.bills import amount_at
from ...profiles.parties import payees
from ..candidates import PAYMENTS, Candidate, in_any_book, on, payment_hits
from ..families.settled import DEPARTURE_FACTORS, departures_sql

_STYLE = r"""regexp_replace(bills.invoice_key, '\d+', '9', 'g')
    || ' ' || round(log2(strlen(bills.invoice_key)))::INT"""
_MOST_BILLS = 200  # a vendor with more has several billing systems
OUT_OF_STYLE = in_any_book(
    Scorecard(
        "odd_invoice_number",
        base=0,
        factors=DEPARTURE_FACTORS
        | {
            "persists": (0, "It happened on several days"),
            "above_usual": (1, "It is far above the payee's usual amount"),
        },
        crowding=-2.5,
    )
)


@check(needs=(*PAYMENTS, "party", "invoice_key"))
def odd_invoice_numbers(book: Book, criteria: Criteria) -> Result:
    """Find a large bill whose invoice number is unlike the vendor's others. Someone who invents
    an invoice in a real vendor's name seldom knows how it numbers them.

    Innocent explanation: a deposit, a manual invoice, or a number that was keyed in part.

    Next step: ask the vendor whether it issued that invoice.
    """
    which = f"""closely_read AND payments BETWEEN 9 AND {_MOST_BILLS}
                AND largest >= {amount_at(book, 0.9)}"""
    style = f"if(bills.payee IN (SELECT payee FROM {payees(book)} WHERE {which}), {_STYLE}, NULL)"
    sql = f"""
        SELECT departures.*, least(log10(exposure / len(rows) / usual), 1.5) AS above_usual
        FROM ({departures_sql(book, style, usual_rate=5e-3, least_history=8)}) AS departures
        JOIN payees USING (payee)
        WHERE len(rows) <= 1 + history // 4 AND len(rows) <= 5 AND resumed AND above_usual >= 0"""
    return payment_hits(book, criteria, sql, _describe, scorecard=OUT_OF_STYLE)


def _describe(case: Candidate) -> Hit:
    facts, row = case.facts, case.first
    more = len(facts.rows) - 1
    return case.hit(
        f"Invoice {row.invoice} is not numbered like the others of {case.payee}",
        f"{case.money(row.spend)} was paid on it{on(row)}. {facts.history:,} of the vendor's "
        "invoice numbers share another length or pattern of letters and digits.",
        f"{case.payments(more, 'more')} in this style brought the total to "
        f"{case.money(facts.exposure)}."
        if more
        else "",
    )
