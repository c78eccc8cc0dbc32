"""Whom each payment went to: a record of the vendor list, or a payee who is not on it."""

import re

from .....ledger import Book, quote_name
from ....profiles.journal.accounts import accounts
from .spelling import alike, code_key, company_key

HOLDER = re.compile(r"(?i)holder|employee|claimant")
STANDARD = """row_id, date, posted_at, amount, spend, currency, party, vendor, vendor_id, invoice,
    entry, account, description, quantity, unit_price, bank_account, address, "user", approver"""


def vendor_records(book: Book) -> str:
    """A row per row of `vendors`. Those with one number, such as its sites, are one `record`."""
    return book.derive(
        "vendor_records",
        f"""SELECT row_id, id_key, name_key, coalesce(blocked, false) AS blocked,
            min(row_id) OVER (PARTITION BY coalesce(id_key, '#' || row_id)) AS record
        FROM (SELECT *, {code_key("vendor_id")} AS id_key, {company_key("vendor")} AS name_key
            FROM main.vendors_fields)""",
    )


def plain_lines(book: Book) -> str:
    """`lines` without the files' own columns, whose names could be any, but with its `holder`."""
    holders = [quote_name(name) for name in book.units if HOLDER.search(name)]
    return f"(SELECT {STANDARD}, {[*holders, 'NULL'][0]}::VARCHAR AS holder FROM lines)"


def spending(book: Book) -> str:
    """The rows of `lines` that are a vendor's bills or payments. A journal's are its purchases."""
    if book.kind != "journal" or not book.has("account"):
        return f"(FROM {plain_lines(book)} WHERE party IS NOT NULL)"
    return book.derive(
        "journal_spending",
        f"""SELECT lines.* REPLACE (if(nature = 'payable', -amount, amount) AS spend)
        FROM {plain_lines(book)} AS lines
        JOIN (SELECT account, nature, guessed FROM {accounts(book)}) USING (account)
        WHERE party IS NOT NULL
            AND (nature = 'payable' OR party NOT IN (  -- a sale's costs bear the customer's name
                SELECT party FROM lines SEMI JOIN (FROM {accounts(book)}
                    WHERE nature IN ('receivable', 'revenue') AND NOT guessed) USING (account)
                WHERE party IS NOT NULL))
            AND (nature = 'expense' AND NOT guessed OR nature = 'payable' AND amount < 0)
        QUALIFY nature = 'expense' OR NOT bool_or(nature = 'expense')
            OVER (PARTITION BY entry, party)""",
    )


def payees(book: Book) -> str:
    """A row per `vendor_id` and `vendor` as written, with its `payee`.

    That is a listed vendor's `record`, or a negative number for each party that is not listed.
    `is_supplier` is false for one with no vendor number or papers, such as a merchant paid by card.
    """
    papers = "vendor_id" if book.has("vendor_id") else "coalesce(invoice, bank_account)"
    billing = f"count({papers}) > 0"
    written = book.derive(
        "written_payees",
        f"""SELECT vendor_id, vendor, min(party) AS party, {billing} AS is_supplier
        FROM {spending(book)} GROUP BY vendor_id, vendor""",
    )
    unlisted = "-dense_rank() OVER (ORDER BY party)"
    if "vendors" not in book.references:
        return book.derive("matched_payees", f"SELECT *, {unlisted} AS payee FROM {written}")
    records = vendor_records(book)
    # Another system's numbers may coincide with the list's.
    numbers_fit = book.value(
        f"""SELECT coalesce(avg({alike(company_key("vendor"), "name_key")}::INTEGER) > 0.3, true)
        FROM (FROM {written} ORDER BY hash(vendor_id) LIMIT 300)
        JOIN {records} ON id_key = {code_key("vendor_id")}"""
    )
    return book.derive(
        "matched_payees",
        f"""WITH numbers AS (SELECT id_key, min(record) AS record FROM {records}
            WHERE {numbers_fit} GROUP BY 1),
        names AS MATERIALIZED (
            SELECT name_key, arg_min(record, (blocked, record)) AS record FROM {records}
            WHERE name_key IS NOT NULL GROUP BY 1),
        by_number AS MATERIALIZED (
            SELECT written.*, record FROM {written} AS written
            LEFT JOIN numbers ON id_key = {code_key("coalesce(vendor_id, vendor)")}),
        left_over AS MATERIALIZED (
            SELECT * EXCLUDE (record), {company_key("vendor")} AS own_key,
                {company_key("party")} AS party_key
            FROM by_number WHERE record IS NULL),
        by_name AS MATERIALIZED (
            SELECT left_over.*, coalesce(own.record, grouped.record) AS record FROM left_over
            LEFT JOIN names AS own ON own.name_key = own_key
            LEFT JOIN names AS grouped ON grouped.name_key = party_key),
        nearly AS (
            SELECT own_key, min(names.record) AS record
            FROM (SELECT DISTINCT own_key FROM by_name WHERE record IS NULL AND vendor_id IS NULL
                AND (is_supplier OR {not book.has("vendor_id")}) ORDER BY 1 LIMIT 2000)
            JOIN names ON own_key[:4] = name_key[:4]
            WHERE length(own_key) > 7 AND (
                    least(length(own_key), length(name_key)) > 14
                        AND (own_key ^@ name_key OR name_key ^@ own_key)
                    OR abs(length(own_key) - length(name_key)) < 2
                        AND if(jaro_similarity(own_key, name_key) > 0.9,
                            damerau_levenshtein(own_key, name_key) < 2, false))
                AND regexp_replace(own_key, '\\D', '', 'g')
                    = regexp_replace(name_key, '\\D', '', 'g')
            GROUP BY own_key HAVING count(DISTINCT names.record) = 1),
        matched AS (
            SELECT vendor_id, vendor, party, is_supplier, record
            FROM by_number WHERE record IS NOT NULL
            UNION ALL
            SELECT vendor_id, vendor, party, is_supplier, coalesce(by_name.record, nearly.record)
            FROM by_name LEFT JOIN nearly USING (own_key))
        SELECT * EXCLUDE (record), coalesce(record, {unlisted}) AS payee FROM matched""",
    )


def paid(book: Book) -> str:
    """`spending`, with each row's `payee`."""
    owners = book.derive(
        "row_payees",
        f"""SELECT row_id, payee, spend FROM {spending(book)} AS own JOIN {payees(book)} AS payees
        ON own.vendor_id IS NOT DISTINCT FROM payees.vendor_id
            AND own.vendor IS NOT DISTINCT FROM payees.vendor ORDER BY row_id""",
    )
    return f"""(SELECT lines.* REPLACE (owners.spend AS spend), payee
        FROM {plain_lines(book)} AS lines JOIN {owners} AS owners USING (row_id))"""
