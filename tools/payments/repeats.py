"""Pairs of equal payments, and how much else the two have in common.

Each payment is compared with the one before it in a few sort orders, never with all the others.
"""

from ...ledger import Book
from .charges import charges, payees

# Sorts an invoice number beside its variants: without a short suffix, letters or leading zeros.
_INVOICE_STEM = r"""coalesce(nullif(ltrim(regexp_replace(
    reference, '[-/_ .]\w{1,2}$|\D', '', 'g'), '0'), ''), reference)"""


def repeats_sql(book: Book) -> str:
    """Yields `later`, `earlier`, `gap`, `evidence`, `same_details`, `renamed` and their amount."""
    pairs = _same_payee(book) + (f" UNION ALL {_other_payee(book)}" if book.has("party") else "")
    return f"""
        WITH pairs AS ({pairs}), compared AS (
            SELECT later, earlier, b.day, b.day - a.day AS gap, a.payee, a.spend, a.reference,
                   a.invoice_key IS NULL AND a.reference IS NOT NULL AS vague,
                   greatest(a.times, b.times) AS times, greatest(a.refunds, b.refunds) AS refunds,
                   a.details = b.details AS same_details, a.payee <> b.payee AS other_payee,
                   -- A chain's many shop names are not second vendor records.
                   other_payee OR a.spelling <> b.spelling AND spellings = 2 AS renamed,
                   a.reference = b.reference AS same_invoice,
                   {_bare("a.reference")} AS one, {_bare("b.reference")} AS other
            FROM pairs JOIN charges a ON a.row_id = earlier JOIN charges b ON b.row_id = later
            JOIN {payees(book)} ON payees.payee = a.payee
        )
        SELECT * EXCLUDE (one, other, same_invoice), CASE
            WHEN vague AND (gap BETWEEN 27 AND 32 OR times > 3 AND gap > 0) THEN 'no invoice'
            WHEN same_invoice THEN 'same invoice'
            WHEN one IS NULL OR other IS NULL THEN 'no invoice'
            WHEN one = other THEN 'altered invoice'
            WHEN least(length(one), length(other)) < 3 THEN 'other invoice'
            WHEN contains(one, other) OR contains(other, one) THEN 'altered invoice'
            WHEN abs(length(one) - length(other)) > 1 OR damerau_levenshtein(one, other) > 1
                THEN 'other invoice'
            WHEN length(one) <> length(other) OR levenshtein(one, other) = 2 THEN 'altered invoice'
            WHEN one[:-3] <> other[:-3] AND times <= 2 AND gap NOT BETWEEN 28 AND 31
                THEN 'similar invoice'
            ELSE 'other invoice' END AS evidence
        FROM compared"""


def _bare(invoice: str) -> str:
    return rf"regexp_replace(upper({invoice}[:40]), '^[0\W]+|[^\pL\pN]', '', 'g')"


def _same_payee(book: Book) -> str:
    likeness = ["details", "payee"]  # the closest match first
    if book.has("invoice"):
        likeness.insert(0, f"if(reference IS NULL, row_id, hash({_INVOICE_STEM}))")
    before = ", ".join(
        f"lag(row_id) OVER (PARTITION BY payee, spend, {field} ORDER BY row_id)"
        for field in likeness
    )
    return f"""SELECT row_id AS later, coalesce({before}) AS earlier
               FROM {charges(book)} WHERE times > 1 AND payee IS NOT NULL"""


def _other_payee(book: Book) -> str:
    """The same amount under a name that is nearly the same, or for the same invoice number."""
    return rf"""
        SELECT * FROM (
            WITH named AS (
                SELECT row_id, payee, spend, charges.currency, charges.reference,
                       lower(lines.vendor[:60]) AS name
                FROM (FROM charges WHERE times <= 12) AS charges
                JOIN (SELECT row_id, vendor FROM lines) AS lines USING (row_id)
                SEMI JOIN (SELECT spend FROM charges GROUP BY spend HAVING min(payee) < max(payee))
                    USING (spend)
                WHERE payee IS NOT NULL
            ), by_invoice AS (
                SELECT row_id AS later, lag(row_id) OVER alike AS earlier
                FROM named WHERE length(reference) >= 3
                WINDOW alike AS (PARTITION BY currency, spend, reference ORDER BY row_id)
                QUALIFY lag(payee) OVER alike <> payee
            ), by_name AS (
                SELECT row_id AS later, lag(row_id) OVER alike AS earlier,
                       name, lag(name) OVER alike AS other
                FROM named WHERE length(name) >= 4
                WINDOW alike AS (PARTITION BY currency, spend, name[1] ORDER BY row_id)
                QUALIFY lag(payee) OVER alike <> payee
            )
            FROM by_invoice UNION SELECT later, earlier FROM by_name
            WHERE CASE WHEN jaro_winkler_similarity(name, other) < 0.8 THEN false
                WHEN regexp_replace(name, '\d', '', 'g') = regexp_replace(other, '\d', '', 'g')
                    THEN false
                WHEN starts_with(name, other) OR starts_with(other, name) THEN true
                ELSE jaro_winkler_similarity(name, other) >= 0.92
                    AND (length(name) <> length(other) OR damerau_levenshtein(name, other) <= 2) END
        )"""
