"""A journal as a list of business documents, for the checks that it shares with payments."""

from ....ledger import Book
from .accounts import SETTLING
from .entries import entries, opposites
from .postings import postings
from .settlement import settlement, settling_entries

BATCH = 5  # a reference that more entries than this carry is not that of one document


def journal_items(book: Book) -> str:
    """A row per entry, whose `side` is purchase, sale, payment, receipt or other.

    `spend` is the gross sum, negative for a credit note or a reversal. The `party` is `named` where
    the entry has one, and is else its account. A payment or receipt is `settled` where bills
    account for it and for every other of its sum.
    """
    return book.derive(
        "journal_items",
        f"""WITH ways AS MATERIALIZED (
            SELECT debit_account, credit_account, (count(*), -min(entry_no)) AS standing
            FROM {entries(book)} GROUP BY debit_account, credit_account
        ), turns AS (
            SELECT own.debit_account, own.credit_account, own.standing < other.standing AS turned
            FROM ways AS own JOIN ways AS other ON other.debit_account = own.credit_account
                AND other.credit_account = own.debit_account
        ), sided AS MATERIALIZED (
            SELECT entry_no, date, size, currency, party, description, unit, "user", invoice_key,
                   CASE WHEN everyday AND kind <> 'transfer' THEN kind
                        WHEN debit_nature = 'revenue' AND credit_nature IN {SETTLING} THEN 'sale'
                        WHEN credit_nature = 'expense' AND debit_nature IN {SETTLING}
                            THEN 'purchase'
                        ELSE 'other' END AS side,
                   -- Of an entry and its opposite, the one that goes the rarer way is the reversal.
                   IF(side = 'other', turned IS true AND original_date IS NOT NULL, NOT everyday)
                       AS returned,
                   (side IN ('sale', 'receipt')) = returned AS on_debit,
                   IF(on_debit, debit_account, credit_account) AS account,
                   hash(account, IF(on_debit, credit_account, debit_account)) AS pair
            FROM {entries(book)} LEFT JOIN turns USING (debit_account, credit_account)
            LEFT JOIN {opposites(book)} USING (entry_no) WHERE NOT carried_over
        ), listed AS (
            SELECT entry_no, list_transform(list_sort(list(
                       [(p.account <> sided.account)::INT, -abs(amount)::BIGINT, row_id])),
                       lambda line: line[3]) AS rows
            FROM sided JOIN {postings(book)} AS p USING (entry_no) GROUP BY entry_no
        ), holders AS (
            SELECT entry_no, min(holder) AS holder FROM {settlement(book)} WHERE personal
            GROUP BY entry_no HAVING min(holder) = max(holder)
        ), items AS MATERIALIZED (
            SELECT rows[1] AS row_id, rows, date, IF(returned, -size, size) AS spend, currency,
                   coalesce(party, holder) IS NOT NULL AS named, side, account, description, unit,
                   "user", invoice_key, coalesce(party, holder, account) AS party,
                   hash(coalesce(party, holder, account), side, currency,
                        IF(side = 'other', pair, NULL)) AS stream,
                   entry_no IN ({settling_entries(book)}) AS matched
            FROM sided JOIN listed USING (entry_no) LEFT JOIN holders USING (entry_no)
        )
        SELECT items.* EXCLUDE (matched) REPLACE (IF(batch, NULL, invoice_key) AS invoice_key),
               IF(batch, NULL, invoice) AS invoice,
               matched AND hash(stream, spend) NOT IN (
                   SELECT hash(stream, spend) FROM items WHERE NOT matched) AS settled
        FROM items JOIN (SELECT row_id, invoice FROM lines) USING (row_id)
        LEFT JOIN (SELECT invoice_key, true AS batch FROM items
                   GROUP BY invoice_key HAVING count(*) > {BATCH}) USING (invoice_key)""",
    )
