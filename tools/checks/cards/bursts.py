"""A card's passing visits, gathered into bursts."""

from collections.abc import Iterable

from ....ledger import Book
from .visits import card_charges, visits

ODD = 0.2  # the oddness from which a visit can be part of a burst
FEWEST_WEEKS = 3  # in a shorter book, no merchant can be told from a habit


def bursts(book: Book, days: int, traits: Iterable[str]) -> str:
    """Each odd visit joins the oddest run of `days` that holds it. The others stand alone.

    A burst has the mean of each of its visits' `traits`. Its rows start with one for each merchant.
    """
    means = ", ".join(f"avg(coalesce({t}::DECIMAL(9, 4), 0)) AS {t}" for t in traits)
    return f"""
        WITH runs AS (
            SELECT *, sum(if(oddness >= {ODD}, oddness, 0)) OVER (
                          PARTITION BY card ORDER BY day
                          RANGE BETWEEN CURRENT ROW AND {days - 1} FOLLOWING) AS ahead,
                   count(*) OVER (PARTITION BY card) AS card_visits
            FROM ({visits(book)}) WHERE book_weeks >= {FEWEST_WEEKS}
        ), placed AS MATERIALIZED (
            SELECT *, if(oddness < {ODD}, merchant, hash(arg_max(day, (ahead, day)) OVER (
                          PARTITION BY card ORDER BY day RANGE {days - 1} PRECEDING))) AS run,
                   row_number() OVER (ORDER BY oddness DESC, rare_currency DESC,
                                      foreign_trade DESC, first_row) AS telling
            FROM runs
        ), credits AS (
            SELECT hash(unit) AS card, hash(party) AS merchant, -spend AS spend
            FROM lines WHERE spend < 0
        ), charged AS (
            SELECT *, row_number() OVER (
                          PARTITION BY card, merchant ORDER BY spend DESC, row_id) AS turn,
                   (card, spend) IN (SELECT (card, spend) FROM credits)
                       AND (merchant, spend) NOT IN (SELECT (merchant, spend) FROM credits)
                       AS credited
            FROM ({card_charges(book)}) JOIN (SELECT card, merchant, run, telling FROM placed)
                USING (card, merchant)
        ), cited AS (
            SELECT card, run, list(row_id ORDER BY turn, telling) AS rows,
                   if(min(hash(currency)) = max(hash(currency)), sum(spend), NULL) AS exposure,
                   count(DISTINCT spend) FILTER (credited) AS credits,
                   log10(greatest(credits, 1)) AS credited_back
            FROM charged GROUP BY card, run
        ), bursts AS (
            SELECT card, run, count(*) AS merchants, max(day) - min(day) + 1 AS span,
                   max(card_visits) - merchants AS other_merchants,
                   greatest(7 * max(book_weeks) - span, 1) AS other_days,
                   span * (other_merchants + 1) / other_days AS expected,
                   arg_min({{
                       'card_uses': card_uses, 'card_trade_uses': card_trade_uses,
                       'paid_in_weeks': paid_in_weeks, 'book_weeks': book_weeks,
                       'abroad': abroad
                   }}, telling) AS oddest,
                   count_if(merchant_weeks = 1) AS unknown_merchants,
                   max(rare_currency) AS rare_currency,
                   least(log10(merchants), 1) AS new_merchants, {means}
            FROM placed GROUP BY card, run
        )
        -- How rare so many are, by a geometric tail, since honest purchases come in bunches too.
        SELECT *, least((merchants - 1) * log10(1 + 1 / expected), 8) AS burst
        FROM bursts JOIN cited USING (card, run)"""
