"""Pairs of one payee's bills in which one amount is the other reworked: taxed, or miskeyed."""

from ....ledger import Book
from ...profiles.bills import band_sql, coins_sql
from ...profiles.parties import payees
from ..habit import rarity_sql
from .exact_bills import exact_bills

TAX_RATES = (*range(5, 11), 6.25, 7.25, 7.5, 7.7, 8.1, 8.25, 8.6, 8.875, *range(12, 26), 17.5)
COMMON_RATES = (13, 15, 19, 20, 21)
_DIGIT = "(coins // place % 10)"
_NEXT = "(coins // (10 * place) % 10)"
# Each way gives the smaller amount, in coins, from the larger, and how many such ways were tried.
_WAYS = {
    "swapped": (f"coins - 9 * place * ({_NEXT} - {_DIGIT})", "digits - 1"),
    "dropped": ("coins // (10 * place) * place + coins % place", "digits"),
}


def variants(book: Book) -> str:
    """A table with the `larger` bill, the `other`, their `way` and the factors of the match."""
    return book.derive(
        "variants",
        f"""WITH guesses AS ({_guesses_sql(book)}), others AS MATERIALIZED (
            SELECT row_id, payee, day, details, reference, document, times, digits,
                   {band_sql(5)} AS band, {coins_sql(book)} AS coins
            FROM bills WHERE refunds = 0 AND payee IN (SELECT payee FROM exact_bills)
        ), matched AS (
            SELECT larger.row_id AS larger, other.row_id AS other, payee, way, rate, tries,
                   larger.spend, larger.day, larger.credits, larger.bought, larger.digits,
                   larger.times * other.times AS times, larger.times AS larger_times,
                   abs(larger.day - other.day) AS gap,
                   larger.details <> other.details AS other_details,
                   coalesce(larger.reference = other.reference, false) AS same_invoice,
                   coalesce(larger.reference <> other.reference, false) AS other_invoice,
                   coalesce(larger.document = other.document, false) AS one_document,
                   other.digits AS other_digits, other.coins, other.band,
                   other.coins / larger.coins AS share
            FROM guesses JOIN others AS other USING (payee, coins)
            JOIN exact_bills AS larger ON larger.row_id = guesses.row_id
            WHERE other.row_id <> larger.row_id AND least(larger.times, other.times) = 1
              AND other.digits + larger.digits >= if(way = 'taxed', 5, 6)
            QUALIFY row_number() OVER (
                PARTITION BY payee, larger.coins, other.coins, way = 'shifted'
                ORDER BY same_invoice DESC, other_details, gap, tries, larger.row_id, other.row_id,
                    way, rate) = 1
        ), rated AS (
            -- Fifteen days and eighteen at one daily rate are 20% apart too.
            SELECT larger, other, true AS one_rate
            FROM matched JOIN (SELECT DISTINCT payee, coins AS third FROM others
                               SEMI JOIN (FROM {payees(book)} WHERE amounts <= 300) USING (payee))
                USING (payee)
            WHERE way = 'taxed' AND 40 * gcd(coins, third) >= coins
              AND third NOT IN (coins, round(coins / share))
            GROUP BY larger, other
        ), bands AS (
            SELECT payee, band, count(*) AS like_sized
            FROM others SEMI JOIN matched USING (payee) GROUP BY ALL
        )
        SELECT *, count(*) OVER (PARTITION BY payee, way) - 1 AS alike, log10(1 + alike) AS habit,
               {rarity_sql("tries * like_sized / 10 ** (least(digits, other_digits + 1, 7) - 1)")}
                   AS rarity,
               log10(1 + gap) AS apart, gap = 0 AS same_day, log10(times) AS recurs
        FROM matched JOIN bands USING (payee, band) LEFT JOIN rated USING (larger, other)""",
    )


def _guesses_sql(book: Book) -> str:
    rates = ", ".join(map(str, TAX_RATES))
    places = f"""{exact_bills(book)}, (SELECT (10 ** unnest(range(10)))::BIGINT AS place)
                 WHERE place <= coins"""
    ways = [
        f"""SELECT row_id, payee, round(coins / (1 + rate / 100))::BIGINT AS coins, 'taxed' AS way,
                   rate::DOUBLE AS rate,
                   if(rate IN {COMMON_RATES}, {len(COMMON_RATES)}, {len(TAX_RATES)}) AS tries
            FROM exact_bills, (SELECT unnest([{rates}]) AS rate)""",
        """SELECT row_id, payee, coins // rate, 'shifted', rate, 2
           FROM exact_bills, (VALUES (10), (100)) AS shifts(rate) WHERE coins % rate = 0""",
        f"""SELECT row_id, payee, coins - place * less, 'changed', NULL, 9 * digits
            FROM (SELECT row_id, payee, coins, digits, place,
                         unnest(range(1, {_DIGIT} + 1)) AS less FROM {places})""",
        *(
            f"""SELECT row_id, payee, {smaller} AS smaller, '{way}', NULL, {tries}
                FROM {places} AND smaller < coins"""
            for way, (smaller, tries) in _WAYS.items()
        ),
    ]
    return " UNION ALL ".join(ways)
