"""Pairs of equal bills, and how much else the two have in common.

Each bill is compared with the one before it in a few sort orders, never with all the others.
"""

from ....ledger import Book
from ...profiles.bills import bills, items
from ...profiles.parties import payees

# Word for word, one name is the other cut short: "Fujitsu Netw. Comm. Inc", "J. Smith & Sons".
_WORDS = r"regexp_extract_all({}, '[\pL\pN]+')"
_ABBREVIATED = f"""len({_WORDS.format("label")}) >= 3 AND list_bool_and([
    coalesce(starts_with(pair[1], pair[2]) OR starts_with(pair[2], pair[1]), false)
    FOR pair IN list_zip({_WORDS.format("label")}, {_WORDS.format("other")})])"""


def repeats(book: Book) -> str:
    """The table of pairs, with the `evidence` of their invoice numbers.

    A pair is `renamed` when it went to two vendor records, and `astray` when their names differ.
    """
    searches = [_same_payee(book)]
    searches += [_same_invoice(book)] if book.has("party", "invoice") else []
    searches += [_similar_name(book)] if book.has("vendor") else []
    searches += [_any_payee()] if book.has("party", "date") else []
    pairs = " UNION ALL ".join(f"FROM ({search})" for search in searches)
    return book.derive(
        "repeats",
        f"""WITH found AS (
            SELECT later, earlier, bool_and(astray) AS astray FROM ({pairs})
            WHERE earlier IS NOT NULL GROUP BY later, earlier
        ), compared AS (
            SELECT later, earlier, astray, b.day, b.day - a.day AS gap, a.payee, a.spend, a.digits,
                   a.currency, a.reference, {stem_sql("a.reference")} AS stem,
                   a.invoice_key IS NULL AND a.reference IS NOT NULL AS vague, a.purpose,
                   greatest(a.times, b.times) AS times, greatest(a.refunds, b.refunds) AS refunds,
                   greatest(a.credits, b.credits) AS credits, a.details = b.details AS same_details,
                   a.purpose = b.purpose AS same_purpose, a.payee <> b.payee AS other_payee,
                   -- A chain's many shop names are not second vendor records.
                   other_payee OR a.spelling <> b.spelling AND spellings = 2 AS renamed,
                   a.spelling AS one_record, b.spelling AS other_record, b.payee AS later_payee,
                   coalesce(a.document = b.document, false) AS one_document,
                   a.reference = b.reference AS same_invoice,
                   {_bare("a.reference")} AS one, {_bare("b.reference")} AS other
            FROM found JOIN bills a ON a.row_id = earlier JOIN bills b ON b.row_id = later
            JOIN {payees(book)} ON payees.payee = a.payee
            -- One document spread over several accounts is no repeat.
            WHERE same_details OR renamed OR b.day > a.day AND NOT one_document
                OR a.reference <> b.reference
        )
        SELECT * EXCLUDE (one, other, same_invoice), CASE
            WHEN least(length(one), length(other)) >= 3 AND one <> other
                AND (contains(one, other) OR contains(other, one)) THEN 'altered invoice'
            WHEN vague AND (gap BETWEEN 27 AND 32 OR times > 3 AND gap > 0) THEN 'no invoice'
            WHEN same_invoice THEN 'same invoice'
            WHEN one IS NULL OR other IS NULL THEN 'no invoice'
            WHEN one = other THEN 'altered invoice'
            WHEN least(length(one), length(other)) < 3 THEN 'other invoice'
            WHEN abs(length(one) - length(other)) > 1 OR damerau_levenshtein(one, other) > 1
                THEN 'other invoice'
            WHEN length(one) <> length(other) OR levenshtein(one, other) = 2 THEN 'altered invoice'
            WHEN one[:-3] <> other[:-3] AND times <= 2 AND gap NOT BETWEEN 28 AND 31
                THEN 'similar invoice'
            ELSE 'other invoice' END AS evidence,
            evidence NOT IN ('no invoice', 'other invoice') AS by_invoice
        FROM compared""",
    )


def stem_sql(invoice: str) -> str:
    """Sorts an invoice number beside its variants: without a short suffix, letters or zeros."""
    digits = rf"regexp_replace({invoice}, '[-/_ .]\w{{1,2}}$|\D', '', 'g')"
    return f"coalesce(nullif(ltrim({digits}, '0'), ''), {invoice})"


def _bare(invoice: str) -> str:
    as_digits = f"translate(upper({invoice}[:40]), 'OI', '01')"  # which are misread for each other
    return rf"regexp_replace({as_digits}, '^[0\W]+|[^\pL\pN]', '', 'g')"


def _same_payee(book: Book) -> str:
    likeness = ["details", "payee"]  # the closest match first
    if book.has("invoice"):
        stem = stem_sql("reference")
        likeness.insert(0, f"if(reference IS NULL, hash(row_id), hash({stem}))")
    before = ", ".join(
        f"lag(row_id) OVER (PARTITION BY payee, spend, {field} ORDER BY row_id)"
        for field in likeness
    )
    return f"""SELECT row_id AS later, coalesce({before}) AS earlier, false AS astray
               FROM {bills(book)} WHERE times > 1 AND payee IS NOT NULL"""


def _same_invoice(book: Book) -> str:
    """The same amount for the same invoice number, to another payee."""
    return f"""SELECT later, earlier, false FROM ({_across_payees(book, "bills.reference", most=3)})
               WHERE length(label) >= 3"""


def _similar_name(book: Book) -> str:
    """The same amount under a name that is nearly the same, and not by its digits alone."""
    in_words = r"regexp_replace(label, '\d', '', 'g') <> regexp_replace(other, '\d', '', 'g')"
    pairs = _across_payees(book, "lower(vendor[:60])", most=8, sorted_by="label[1]")
    return f"""
        SELECT later, earlier, false FROM ({pairs})
        WHERE CASE WHEN least(length(label), length(other)) < 4 OR label = other THEN false
            WHEN jaro_winkler_similarity(label, other) < 0.7 THEN false
            WHEN starts_with(label, other) OR starts_with(other, label) THEN {in_words}
            WHEN jaro_winkler_similarity(label, other) < 0.92 THEN CASE
                WHEN abs(length(label) - length(other)) < 3 THEN false ELSE {_ABBREVIATED} END
            WHEN length(label) <> length(other) THEN {in_words}
            ELSE damerau_levenshtein(label, other) <= 2 AND {in_words} END"""


def _any_payee() -> str:
    """An exact amount that the whole book holds only twice, close together, for two payees."""
    return """
        SELECT max(row_id), min(row_id), true FROM bills WHERE digits >= 4 AND bought
        GROUP BY currency, spend HAVING count(*) = 2 AND min(payee) < max(payee)
            AND max(day) - min(day) BETWEEN 1 AND 60
            AND (min(details) = max(details) OR max(digits) >= 6)"""


def _across_payees(book: Book, label: str, most: int, sorted_by: str = "label") -> str:
    """What more than `most` payees have in common is a tariff or a common number, and no bill."""
    return f"""
        WITH labelled AS NOT MATERIALIZED (
            SELECT row_id, payee, {label} AS label, hash(currency, spend, {sorted_by}) AS likeness
            FROM bills JOIN (SELECT row_id, vendor FROM {items(book)}) USING (row_id)
            WHERE times <= 12 AND bought AND payee IS NOT NULL AND label IS NOT NULL
        )
        SELECT row_id AS later, lag(row_id) OVER alike AS earlier,
               label, lag(label) OVER alike AS other
        FROM labelled
        SEMI JOIN (SELECT likeness FROM (SELECT DISTINCT likeness, payee FROM labelled)
                   GROUP BY ALL HAVING count(*) BETWEEN 2 AND {most}) USING (likeness)
        WINDOW alike AS (PARTITION BY likeness ORDER BY row_id)
        QUALIFY lag(payee) OVER alike <> payee"""
