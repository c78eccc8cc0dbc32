"""Which payments and receipts settle which bills, on the accounts of suppliers and customers."""

from ....ledger import Book
from .accounts import accounts
from .entries import entries
from .postings import postings


def settlement(book: Book) -> str:
    """A row per posting to a payable or receivable account.

    `owed` is positive for a bill and negative for what settles one. The `holder` is the party, or
    else the account, and is `personal` unless it pools many. `ledger` stands for the holder's
    bills of one nature and currency. A posting is `matched` where one of four things ties it to
    the other side: a matching code, a document number, an equal sum, or a balance of nil since.
    """
    return book.derive(
        "journal_settlement",
        f"""WITH posted AS (
            SELECT row_id, entry_no, e.date, account, nature, p.currency, kind, carried_over,
                   IF(nature = 'payable', -amount, amount) AS owed,
                   coalesce(own.party, e.party, account) AS holder,
                   holder <> account OR own_account AS personal,
                   hash(holder, nature, p.currency) AS ledger, paper, code
            FROM {postings(book)} AS p JOIN {accounts(book)} USING (account)
            JOIN {entries(book)} AS e USING (entry_no)
            JOIN (SELECT row_id, party, IF(invoice_key IS NULL, NULL, hash(invoice_key)) AS paper,
                         IF(matching IS NULL, NULL, hash(account, matching)) AS code
                  FROM lines) AS own USING (row_id)
            WHERE nature IN ('payable', 'receivable')
        ), ties AS MATERIALIZED (
            SELECT hash(ledger, tie) AS tie, sum(owed) AS net, count_if(owed > 0) AS bills,
                   count_if(owed < 0) AS credits
            FROM (SELECT ledger, owed, unnest([paper, code, hash(abs(owed))]) AS tie FROM posted)
            WHERE tie IS NOT NULL GROUP BY ledger, tie HAVING bills > 0 AND credits > 0
        ), running AS (
            SELECT *, sum(owed) OVER (PARTITION BY ledger ORDER BY date) AS balance,
                   row_number() OVER (PARTITION BY ledger, owed ORDER BY date, row_id) AS nth
            FROM posted
        ), cleared AS (
            SELECT ledger, max(date) AS cleared FROM running WHERE balance = 0 GROUP BY ledger
        )
        SELECT running.* EXCLUDE (code, nth, balance), equal.tie IS NOT NULL AS has_equal,
               coalesce(by_paper.net = 0 OR by_code.net = 0 OR date <= cleared
                        OR nth <= least(equal.bills, equal.credits), false) AS matched
        FROM running LEFT JOIN cleared USING (ledger)
        LEFT JOIN ties AS equal ON equal.tie = hash(ledger, hash(abs(owed)))
        LEFT JOIN ties AS by_paper ON by_paper.tie = hash(ledger, paper)
        LEFT JOIN ties AS by_code ON by_code.tie = hash(ledger, code)""",
    )


def settling_entries(book: Book) -> str:
    """SQL for the payments and receipts that only settle bills, which account for their size."""
    return f"""
        SELECT entry_no FROM {settlement(book)} WHERE kind IN ('payment', 'receipt')
        GROUP BY entry_no HAVING bool_and(matched)"""
