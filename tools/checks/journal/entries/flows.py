"""How routine it is for a journal to move money as each of its unusual entries does."""

from .....findings import Criteria
from .....findings.wording import count
from .....ledger import Book, Row
from ....profiles.journal import entries, opposites
from ...habit import chance_sql, rarity_sql
from .closes import closes

CLOSING_DAYS, OPENING_DAYS = 20, 15
VOIDED_WITHIN = 7  # days
FACTORS = {
    "rarity": (0.5, "Few entries move money this way"),
    "odd_for_source": (0.5, "Its journal or type seldom does this"),
    "routine": (-3, "These accounts do this in other months too"),
    "above_routine": (1, "Larger than is usual between these accounts"),
    "before_year_end": (1, "Shortly before a year end"),
    "undoes": (-1, "It reverses an earlier entry"),
    "opens_book": (-2.5, "It may reverse an entry from before the book begins"),
    "guessed": (-1, "What an account is for is guessed from its use"),
}


def flows(book: Book, criteria: Criteria) -> str:
    """SQL for the entries that are no everyday business and void no other, with `FACTORS`."""
    table = entries(book)
    flow = "hash(debit_nature, credit_nature)"
    measured = book.derive(
        "journal_flows",
        f"""WITH unusual AS MATERIALIZED (
            SELECT entry_no, date, size, {flow} AS flow, hash(source) AS book_part,
                   hash(debit_account, credit_account, currency) AS pair
            FROM {table} WHERE kind = 'other' AND NOT carried_over
        ), pairs AS (
            SELECT pair, count(*) AS pair_entries, count(DISTINCT last_day(date)) AS pair_months,
                   quantile_disc(size, 0.5) AS pair_usual,
                   count(DISTINCT year(date)) > 1 AND min(month(date)) = max(month(date)) AS yearly
            FROM unusual GROUP BY pair
        ), whole AS (
            SELECT count(*) AS total, count(DISTINCT last_day(date)) AS book_months,
                   min(date) AS first_day
            FROM {table}
        ), counted AS (
            -- Entries between one pair of accounts in one month are one occasion.
            SELECT entry_no, date, size, pair, book_part, original_date,
                   count(DISTINCT (pair, last_day(date))) OVER (PARTITION BY flow) AS occasions,
                   count(DISTINCT (pair, last_day(date))) OVER (PARTITION BY flow, book_part) - 1
                       AS in_part
            FROM unusual LEFT JOIN {opposites(book)} USING (entry_no)
        )
        SELECT entry_no, pair, pair_entries, pair_months, pair_usual, book_months, original_date,
               original_date IS NOT NULL AS undoes, date - first_day < {OPENING_DAYS} AS opens_book,
               least({rarity_sql("occasions / total")}, 3) AS rarity,
               IF(part_entries < total,
                  least({rarity_sql(chance_sql("in_part", "part_entries", "0.1"))}, 2), 1)
                   AS odd_for_source,
               IF(yearly, 1, (pair_months - 1) / greatest(least(book_months, 12), pair_months))
                   AS routine,
               least(log10(greatest(size / pair_usual, 1)), 2) AS above_routine
        FROM counted JOIN pairs USING (pair)
        JOIN (SELECT hash(source) AS book_part, count(*) AS part_entries FROM {table} GROUP BY ALL)
            USING (book_part), whole
        WHERE coalesce(date - original_date > {VOIDED_WITHIN}, true)""",
    )
    return f"""
        SELECT *, size AS exposure,
               coalesce(close_date - date < {CLOSING_DAYS}, false) AS before_year_end,
               debit_guessed OR credit_guessed AS guessed
        FROM {table} JOIN {measured} USING (entry_no)
        ASOF LEFT JOIN (SELECT close_date, close_name FROM {closes(book, criteria)} WHERE ends_year)
            ON close_date >= date"""


def how_routine(entry: Row) -> list[str]:
    """Sentences for a row of `flows`."""
    told = ["No other entry is chiefly between these accounts in this direction."]
    if entry.pair_entries > 1:
        told = [
            f"The book has {entry.pair_entries:,} such entries between these accounts, in "
            f"{entry.pair_months} of its {count(entry.book_months, 'month')}."
        ]
    if entry.undoes:
        told.append(f"It is the exact opposite of an entry of {entry.original_date}.")
    for account, guessed in (
        (entry.debit_account, entry.debit_guessed),
        (entry.credit_account, entry.credit_guessed),
    ):
        if guessed:
            told.append(f"What {account} is for is guessed from how it is used.")
    if entry.before_year_end:
        told.append(f"It falls in the last days before the {entry.close_name}, {entry.close_date}.")
    return told
