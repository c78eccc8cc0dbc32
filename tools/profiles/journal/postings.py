"""The lines of a journal that move money, and the entry to which each belongs."""

from ....ledger import Book

# Without ids, the reader takes lines with one date, type and number for one entry. Where they pair
# off, or each comes twice, they are several: an entry booked twice looks just like that.
_TOLD_APART = """
    SELECT *, CASE
        WHEN bool_and(net = 0) OVER whole THEN hash(abs(amount),
            row_number() OVER (PARTITION BY entry, amount ORDER BY row_id))
        WHEN min(copies) OVER whole > 1 THEN hash(
            row_number() OVER (PARTITION BY entry, account, amount ORDER BY row_id)) END AS part
    FROM (SELECT *, sum(amount) OVER (PARTITION BY entry, abs(amount)) AS net,
                 count(*) OVER (PARTITION BY entry, account, amount) AS copies FROM moving)
    WINDOW whole AS (PARTITION BY entry)"""


def has_written_ids(book: Book) -> bool:
    """Whether `entry` comes from the files. Beancount's is made up by the reader."""
    return any("entry" in source.columns for source in book.sources)


def is_beancount(book: Book) -> bool:
    return book.value("SELECT count(*) > 0 FROM main.entry_tolerances")


def postings(book: Book) -> str:
    """A row per dated line that moves money. `entry_no` is the least row id of its entry.

    A batch in which each document or party balances alone counts as that many entries.
    """
    certain = has_written_ids(book) or is_beancount(book)
    marks = [role for role in ("invoice_key", "party") if book.has(role)]
    parts = ", ".join(
        f"IF(hash(entry) IN ({_batches(role)}), hash({role}), NULL)" for role in marks
    )
    return book.derive(
        "journal_postings",
        f"""WITH moving AS (
            SELECT row_id, entry, coalesce(account, '(no account)') AS account, amount, currency,
                   hash(nullif(trim(regexp_replace(lower(description), '[^\\pL]+', ' ', 'g')), ''))
                       AS wording,
                   coalesce({parts or "NULL"}) AS document
            FROM lines WHERE amount <> 0 AND date IS NOT NULL
        ), keyed AS (
            SELECT *, IF(entry IS NULL, hash(row_id), hash(entry, part, document)) AS entry_key
            FROM ({"SELECT *, NULL AS part FROM moving" if certain else _TOLD_APART})
        )
        SELECT row_id, entry_no, account, amount, amount > 0 AS is_debit, currency,
               nullif(wording, hash(NULL)) AS wording
        FROM keyed
        JOIN (SELECT entry_key, min(row_id) AS entry_no FROM keyed GROUP BY ALL) USING (entry_key)
        """,
    )


def _batches(role: str) -> str:
    return f"""
        SELECT batch FROM (SELECT hash(entry) AS batch, sum(amount) AS net FROM lines
                           GROUP BY hash(entry), hash({role}))
        GROUP BY batch HAVING count(*) > 1 AND bool_and(net = 0)"""
