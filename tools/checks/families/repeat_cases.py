"""The repeats of one invoice, or else of one amount, taken together and measured."""

from ....ledger import Book
from ...profiles.bills import items
from ...profiles.parties import payees
from ...profiles.series import scheduled
from ..habit import chance_sql, rarity_sql
from .repeats import repeats, stem_sql

# How often honest bills repeat in each way, until the book shows its own rate.
_USUAL_RATE = "CASE WHEN by_invoice THEN 0.002 WHEN renamed THEN 0.01 ELSE 0.04 END"
# Small items repeat far more readily than large bills, so habit counts those of a like size.
_AS_LARGE = "ORDER BY ln(exposure::DOUBLE) RANGE BETWEEN 1.5 PRECEDING AND UNBOUNDED FOLLOWING"


def repeat_cases(book: Book) -> str:
    """A table of the cases that no credit undoes, with the factors of every kind of repeat."""
    book_rate = chance_sql("book_as_large", "book_amounts", _USUAL_RATE, lean=200)
    habit = chance_sql("(alike + as_large) / 2", "history", book_rate)
    return book.derive(
        "repeat_cases",
        f"""WITH cases AS MATERIALIZED ({_cases_sql(book)}), counted AS (
            SELECT *, count(*) OVER (PARTITION BY payee, form) - 1 AS alike,
                   count(*) OVER (PARTITION BY payee, form {_AS_LARGE}) - 1 AS as_large,
                   count(*) OVER (PARTITION BY form {_AS_LARGE}) - 1 AS book_as_large,
                   count(*) OVER (PARTITION BY payee, by_invoice) - 1 AS akin,
                   count(*) OVER (PARTITION BY payee, day, gap) - 1 AS same_dates
            FROM cases
        ), longer_invoices AS (
            SELECT DISTINCT payee, reference, day, true AS has_other_lines FROM bills
            WHERE times = 1 AND (payee, reference) IN (
                SELECT (payee, reference) FROM cases WHERE by_invoice AND gap = 0)
        ), prices AS (
            SELECT currency, spend, count(DISTINCT payee) AS charged_by FROM bills
            WHERE spend IN (SELECT spend FROM cases) GROUP BY ALL
        ), purposes AS (
            SELECT purpose, count(*) / sum(count(*)) OVER () AS purpose_share
            FROM bills GROUP BY ALL
        )
        SELECT counted.*, list_reverse_sort(list_distinct(laters || earliers)) AS rows, amounts,
               greatest(amounts - lines, 0) AS history, {rarity_sql(habit)} AS rarity,
               log10(1 + akin) AS habit, copies > 2 AS thrice,
               least(digits, 7) - 4 AS exact, digits <= 2 AS few_digits,
               log10(1 + gap) AS apart, gap = 0 AS same_day,
               gap > 20 AND (gap + 3) % 30.4 < 6 AND (vague OR times > 2 OR NOT by_invoice)
                   AS whole_months, log10(1 + same_dates) AS rerun,
               log10(greatest(times - 1, 1)) AS recurs,
               log10(greatest(run / copies, 1)) AS busy_day,
               log10(greatest(charged_by - other_payee::INT, 1)) AS tariff,
               gap = 0 AND coalesce(has_other_lines, false) AS itemised,
               later_days > 2 OR later_days = 2 AND gap >= 27 AND longest_gap <= 35 AS instalments,
               NOT same_details AS other_details, evidence = 'other invoice' AS other_invoice,
               evidence = 'altered invoice' AS altered, evidence = 'similar invoice' AS similar,
               same_purpose::INT * -log10(purpose_share) AS rare_coding
        FROM counted JOIN {payees(book)} USING (payee) JOIN purposes USING (purpose)
        JOIN prices ON prices.spend = counted.spend
            AND prices.currency IS NOT DISTINCT FROM counted.currency
        LEFT JOIN longer_invoices USING (payee, reference, day),
             (SELECT sum(amounts) AS book_amounts FROM payees)""",
    )


def _cases_sql(book: Book) -> str:
    return f"""
        WITH runs AS (
            SELECT payee AS later_payee, day, count(*) AS run FROM bills
            WHERE (payee, day) IN (SELECT (later_payee, day) FROM {repeats(book)}) GROUP BY ALL
        ), records AS (
            SELECT spelling, count(*) AS uses FROM bills GROUP BY ALL
        ), credited AS (
            SELECT payee, -spend AS spend, {stem_sql("upper(invoice)")} AS stem,
                   count(*) AS for_invoice
            FROM {items(book)} WHERE spend < 0 GROUP BY ALL
        ), pairs AS (
            -- Where an amount is paid all the time, only a credit for this invoice undoes it.
            SELECT *, if(by_invoice AND times > 12, coalesce(for_invoice, 0), refunds) AS undone,
                   least(one.uses, other.uses) AS record_uses,
                   if(by_invoice, stem, spend::TEXT) AS matter,
                   coalesce(due, false) AND NOT renamed AS is_due
            FROM repeats JOIN runs USING (later_payee, day)
            JOIN records AS one ON one.spelling = one_record
            JOIN records AS other ON other.spelling = other_record
            LEFT JOIN {scheduled(book)} ON row_id = later
            LEFT JOIN credited USING (payee, spend, stem)
            WHERE by_invoice OR NOT is_due
            -- With no number to go by, only the closest of an amount's repeats is in question.
            QUALIFY by_invoice OR renamed
                OR gap = min(gap) OVER (
                    PARTITION BY payee, spend, by_invoice, renamed, same_details)
                AND (same_details OR times = 2)
        )
        SELECT payee, by_invoice, renamed, astray, arg_min(evidence, (gap, later)) AS evidence,
               bool_and(same_details) AS same_details, bool_or(vague) AS vague,
               bool_or(other_payee) AS other_payee, bool_and(one_document) AS one_document,
               bool_and(same_purpose) AS same_purpose,
               hash(arg_min(evidence, (gap, later)), renamed, astray, bool_and(same_details),
                    by_invoice AND min(gap) = 0) AS form,
               min(run) AS run, log10(min(record_uses)) AS record_in_use, bool_and(is_due) AS due,
               list(later) AS laters, list(earlier) AS earliers, sum(spend) AS exposure,
               count(DISTINCT spend) AS lines, 1 + count(DISTINCT later) // lines AS copies,
               count(DISTINCT day) FILTER (gap > 0) AS later_days, count(DISTINCT day) AS days,
               min(day) AS day, min(gap) AS gap, max(gap) AS longest_gap,
               max(times) AS times, min(undone) AS refunds, max(credits) AS credits,
               max(spend) AS spend, max(digits) AS digits, min(currency) AS currency,
               min(reference) AS reference, min(purpose) AS purpose
        FROM pairs GROUP BY payee, by_invoice, renamed, astray, matter
        HAVING min(undone) < copies - 1"""
