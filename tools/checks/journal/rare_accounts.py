from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import entries, postings
from ..habit import rarity_sql
from .entries import entry_hit, entry_hits, habit_rarity_sql
from .entries.factors import EVERYDAY, MANY_ALIKE, RARITY
from .entries.usage import legs, seldom_in, usage

CARD = Scorecard(
    "rare_accounts",
    2.5,
    RARITY
    | MANY_ALIKE
    | EVERYDAY
    | {
        "repeated": (-1, "The account has several entries like this"),
        "minor_line": (-1.5, "It is a small part of its entry"),
        "own_account": (-1, "It is one supplier's or customer's account"),
    },
    money=1,
    matter="coding",
)


@check(needs=("journal", "date", "amount", "account"))
def rare_accounts(book: Book, criteria: Criteria) -> Result:
    """Find entries to accounts that are seldom used, or used in one month alone. Opening balances
    and entries made once every year are passed over.

    Innocent explanation: a transaction that is rare by nature, such as a loan or a disposal.

    Next step: ask for the voucher, and who opened the account and why.
    """
    seldom, total = seldom_in(book)
    used = usage(book)
    sql = f"""
        WITH noticed AS (
            SELECT entry_no, row_id, own.account, own.own_account, own.history AS times,
                   hash(own.account, partner.account) AS cause,
                   count(DISTINCT entry_no) OVER (PARTITION BY cause) AS with_partner,
                   own.burst, coalesce(partner.history, 0) AS history,
                   count(DISTINCT own.account) OVER (PARTITION BY partner.account) - 1 AS alike,
                   count(DISTINCT own.account) OVER () / {total} AS rate
            FROM {legs(book)} JOIN {used} AS own USING (coded)
            LEFT JOIN {used} AS partner ON partner.coded = IF(is_debit, credited, debited)
            WHERE (own.history <= {seldom} OR own.burst) AND NOT own.yearly
        )
        SELECT e.* REPLACE (p.currency AS currency), p.account, times, burst,
               row_id AS telling, abs(amount) AS exposure, cause,
               ({rarity_sql("rate")} + {habit_rarity_sql("alike", "noticed.history", "rate")}) / 2
                   AS rarity,
               IF(burst, 0, log2(with_partner)) AS repeated, abs(amount) < size / 4 AS minor_line,
               own_account
        FROM noticed JOIN {postings(book)} AS p USING (entry_no, row_id)
        JOIN {entries(book)} AS e USING (entry_no)"""
    return entry_hits(book, criteria, CARD, sql, lambda entry: _describe(entry, seldom, total))


def _describe(entry: Row, seldom: int, total: int) -> Hit:
    return entry_hit(
        entry,
        f"Account {entry.account} was used in one month only"
        if entry.burst and entry.times > seldom
        else f"Seldom-used account {entry.account}",
        f"{entry.account} appears in {entry.times} of the book's {total:,} entries"
        + (", all within a month." if entry.burst and entry.times > 1 else "."),
        subject=entry.account,
    )
