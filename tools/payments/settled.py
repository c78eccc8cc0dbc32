"""Payments that depart from the one value that a vendor otherwise always has."""

from ...ledger import Book
from ..habit import chance_sql
from .charges import charges


def departures_sql(book: Book, value: str, prior: float, least_history: int) -> str:
    """Yields a candidate per vendor and stray value, with `settled`, `history` and `resumed`.

    `prior` is the chance of a stray in a book too small to show its own.
    """
    return f"""
        WITH valued AS NOT MATERIALIZED (
            SELECT row_id, payee, day, charges.spend, refunds, {value} AS value
            FROM {charges(book)} JOIN lines USING (row_id)
            WHERE payee IS NOT NULL AND value <> ''
        ), uses AS (
            SELECT payee, value, count(*) AS payments, count(DISTINCT day) AS days,
                   min(row_id) AS first_row, max(row_id) AS last_row
            FROM valued GROUP BY ALL
        ), habits AS (
            SELECT payee, max((payments, -first_row, value, last_row, days)) AS main,
                   sum(payments) AS total, count(*) - 1 AS strays
            FROM uses GROUP BY payee
        ), settled AS (
            SELECT payee, main[1] AS history, main[3] AS settled, main[4] AS last_settled,
                   main[5] AS settled_days, total, strays
            FROM habits WHERE history >= {least_history} AND history >= 0.6 * total AND strays <= 2
        ), overall AS (
            SELECT {chance_sql("greatest(sum(strays) - 1, 0)", "sum(history)", str(prior), 300)} AS rate
            FROM settled
        )
        SELECT list(row_id ORDER BY spend DESC, row_id) AS rows, sum(spend) AS exposure,
               payee, value, settled, history, min(row_id) < last_settled AS resumed,
               {chance_sql("strays - 1", "sqrt(history * settled_days)", "rate", 5)}
                   * count(DISTINCT day) AS chance
        FROM valued JOIN settled USING (payee), overall WHERE value <> settled AND refunds = 0
        GROUP BY payee, value, settled, history, last_settled, settled_days, strays, rate"""
