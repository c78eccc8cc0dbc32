"""One bill paid twice."""

from pydantic import Field

from ....findings import Criteria, Hit
from ....findings.wording import count
from ....ledger import Book
from ...contract import Options, Result, check
from ..habit import chance_sql
from .charges import PAYMENTS, charges, payees
from .hits import Candidate, name_of, on, payment_hits
from .repeats import repeats_sql

# How often honest payments repeat in each way, until the book shows its own rate.
_PRIOR = """CASE WHEN evidence IN ('same invoice', 'altered invoice') THEN 1e-3
    WHEN evidence = 'similar invoice' THEN 2e-2 WHEN renamed THEN 1e-2
    WHEN evidence = 'no invoice' AND same_details THEN 4e-2 ELSE 0.2 END"""
# What the kind of match leaves in doubt, and more where the amount is a set price or fields differ.
_DOUBT = """CASE evidence WHEN 'similar invoice' THEN 0.3 WHEN 'other invoice' THEN 0.5
    WHEN 'no invoice' THEN if(renamed, 0.002, 0.004) ELSE 0.005 END
    * (copies - 1) * greatest(times - 1, 1) ** if(by_invoice, 0.3, 1)
    * if(same_details, 1, if(by_invoice, 5, 30)) * if(vague, 5, 1) * if(itemised, 30, 1)
    -- Two like sums among a day's many to one vendor are more often two like items.
    * if(by_invoice, 1, greatest(run / copies, 1) ** 0.7)
    -- A vendor record used just once is more likely a second one than two that are both in use.
    * if(renamed, if(stray_record, 0.2, 5), 1)"""
# Gaps of 0, up to 7, 24 and 35 days, and longer; and the share of true duplicates in each.
_SPAN = "1 + " + " + ".join(f"(min(gap) > {days})::INT" for days in (0, 7, 24, 35))
_SPAN_SHARE = "if(by_invoice, [0.2, 0.25, 0.2, 0.15, 0.2], [0.15, 0.5, 0.22, 0.06, 0.07])[span]"
# Small items repeat far more readily than large bills, so habit counts those of a like size.
_AS_LARGE = "ORDER BY ln(exposure::DOUBLE) RANGE BETWEEN 1.5 PRECEDING AND UNBOUNDED FOLLOWING"
_LONGEST_GAP = 100  # days, with no invoice number to match
_WHOLE_MONTHS = "(gap + 3) % 30.4 < 6"
_PETTY = 20  # two coffees or bus fares are no finding, however short the book


class Repeats(Options):
    within_days: int = Field(
        default=24,
        ge=0,
        description="Longest gap, for a seldom-paid vendor with no invoice number to match",
    )


@check(needs=(*PAYMENTS, "party|description|invoice"))
def duplicates(book: Book, options: Repeats, criteria: Criteria) -> Result:
    """Find a bill paid twice. It may have the same or an altered invoice number, be days or months
    apart, or go to a variant name or second vendor number. Repeats that were refunded are left out.

    Innocent explanation: two real orders at one price, or a failed payment sent again.

    Next step: ask for the invoice behind each payment, and for the vendor's statement.
    """
    sql = f"""
        WITH causes AS ({_causes_sql(book)}), counted AS (
            SELECT *, count(*) OVER (PARTITION BY payee, whole, form) - 1 AS alike,
                   count(*) OVER (PARTITION BY payee, whole, form, span) - 1 AS in_span,
                   count(*) OVER (PARTITION BY payee, whole, by_invoice) - 1 AS akin,
                   count(*) OVER (PARTITION BY payee, whole, form {_AS_LARGE}) - 1 AS as_large,
                   count(*) OVER (PARTITION BY whole, form {_AS_LARGE}) - 1 AS book_as_large,
                   count(*) OVER (PARTITION BY whole, form) - 1 AS book_alike,
                   count(*) OVER (PARTITION BY whole, form, span) - 1 AS book_in_span
            FROM causes
        ), longer_invoices AS (
            SELECT DISTINCT payee, reference AS matter, day, true AS has_other_lines
            FROM {charges(book)} WHERE times = 1 AND (payee, reference) IN (
                SELECT (payee, matter) FROM causes WHERE evidence = 'same invoice' AND gap = 0)
        ), judged AS (
            SELECT *, if(whole, book_whole, book_all - book_whole) AS book_history,
                   greatest(if(whole, whole_amounts, amounts - whole_amounts) - lines, 0)
                       AS history,
                   gap = 0 AND coalesce(has_other_lines, false) AS itemised,
                   later_days > 2 OR later_days = 2 AND gap BETWEEN 27 AND 32 AS instalments
            FROM counted JOIN {payees(book)} USING (payee)
            LEFT JOIN longer_invoices USING (payee, matter, day),
                 (SELECT sum(amounts) AS book_all, sum(whole_amounts) AS book_whole FROM payees)
            WHERE by_invoice OR (later_days <= 1 OR stray_record) AND (
                gap <= {options.within_days} OR gap <= {_LONGEST_GAP} AND (
                    amounts >= 8 OR renamed OR times = 2 AND NOT whole AND NOT {_WHOLE_MONTHS}))
        )
        SELECT list_reverse_sort(list_distinct(laters || earliers)) AS rows, exposure, evidence,
               renamed, lines, copies, refunds, alike, history, whole, itemised, instalments,
               {_habit_sql()} * {_DOUBT} AS chance
        FROM judged"""
    return payment_hits(book, criteria, sql, _describe)


def _causes_sql(book: Book) -> str:
    """The unrefunded repeats of one invoice, or else of one amount, taken together."""
    return f"""
        WITH repeats AS MATERIALIZED ({repeats_sql(book)}), runs AS (
            SELECT payee AS later_payee, day, count(*) AS run FROM {charges(book)}
            WHERE (payee, day) IN (SELECT (later_payee, day) FROM repeats) GROUP BY ALL
        ), single_use AS (
            SELECT spelling FROM charges GROUP BY ALL HAVING count(*) = 1
        ), pairs AS (
            SELECT *, evidence NOT IN ('no invoice', 'other invoice') AS by_invoice,
                   renamed AND (one_record IN (FROM single_use)
                                OR other_record IN (FROM single_use)) AS stray_record,
                   if(by_invoice, reference, spend::TEXT) AS matter
            FROM repeats JOIN runs USING (later_payee, day)
        )
        SELECT payee, evidence, same_details, renamed, vague, by_invoice, matter,
               hash(evidence, same_details, renamed, other_payee, vague) AS form,
               min(run) AS run, bool_or(stray_record) AS stray_record,
               list(later) AS laters, list(earlier) AS earliers, sum(spend) AS exposure,
               count(DISTINCT spend) AS lines, 1 + count(*) // lines AS copies,
               count(DISTINCT day) FILTER (gap > 0) AS later_days, min(day) AS day,
               min(gap) AS gap, {_SPAN} AS span, max(times) AS times, min(refunds) AS refunds,
               bool_and(spend % 1 = 0) AS whole
        FROM pairs
        -- One invoice spread over several accounts is no repeat.
        WHERE evidence <> 'same invoice' OR gap > 0 OR same_details OR renamed
        GROUP BY payee, evidence, same_details, renamed, other_payee, vague, by_invoice, matter
        HAVING min(pairs.refunds) < copies - 1"""


def _habit_sql() -> str:
    """How often this vendor's amounts repeat on these same fields, and at this interval."""
    book_rate = chance_sql("book_as_large", "book_history", _PRIOR, lean=200)
    alike = "if(by_invoice, as_large, 0.6 * as_large + 0.35 * alike + 0.05 * akin)"
    rate = chance_sql(alike, "history", book_rate, lean=10)
    # Paying one invoice twice is not made innocent by doing it again.
    rate = f"least({rate}, if(evidence = 'same invoice', 2 * {book_rate}, 1))"
    book_in_span = chance_sql("book_in_span", "book_alike", _SPAN_SHARE)
    in_span = chance_sql("in_span", "alike", book_in_span, lean=2)
    return f"({rate} + 0.15 * {book_rate}) * {in_span} / {_SPAN_SHARE}"


def _describe(case: Candidate) -> Hit:
    facts, later, earlier = case.facts, case.first, case.last
    amount = case.money(facts.exposure / (facts.copies - 1))
    times = "twice" if facts.copies == 2 else f"{facts.copies:,} times"
    days = " and again".join(dict.fromkeys(on(row) for row in (earlier, later) if row.date))
    petty = facts.exposure < _PETTY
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
        f"{what} was paid {times}{',' if 'again' in days else ''}{days}.",
        _evidence(case),
        _names(case) if facts.renamed else "",
        "The invoice has other lines, so these may be two like items." if facts.itemised else "",
        "They recur like instalments." if facts.instalments else "",
        f"Of this payee's {others}, {f'{facts.alike:,}' if facts.alike else 'none'} "
        "repeated in this way."
        if facts.history
        else "This payee has no other such payments to judge by.",
        f"Only {count(facts.refunds, 'credit')} for this amount followed."
        if facts.refunds
        else "No credit for this amount followed.",
        variety="disguised" if facts.renamed or facts.evidence == "altered invoice" else "",
        at_most="low" if facts.itemised or facts.instalments or petty else "high",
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
        f'"{name_of(row)}"' + (f" ({row.vendor_id})" if row.vendor and row.vendor_id else "")
        for row in (case.last, case.first)
    )
    return f"They went to two vendor records: {one} and {other}."
