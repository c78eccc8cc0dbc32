from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import money
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import accounts, entries, postings
from ..habit import rarity_sql
from .entries import entry_hit, entry_hits

LEAST_TIMES, LEAST_SHARE = 4, 0.03  # of the entries, for a rate to be one of the book's own
MARGIN = 1.15
CARD = Scorecard(
    "tax_rates",
    3.5,
    {
        "rarity": (1, "Few entries exceed the book's rates"),
        "all_tax": (-2, "Most of the entry is tax, as on an import or a late claim"),
    },
    money=0.25,
)


@check(needs=("journal", "date", "amount", "account"))
def tax_rates(book: Book, criteria: Criteria) -> Result:
    """Find a purchase or sale whose tax is a larger share than any rate that the book uses.

    Innocent explanation: the entry also holds the tax of another document, or a second tax.

    Next step: agree the net sum and the tax to the invoice, and check the tax return.
    """
    sql = f"""
        WITH taxed AS MATERIALIZED (
            SELECT entry_no, kind, size, arg_max(row_id, (abs(amount), row_id)) AS telling,
                   sum(IF(kind = 'sale', -amount, amount)) AS tax, tax / (size - tax) AS rate
            FROM {postings(book)} JOIN {entries(book)} USING (entry_no)
            WHERE account IN (SELECT account FROM {accounts(book)} WHERE nature = 'tax')
              AND kind IN ('purchase', 'sale')
            GROUP BY entry_no, kind, size HAVING tax > 0 AND tax < size
        ), rates AS (
            SELECT kind, round(rate, 3) AS usual, count(*) AS times,
                   sum(times) OVER (PARTITION BY kind) AS history
            FROM taxed GROUP BY kind, usual
        ), highest AS (
            SELECT kind, max(usual) AS highest, history FROM rates
            WHERE times >= greatest({LEAST_TIMES}, {LEAST_SHARE} * history)
            GROUP BY kind, history HAVING sum(times) > history / 2
        )
        SELECT e.*, telling, tax, rate, highest, history, hash(entry_no) AS cause,
               (tax - e.size * highest / (1 + highest))::DECIMAL(38, 2) AS exposure,
               {rarity_sql("count(*) OVER (PARTITION BY e.kind) / history")} AS rarity,
               rate > 1 AS all_tax
        FROM taxed JOIN highest USING (kind) JOIN {entries(book)} AS e USING (entry_no)
        WHERE rate > {MARGIN} * highest AND exposure > 0.02"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    return entry_hit(
        entry,
        f"Tax of {entry.rate:.1%} on a {entry.kind} of {money(entry.size, entry.currency)}",
        f"Its tax of {money(entry.tax, entry.currency)} is {entry.rate:.1%} of the rest.",
        f"The highest rate in regular use on {entry.history:,} taxed {entry.kind}s is "
        f"{entry.highest:.1%}.",
        subject=entry.party,
    )
