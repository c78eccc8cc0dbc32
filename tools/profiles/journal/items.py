"""A journal as a list of business documents, for the checks that it shares with payments."""

from ....ledger import Book
from .accounts import SETTLING
from .entries import entries
from .postings import postings
from .settlement import settlement, settling_entries


def journal_items(book: Book) -> str:
    """A row per purchase, sale, payment and receipt, and per credit note for one.

    `spend` is the gross sum, negative for a credit note. The `party` is `named` where the entry
    has one, and is else its account. A payment or receipt is `settled` where bills account for it.
    Transfers, adjustments and entries for several parties are left out.
    """
    return book.derive(
        "journal_items",
        f"""WITH sided AS (
            SELECT *, kind = 'other' AS returned,
                   CASE WHEN NOT returned THEN kind
                        WHEN debit_nature = 'revenue' AND credit_nature IN {SETTLING} THEN 'sale'
                        WHEN credit_nature = 'expense' AND debit_nature IN {SETTLING}
                            THEN 'purchase' END AS side,
                   IF((side IN ('purchase', 'payment')) <> returned, debit_account, credit_account)
                       AS account
            FROM {entries(book)} WHERE NOT carried_over AND NOT many_parties AND kind <> 'transfer'
        ), listed AS (
            SELECT entry_no, list(row_id ORDER BY p.account <> sided.account, -abs(amount), row_id)
                       AS rows
            FROM sided JOIN {postings(book)} AS p USING (entry_no) WHERE side IS NOT NULL
            GROUP BY entry_no
        ), holders AS (
            SELECT entry_no, min(holder) AS holder FROM {settlement(book)} WHERE personal
            GROUP BY entry_no HAVING min(holder) = max(holder)
        ), items AS (
            SELECT rows[1] AS row_id, rows, date, IF(returned, -size, size) AS spend, currency,
                   coalesce(party, holder) IS NOT NULL AS named, side, account, description, unit,
                   "user", invoice_key, coalesce(party, holder, account) AS party,
                   entry_no IN ({settling_entries(book)}) AS settled
            FROM sided JOIN listed USING (entry_no) LEFT JOIN holders USING (entry_no)
        )
        SELECT items.*, hash(party, side, currency) AS stream, invoice
        FROM items JOIN (SELECT row_id, invoice FROM lines) USING (row_id)""",
    )
