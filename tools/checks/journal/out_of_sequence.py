from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import entries, postings
from ..habit import rarity_sql
from .entries import entry_hit, entry_hits, numbered
from .entries.factors import RARITY

NEIGHBOURS = 30
LEAST_DAYS = 45
MOST = 0.05  # with more of a range out of order, its numbers do not follow time
CARD = Scorecard("out_of_sequence", 2, RARITY)


@check(needs=("journal", "date", "amount", "entry"))
def out_of_sequence(book: Book, criteria: Criteria) -> Result:
    """Find an entry dated long before those numbered around it. Numbers are given out as entries
    are keyed, so this shows backdating where the export has no time of entry.

    Innocent explanation: a document that arrived late and was given its own date.

    Next step: ask for the system's log of when the entry was created, and by whom.
    """
    sql = f"""
        WITH in_order AS (
            SELECT entry_no, range_no, coalesce(posted_at::DATE, date) AS day,
                   count(*) OVER (PARTITION BY range_no) AS range_size,
                   (row_number() OVER (PARTITION BY range_no ORDER BY number, entry_no) - 1)
                       * greatest(1, range_size // {NEIGHBOURS}) // range_size AS block
            FROM {numbered(book)} JOIN {postings(book)} USING (row_id)
            JOIN {entries(book)} USING (entry_no) WHERE NOT carried_over
        ), blocks AS (
            SELECT range_no, block, quantile_disc(day, 0.5) AS around,
                   quantile_disc(day, 0.8) - around AS spread
            FROM in_order WHERE range_size >= 10 GROUP BY ALL
        ), clocks AS (
            -- A block may straddle a pause, so an entry must be behind the block before it too.
            SELECT *, coalesce(lag(around) OVER (PARTITION BY range_no ORDER BY block), around)
                       AS before
            FROM blocks
        ), behind AS (
            SELECT entry_no, range_no, range_size, around, hash(range_no, block, day) AS cause
            FROM in_order JOIN clocks USING (range_no, block)
            WHERE around - day > {LEAST_DAYS} + 2 * spread AND before - day > {LEAST_DAYS} / 3
            QUALIFY count(*) OVER (PARTITION BY range_no) <= greatest(1, {MOST} * range_size)
        )
        SELECT *, size AS exposure,
               {rarity_sql("count(*) OVER (PARTITION BY range_no) / range_size")} AS rarity
        FROM behind JOIN {entries(book)} USING (entry_no)"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    return entry_hit(
        entry,
        f"Entry {entry.entry} is dated long before those numbered around it",
        f"The entries numbered around it were made about {entry.around}, "
        f"{(entry.around - entry.date).days} days after its date.",
    )
