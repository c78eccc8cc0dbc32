"""An amount that is exactly ten or a hundred times another that the vendor was paid."""

from ....findings import Criteria, Hit
from ....findings.wording import count
from ....ledger import Book
from ...contract import Result, check
from ..habit import chance_sql
from .charges import PAYMENTS, charges, payees
from .hits import Candidate, on, payment_hits

_LEAST_DIGITS = 4  # in fewer, such as 250.00 and 2,500.00, a match means nothing


@check(needs=(*PAYMENTS, "party"))
def slipped_decimals(book: Book, criteria: Criteria) -> Result:
    """Find a payment with the very digits of another to the same vendor, but ten or a hundred times
    as large. This shows a slipped decimal point even where the vendor has other bills as large.

    Innocent explanation: ten or a hundred of an item that was also bought singly.

    Next step: agree both amounts to their invoices, and see whether they are for the same bill.
    """
    book_rate = chance_sql("count(*) OVER () - 1", "book_amounts", "1e-3", lean=1000)
    habit = chance_sql("alike", "amounts", book_rate, lean=50)
    sql = f"""
        WITH suspects AS (
            SELECT row_id, payee, spend, day, details, factor, spend * shift AS meant
            FROM {charges(book)}, (VALUES (10, 0.1), (100, 0.01)) AS slips(factor, shift)
            WHERE times = 1 AND refunds = 0 AND meant % 0.01 = 0
        ), matched AS (
            SELECT suspects.* REPLACE (other.spend AS meant),
                   other.row_id AS original, other.times AS paid_before,
                   abs(suspects.day - other.day) AS gap,
                   suspects.details = other.details AS same_details,
                   length(trim(replace(other.spend::TEXT, '.', ''), '0')) AS digits
            FROM suspects JOIN charges AS other
                ON other.payee = suspects.payee AND other.spend = meant
            WHERE digits >= {_LEAST_DIGITS}
            QUALIFY row_number() OVER (
                PARTITION BY suspects.row_id ORDER BY same_details DESC, gap, original) = 1
        ), counted AS (
            SELECT *, count(*) OVER (PARTITION BY payee) - 1 AS alike FROM matched
        )
        SELECT [row_id, original] AS rows, spend - meant AS exposure, factor, alike, amounts,
               {habit} * 0.1 * if(same_details, 1, 20) * if(factor = 10, 1, 0.2)
                   * if(digits > {_LEAST_DIGITS}, 1, 3) * sqrt(paid_before * (1 + gap / 30))
                   * greatest(1, 5 * usual / spend) AS chance
        FROM counted JOIN {payees(book)} USING (payee),
             (SELECT sum(amounts) AS book_amounts FROM payees)"""
    return payment_hits(book, criteria, f"FROM ({sql}) WHERE chance < 0.002", _describe)


def _describe(case: Candidate) -> Hit:
    facts, large, small = case.facts, case.first, case.last
    amount, meant = case.money(large.spend), case.money(small.spend)
    return case.hit(
        f"{amount} to {case.payee} is exactly {facts.factor} times its {meant}",
        f"{amount} was paid{on(large)}, and {meant}{on(small)}. The digits are the same, so the "
        "decimal point may have slipped.",
        f"Of this payee's {count(facts.amounts - 2, 'other amount')}, "
        f"{f'{facts.alike:,}' if facts.alike else 'none'} matched another in this way."
        if facts.amounts > 2
        else "This payee has no other amounts to judge by.",
        "No credit for this amount followed.",
    )
