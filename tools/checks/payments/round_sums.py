"""Round sums to a vendor whose bills are otherwise never round."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...profiles.bills import amount_at, round_sql
from ...profiles.parties import payees
from ..candidates import PAYMENTS, Candidate, in_any_book, on, payment_hits
from ..habit import chance_sql, rarity_sql

OUT_OF_CHARACTER = in_any_book(
    Scorecard(
        "round_sums",
        base=0,
        factors={
            "rarity": (1, "This payee's other bills are seldom round"),
            "several": (2.5, "There are several"),
            "very_round": (0.5, "They have a single digit before the zeros"),
            "above_usual": (1, "They are far above the payee's usual amount"),
            "new_coding": (-1, "They are coded unlike the payee's other bills"),
        },
        crowding=-2.5,
        matter="size",
    )
)


@check(needs=(*PAYMENTS, "party"))
def round_sums(book: Book, criteria: Criteria) -> Result:
    """Find large round sums paid to a vendor whose other bills are worked out to the cent. Invented
    invoices, advances and kickbacks tend to be round.

    Innocent explanation: a deposit, a payment on account, or an agreed price.

    Next step: ask for the invoice behind each, and for what was delivered.
    """
    habit = chance_sql("round_amounts - sums", "amounts - sums", "0.2", lean=2)
    sql = f"""
        WITH marked AS MATERIALIZED (
            SELECT row_id, payee, spend, digits, details, amounts, round_amounts, usual,
                   {round_sql(book)} AS is_round
            FROM {payees(book)} JOIN bills USING (payee)
            WHERE round_amounts BETWEEN 1 AND 8 AND amounts - round_amounts >= 6
              AND amounts >= 2 * round_amounts AND refunds = 0 AND times <= 3
        )
        SELECT list(row_id ORDER BY spend DESC, row_id) AS rows, sum(spend) AS exposure, amounts,
               round_amounts, count(DISTINCT spend) AS sums,
               least({rarity_sql(habit)}, 2) AS rarity,
               log10(least(sums, 5)) AS several, avg((digits = 1)::INT) AS very_round,
               least(log10(min(spend) / usual), 1.5) AS above_usual,
               avg(((payee, details) NOT IN (
                   SELECT (payee, details) FROM marked WHERE NOT is_round))::INT) AS new_coding
        FROM marked WHERE is_round AND spend >= greatest(usual, {amount_at(book, 0.6)})
        GROUP BY payee, amounts, round_amounts, usual
        HAVING rarity >= 1 AND (sums > 1 OR above_usual >= 0.5)"""
    return payment_hits(book, criteria, sql, _describe, scorecard=OUT_OF_CHARACTER)


def _describe(case: Candidate) -> Hit:
    facts, row = case.facts, case.first
    several = len(facts.rows) > 1
    return case.hit(
        f"{case.payments(len(facts.rows), 'round')} {case.to}, whose bills are seldom round",
        f"{'The largest' if several else 'It'} is {case.money(row.spend)}{on(row)}."
        + (f" They come to {case.money(facts.exposure)}." if several else ""),
        f"{facts.amounts - facts.round_amounts:,} of the payee's {facts.amounts:,} different "
        "amounts are not round.",
    )
