"""Bills that depart from the one value that a payee otherwise always has."""

from ....ledger import Book
from ...profiles.bills import bills, items
from ..candidates import Candidate, on
from ..habit import chance_sql, rarity_sql

DEPARTURE_FACTORS = {
    "rarity": (1, "This payee seldom departs from its habit"),
    "resumed": (1, "Later bills follow the habit again"),
    "persists": (-1.5, "It happened on several days"),
}


def departures_sql(book: Book, value: str, usual_rate: float, least_history: int) -> str:
    """Yields a candidate per payee and stray `value`, with `settled`, `history` and the factors.

    `usual_rate` is how often bills stray, in a book too small to show its own.
    """
    book_rate = chance_sql("greatest(sum(strays) - 1, 0)", "sum(history)", str(usual_rate), 300)
    habit = chance_sql("strays - 1", "sqrt(history * settled_days)", "rate", 5)
    return f"""
        WITH valued AS NOT MATERIALIZED (
            SELECT row_id, bills.payee, day, bills.spend, refunds, {value} AS value
            FROM {bills(book)} JOIN {items(book)} USING (row_id)
            WHERE bills.payee IS NOT NULL AND value IS NOT NULL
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
        SELECT list(row_id ORDER BY spend DESC, row_id) AS rows, sum(spend) AS exposure, payee,
               min(value) AS value, settled, history, min(row_id) < last_settled AS resumed,
               least({rarity_sql(habit)}, 4) AS rarity, log10(count(DISTINCT day)) AS persists
        FROM settled JOIN spellings USING (payee) JOIN valued USING (payee, value),
             (SELECT {book_rate} AS rate FROM settled)
        WHERE bare <> settled_bare AND refunds = 0
        GROUP BY payee, bare, settled, history, last_settled, settled_days, strays, rate"""


def departure_reasons(case: Candidate) -> tuple[str, str]:
    facts, row = case.facts, case.first
    return (
        f"{case.payments(len(facts.rows))} went to {facts.value}, "
        f"{'the largest ' if len(facts.rows) > 1 else ''}{case.money(row.spend)}{on(row)}.",
        f"The payee's {case.payments(facts.history, 'usual')} went to {facts.settled}.",
    )
