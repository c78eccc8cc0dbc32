"""Payments that depart from the one value that a vendor otherwise always has."""

from ....findings.wording import count
from ....ledger import Book
from ..habit import chance_sql
from .charges import charges
from .hits import Candidate, on


def departures_sql(book: Book, role: str, prior: float, least_history: int) -> str:
    """Yields a candidate per vendor and stray `value`, with `settled`, `history` and `resumed`.

    `prior` is the chance of a stray in a book too small to show its own.
    """
    book_rate = chance_sql("greatest(sum(strays) - 1, 0)", "sum(history)", str(prior), 300)
    return f"""
        WITH valued AS NOT MATERIALIZED (
            SELECT row_id, payee, day, charges.spend, refunds, {role} AS value
            FROM {charges(book)} JOIN lines USING (row_id)
            WHERE payee IS NOT NULL AND value IS NOT NULL
        ), spellings AS MATERIALIZED (
            SELECT payee, value, count(*) AS payments, count(DISTINCT day) AS days,
                   max(row_id) AS last_row, regexp_replace(upper(value), '[ .-]', '', 'g') AS bare
            FROM valued GROUP BY payee, value
        ), uses AS (
            SELECT payee, bare, sum(payments) AS payments, max(last_row) AS last_row,
                   min(value) AS value, max(days) AS days
            FROM spellings GROUP BY payee, bare
        ), habits AS (
            SELECT payee, max((payments, value, bare, last_row, days)) AS main,
                   sum(payments) AS total, count(*) - 1 AS strays
            FROM uses GROUP BY payee
        ), settled AS (
            SELECT payee, main[1] AS history, main[2] AS settled, main[3] AS settled_bare,
                   main[4] AS last_settled, main[5] AS settled_days, strays
            FROM habits WHERE history >= {least_history} AND history >= 0.6 * total AND strays <= 2
        )
        SELECT list(row_id ORDER BY spend DESC, row_id) AS rows, sum(spend) AS exposure,
               min(value) AS value, settled, history, min(row_id) < last_settled AS resumed,
               {chance_sql("strays - 1", "sqrt(history * settled_days)", "rate", 5)}
                   * count(DISTINCT day) AS chance
        FROM settled JOIN spellings USING (payee) JOIN valued USING (payee, value),
             (SELECT {book_rate} AS rate FROM settled)
        WHERE bare <> settled_bare AND refunds = 0
        GROUP BY payee, bare, settled, history, last_settled, settled_days, strays, rate"""


def departure_reasons(case: Candidate) -> tuple[str, str]:
    facts, row = case.facts, case.first
    return (
        f"{count(len(facts.rows), 'payment')} went to {facts.value}, "
        f"{'the largest ' if len(facts.rows) > 1 else ''}{case.money(row.spend)}{on(row)}.",
        f"The vendor's {facts.history:,} usual payments went to {facts.settled}.",
    )
