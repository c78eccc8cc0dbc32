"""Each card's passing visits to merchants, and how foreign each is to the card and the book."""

from ....ledger import Book

VISIT_DAYS = 7  # a merchant that a card uses over a longer time is one of its habits
_ONLINE = r"(?i)\bwww|\.(com|net|org|info|co|[a-z]{2}$)\b|\*|online|\bweb\b"
# By name or ISO 18245 code: what a thief can order and use from afar.
_REMOTE_TRADES = (
    r"(?i)telecom|direct marketing|digital|dating|software|\bcable|\bgame"
    r"|^(481[246]|4899|5734|581[5-8]|5945|596\d|7273)\b"
)


def visits(book: Book) -> str:
    """A query with a row for each merchant that a card uses within one week and never again.

    `oddness` is 1 for a merchant and a trade that are seen at no other time, 2 if the currency is
    too, and falls as each is more familiar. `weeks` are those in which something is seen at all.
    """
    return f"""
        WITH uses AS MATERIALIZED ({_uses(book)}),
        whole AS (SELECT count(*) AS book_uses, count(DISTINCT week) AS book_weeks FROM uses),
        {_seen("card")}, {_seen("merchant")}, {_seen("card", "trade")},
        {_seen("paid_in")}, {_seen("card", "paid_in")},
        weekends AS (SELECT card, count_if(weekend) AS weekend_uses FROM uses GROUP BY card),
        passing AS (
            SELECT card, merchant, min(day) AS day, min(first_row) AS first_row,
                   arg_min(trade, first_row) AS trade, arg_min(paid_in, first_row) AS paid_in,
                   arg_min(weekend, first_row) AS weekend, sum(charges)::INTEGER AS charges
            FROM uses GROUP BY card, merchant HAVING max(day) - min(day) < {VISIT_DAYS}
        )
        SELECT *, 2 * paid_in_uses < max_uses AND paid_in <> hash(NULL::VARCHAR) AS abroad,
               ((1 / sqrt(card_trade_weeks) + abroad::INT / sqrt(card_paid_in_weeks))
                   / sqrt(merchant_weeks))::DECIMAL(9, 4) AS oddness,
               if(abroad, log10(book_weeks / paid_in_weeks), 0) AS rare_currency,
               if(abroad, log10(card_uses / card_paid_in_uses), 0) AS foreign_currency,
               log10(card_uses / card_trade_uses) AS foreign_trade,
               -- In a short book most merchants are seen once, and it means little.
               if(merchant_weeks = 1, log10(book_uses / lone_uses), 0) AS unknown_merchant,
               if(weekend, log10((card_uses + 7) / (weekend_uses + 2)), 0) AS at_weekend,
               log10(charges) AS charged_again,
               regexp_matches(vendor, '{_ONLINE}') AS online,
               regexp_matches(category, '{_REMOTE_TRADES}') AS remote_trade,
               posted_at::DATE - date > {VISIT_DAYS} AS posted_late
        FROM passing JOIN by_card USING (card) JOIN by_merchant USING (merchant)
            JOIN by_card_trade USING (card, trade) JOIN by_paid_in USING (paid_in)
            JOIN by_card_paid_in USING (card, paid_in) JOIN weekends USING (card)
            JOIN (SELECT row_id AS first_row, vendor, category, date, posted_at FROM lines)
                USING (first_row),
            whole, (SELECT max(paid_in_uses) AS max_uses FROM by_paid_in),
            (SELECT sum(merchant_uses) AS lone_uses FROM by_merchant WHERE merchant_weeks = 1)"""


def charged_in(book: Book) -> str:
    """The column with the currency that the merchant asked for."""
    return "original_currency" if book.has("original_currency") else "currency"


def card_charges(book: Book) -> str:
    """A query of the dated charges to named merchants. With no units, the book is one card."""
    return f"""
        SELECT row_id, spend, currency, hash(unit) AS card, hash(party) AS merchant,
               hash(coalesce(category, account)) AS trade, hash({charged_in(book)}) AS paid_in,
               (date - DATE '1970-01-05')::INTEGER AS day  -- from a Monday
        FROM lines WHERE spend > 0 AND party IS NOT NULL AND date IS NOT NULL
            AND {"unit IS NOT NULL" if book.has("unit") else "true"}"""


def _uses(book: Book) -> str:
    """A use is a day on which a card pays a merchant."""
    return f"""
        SELECT card, merchant, trade, paid_in, day, day // 7 AS week, day % 7 >= 5 AS weekend,
               min(row_id) AS first_row, count(*) AS charges
        FROM ({card_charges(book)}) GROUP BY ALL"""


def _seen(*keys: str) -> str:
    name = "_".join(keys)
    return f"""by_{name} AS (
        SELECT {", ".join(keys)}, count(*) AS {name}_uses, count(DISTINCT week) AS {name}_weeks
        FROM uses GROUP BY ALL)"""
