"""A run of charges at merchants that a card has never used."""

from pydantic import Field

from ....findings import Criteria, Hit
from ....findings.wording import count
from ....ledger import Book
from ...contract import Options, Result, check
from ..habit import chance_sql
from .charges import PAYMENTS, charges
from .hits import Candidate, payment_hits

_LEAST_MERCHANTS, _MOST_MERCHANTS = 4, 20  # more is a payment run


class Bursts(Options):
    within_days: int = Field(default=10, ge=1, le=60, description="Longest burst")


@check(needs=(*PAYMENTS, "party", "date", "unit"))
def card_bursts(book: Book, options: Bursts, criteria: Criteria) -> Result:
    """Find a burst of charges at merchants that a card or unit uses at no other time, above all
    merchants that nobody else in the book uses.

    Innocent explanation: a trip, an event or a new project.

    Next step: ask the cardholder for the receipts, and whether the card was lost or copied.
    """
    days = options.within_days
    # A department takes on many vendors at once far more readily than a card does.
    cards = book.has("category") or any("card" in column.lower() for column in book.units)
    sql = f"""
        WITH visits AS (
            SELECT unit, payee, charges.currency, min(day) AS day, max(day) AS until,
                   count(*) AS charged, min(row_id, 50) AS rows, sum(charges.spend) AS spent,
                   min(category) AS category, max(size)::DECIMAL(9, 4) AS size,
                   count_if(refunds = 0 AND (unit, charges.spend) IN (
                       SELECT (unit, -spend) FROM lines WHERE spend < 0 AND unit IS NOT NULL
                   )) AS reversed
            FROM {charges(book)} JOIN lines USING (row_id)
            WHERE unit IS NOT NULL AND payee IS NOT NULL GROUP BY ALL
        ), weighed AS (
            -- A merchant counts for less when many units use it, or this one uses its like.
            SELECT *, until - day < {days} AND charged <= 10 AS passing,
                   passing::INT * (0.3 + 0.7 / count(*) OVER (PARTITION BY payee))
                   * if(max(until) OVER kind - min(day) OVER kind < {days}, 1, 0.5) AS weight,
                   size - avg(size) OVER (PARTITION BY unit, currency) AS above_usual
            FROM visits WINDOW kind AS (PARTITION BY unit, category)
        ), daily AS (
            SELECT unit, currency, day, sum(weight::DECIMAL(9, 4))::DOUBLE AS weight,
                   count_if(passing) AS merchants
            FROM weighed GROUP BY ALL
        ), windows AS (
            {" UNION ALL ".join(_windows(span) for span in sorted({min(3, days), days}))}
        ), judged AS (
            SELECT *, greatest(book_days - span, 1) AS other_days,
                   span * {chance_sql("total - weight", "other_days", "0.03", 20)} AS expected,
                   -- A geometric tail, since honest purchases come in bunches too.
                   ((expected + 0.4) / (expected + 1.4)) ** (2.5 * weight / (1 + weight / 8))
                       * if(expected > 1, expected, 1) AS chance
            FROM windows, (SELECT least(max(day) - min(day) + 1, 7 * count(DISTINCT day // 7))
                               AS book_days FROM charges)
            WHERE merchants BETWEEN {_LEAST_MERCHANTS} AND {_MOST_MERCHANTS}
              AND weight >= 3 * expected AND book_days >= 2 * span
            QUALIFY row_number() OVER (PARTITION BY unit ORDER BY chance, day, span, currency) = 1
        )
        SELECT list_sort(flatten(list(rows))) AS rows, sum(spent) AS exposure, merchants,
               all_merchants - merchants AS other_merchants, sum(reversed)::INTEGER AS reversals,
               -- Charges well above the card's usual size count for more.
               chance * {1 if cards else 30} * 0.2 ** least(greatest(median(above_usual), 0), 2)
                   * 0.3 ** least(greatest(reversals - 1, 0), 5) AS chance
        FROM judged JOIN weighed ON weighed.unit = judged.unit AND passing
            AND weighed.currency IS NOT DISTINCT FROM judged.currency
            AND weighed.day - judged.day BETWEEN 0 AND span - 1
        WHERE chance < 0.02 GROUP BY judged.unit, merchants, all_merchants, judged.chance"""
    return payment_hits(book, criteria, sql, lambda case: _describe(case, cards))


def _windows(span: int) -> str:
    return f"""
        SELECT unit, currency, day, {span} AS span, sum(weight) OVER burst AS weight,
               sum(merchants) OVER burst AS merchants, sum(weight) OVER card AS total,
               sum(merchants) OVER card AS all_merchants
        FROM daily WINDOW card AS (PARTITION BY unit, currency),
            burst AS (card ORDER BY day RANGE BETWEEN CURRENT ROW AND {span - 1} FOLLOWING)"""


def _describe(case: Candidate, cards: bool) -> Hit:
    facts, first, last = case.facts, case.first, case.last
    when = f"On {first.date}" if first.date == last.date else f"From {first.date} to {last.date}"
    return case.hit(
        f"Burst of charges at {facts.merchants} merchants new to {first.unit}",
        f"{when} it made {count(len(facts.rows), 'charge')}, {case.money(facts.exposure)} in all, "
        f"at merchants that it uses at no other time, such as {first.vendor or first.party}.",
        f"In all the rest of the book it has {count(facts.other_merchants, 'such merchant')}.",
        f"Credits from elsewhere match {facts.reversals} of them, as when a bank upholds a dispute."
        if facts.reversals > 1
        else "",
        subject=first.unit,
        pattern=True,
        at_most="high" if cards else "low",
    )
