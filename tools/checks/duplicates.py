"""One bill paid twice."""

from pydantic import Field

from ...findings import Criteria, Hit
from ...findings.wording import count
from ...ledger import Book
from ..contract import Options, Result, check
from ..habit import chance_sql
from ..payments.charges import PAYMENTS, charges, payees
from ..payments.hits import Candidate, name_of, on, payment_hits
from ..payments.repeats import repeats_sql

# How often honest payments repeat in each way, until the book shows its own rate.
_PRIOR = """CASE WHEN evidence IN ('same invoice', 'altered invoice') THEN 1e-3
    WHEN evidence = 'similar invoice' THEN 2e-2 WHEN renamed THEN 1e-2
    WHEN evidence = 'no invoice' AND same_details THEN 4e-2 ELSE 0.2 END"""
# How much of the suspicion each kind of match leaves unproved.
_DOUBT = """CASE evidence WHEN 'similar invoice' THEN 0.3 WHEN 'other invoice' THEN 0.5
    WHEN 'no invoice' THEN if(renamed, 0.002, 0.004) ELSE 0.005 END"""
# Gaps of 0, up to 7, 24 and 35 days, and longer; and the share of true duplicates in each.
_SPAN = "1 + (gap > 0)::INT + (gap > 7)::INT + (gap > 24)::INT + (gap > 35)::INT"
_SPAN_SHARE = "if(by_invoice, [0.2, 0.25, 0.2, 0.15, 0.2], [0.15, 0.5, 0.22, 0.06, 0.07])[span]"
# Small items repeat far more readily than large bills, so habit counts those of a like size.
_AS_LARGE = "ORDER BY ln(exposure::DOUBLE) RANGE BETWEEN 1.5 PRECEDING AND UNBOUNDED FOLLOWING"


class Repeats(Options):
    within_days: int = Field(
        default=14,
        ge=0,
        description="Longest gap when no invoice number ties the two payments together. "
        "A vendor with enough history to judge by is searched over 100 days.",
    )


@check(needs=(*PAYMENTS, "party|description|invoice"))
def duplicates(book: Book, options: Repeats, criteria: Criteria) -> Result:
    """Find a bill paid twice: under the same or an altered invoice number, days or months apart,
    or under a variant name or second vendor number. Repeats that were refunded are left out.

    Innocent explanation: two real orders at one price, or a failed payment sent again.

    Next step: ask for the invoice behind each payment, and for the vendor's statement.
    """
    form_rate = chance_sql("book_as_large", "book_amounts", _PRIOR, lean=200)
    like_this = "if(by_invoice, as_large, 0.6 * as_large + 0.35 * alike + 0.05 * akin)"
    vendor_rate = chance_sql(like_this, "history", form_rate, lean=20)
    # Paying one invoice twice is not made innocent by doing it again.
    vendor_rate = f"least({vendor_rate}, if(evidence = 'same invoice', 2 * {form_rate}, 1))"
    span_share = chance_sql("book_in_span - 1", "book_alike - 1", _SPAN_SHARE)
    sql = f"""
        WITH repeats AS (
            SELECT *, evidence NOT IN ('no invoice', 'other invoice') AS by_invoice,
                   hash(evidence, same_details, renamed, other_payee, vague) AS form
            FROM ({repeats_sql(book)})
            -- One invoice spread over several accounts is no repeat.
            WHERE NOT (evidence = 'same invoice' AND gap = 0 AND NOT same_details AND NOT renamed)
        ), causes AS (
            SELECT payee, form, evidence, same_details, renamed, other_payee, by_invoice,
                   if(by_invoice, reference, spend::TEXT) AS matter,
                   list(later) AS laters, list(earlier) AS earliers,
                   sum(spend) AS exposure, min(gap) AS gap, min(day) AS day, max(times) AS times,
                   count(DISTINCT spend) AS lines, 1 + count(*) // lines AS copies,
                   count(DISTINCT day) FILTER (gap > 0) AS later_days,
                   bool_or(vague) AS vague, min(refunds) AS refunds, bool_and(spend % 1 = 0) AS whole
            FROM repeats GROUP BY payee, form, evidence, same_details, renamed, other_payee,
                                  by_invoice, matter
        ), counted AS (
            SELECT *, count(*) OVER (PARTITION BY payee, whole, form) - 1 AS alike,
                   count(*) OVER (PARTITION BY payee, whole, form, span) - 1 AS in_span,
                   count(*) OVER (PARTITION BY payee, whole, by_invoice) - 1 AS akin,
                   count(*) OVER (PARTITION BY payee, whole, form {_AS_LARGE}) - 1 AS as_large,
                   count(*) OVER (PARTITION BY whole, form {_AS_LARGE}) - 1 AS book_as_large,
                   count(*) OVER (PARTITION BY whole, form) AS book_alike,
                   count(*) OVER (PARTITION BY whole, form, span) AS book_in_span
            FROM (SELECT *, {_SPAN} AS span FROM causes WHERE refunds < copies - 1)
        ), itemised AS (
            SELECT DISTINCT payee, reference AS matter, day, true AS has_other_lines
            FROM {charges(book)} WHERE times = 1 AND (payee, reference) IN (
                SELECT (payee, matter) FROM causes WHERE evidence = 'same invoice' AND gap = 0)
        ), judged AS (
            SELECT *, greatest(if(whole, whole_amounts, amounts - whole_amounts) - lines, 0) AS history,
                   if(whole, book_whole, book_all - book_whole) AS book_amounts,
                   gap = 0 AND coalesce(has_other_lines, false) AS itemised
            FROM counted JOIN {payees(book)} USING (payee)
            LEFT JOIN itemised USING (payee, matter, day),
                 (SELECT sum(amounts) AS book_all, sum(whole_amounts) AS book_whole FROM payees)
            -- What recurs on many days is a standing charge, whatever its reference.
            WHERE if(by_invoice, later_days <= 2, later_days <= 1 AND (gap <= {options.within_days}
                     OR gap <= 100 AND (amounts >= 8 OR renamed)))
        )
        SELECT list_reverse_sort(list_distinct(laters || earliers)) AS rows, exposure, evidence,
               same_details, renamed, gap, lines, copies, refunds, alike, history, whole, itemised,
               ({vendor_rate} + 0.4 * {form_rate})
                   * {chance_sql("in_span", "alike", span_share, lean=2)} / {_SPAN_SHARE}
                   * (copies - 1) * greatest(times - 1, 1) ** if(by_invoice, 0.3, 1)
                   * {_DOUBT} * if(same_details, 1, if(by_invoice, 5, 30)) * if(vague, 5, 1)
                   * if(itemised, 30, 1) AS chance
        FROM judged"""
    return payment_hits(book, criteria, sql, _describe)


def _describe(case: Candidate) -> Hit:
    facts, later, earlier = case.facts, case.first, case.last
    amount = case.money(facts.exposure / (facts.copies - 1))
    times = "twice" if facts.copies == 2 else f"{facts.copies:,} times"
    when = on(later) if later.date == earlier.date else f"{on(earlier)} and again{on(later)}"
    what = f"{amount} in {facts.lines} lines" if facts.lines > 1 else amount
    others = count(facts.history, "other whole amount" if facts.whole else "other amount")
    how = {
        "same invoice": f" on invoice {earlier.invoice}",
        "altered invoice": f" on invoices {earlier.invoice} and {later.invoice}",
    }.get(facts.evidence, "")
    if facts.renamed:
        how += ", under two vendor records"
    return case.hit(
        f"{amount} paid {times} to {name_of(earlier)}{how}",
        f"{what} was paid {times}{',' if later.date != earlier.date else ''}{when}.",
        _evidence(case),
        _names(case) if facts.renamed else "",
        "The invoice has other lines, so these may be two like items." if facts.itemised else "",
        f"Of this payee's {others}, {f'{facts.alike:,}' if facts.alike else 'none'} "
        "repeated in this way."
        if facts.history
        else "This payee has no other such payments to judge by.",
        f"Only {count(facts.refunds, 'credit')} for this amount followed."
        if facts.refunds
        else "No credit for this amount followed.",
        at_most="low" if facts.itemised else "high",
    )


def _evidence(case: Candidate) -> str:
    later, earlier = case.first, case.last
    if case.facts.evidence == "same invoice" and later.invoice == earlier.invoice:
        return f"Each carries invoice number {later.invoice}."
    if case.facts.evidence != "no invoice":
        differ = "differ" if case.facts.evidence == "other invoice" else "are nearly the same"
        return f"The invoice numbers {differ}: {earlier.invoice} and {later.invoice}."
    fields = {"cost centre": "unit", "account": "account", "description": "description"}
    shared = [
        f'{name} "{value}"'
        for name, role in fields.items()
        if (value := getattr(later, role)) and value == getattr(earlier, role)
    ]
    return f"They share {', '.join(shared)}." if shared else ""


def _names(case: Candidate) -> str:
    one, other = (
        f"{name_of(row)} ({row.vendor_id})" if row.vendor and row.vendor_id else name_of(row)
        for row in (case.last, case.first)
    )
    return f"They went to two vendor records: {one} and {other}."
