from ....findings import Criteria, Hit
from ....ledger import Book, Row
from ...contract import Result, check
from .entries import entries, entry_hit, entry_hits, settled_chance_sql
from .entries.usage import accounts, legs, seldom_in

HOLDING = "suspense|miscellaneous|uncategori[sz]ed|ask my accountant|write.?off|attente"


@check(needs=("journal", "date", "amount", "account"))
def rare_accounts(book: Book, criteria: Criteria) -> Result:
    """Find entries to accounts that are seldom used, above all suspense accounts. Opening balances
    and entries made once every year are passed over.

    Innocent explanation: a transaction that is rare by nature, such as a loan or a disposal.

    Next step: ask for the voucher, and who opened the account and why.
    """
    seldom, total = seldom_in(book)
    used = accounts(book)
    sql = f"""
        WITH noticed AS (
            SELECT entry_no, row_id, own.account, amount, currency, own.history AS times,
                   coalesce(partner.history, 0) AS history,
                   count(DISTINCT own.account) OVER (PARTITION BY partner.account) - 1 AS alike,
                   count(DISTINCT own.account) OVER () / {total} AS rate
            FROM ({legs(book)}) JOIN {used} AS own USING (account)
            LEFT JOIN {used} AS partner ON partner.account = IF(is_debit, credited, debited)
            WHERE own.history <= {seldom} AND NOT own.yearly
        )
        SELECT e.* REPLACE (noticed.currency AS currency), account, times, row_id AS telling,
               abs(amount) AS exposure, hash(account) AS cause,
               times * times * sqrt(rate * {settled_chance_sql("alike", "history", "rate")})
                   * IF(regexp_matches(lower(account), '{HOLDING}'), 0.1, 1) AS chance
        FROM noticed JOIN {entries(book)} AS e USING (entry_no)"""
    return entry_hits(book, criteria, sql, lambda entry: _describe(entry, total))


def _describe(entry: Row, total: int) -> Hit:
    return entry_hit(
        entry,
        f"Seldom-used account {entry.account}",
        f"{entry.account} appears in only {entry.times} of the book's {total:,} entries.",
        subject=entry.account,
    )
