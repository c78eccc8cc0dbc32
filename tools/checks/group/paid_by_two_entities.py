"""One bill paid by two entities of a group."""

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book
from ...contract import Result, check
from ...profiles.bills import bills
from ..candidates import BILLS, Candidate, in_any_book, name_of, on, payment_hits
from ..families.repeats import stem_sql

_WITHIN_DAYS = 45  # with no invoice number to go by
_YEAR = 330  # days, after which a vendor's numbers may start again
_MOST_COPIES = 6
TWO_ENTITIES = in_any_book(
    Scorecard(
        "two_entities",
        base=6.5,
        factors={
            "no_number": (-1.5, "There is no invoice number to match"),
            "exact": (0.4, "The number of digits that match"),
            "other_payee": (-1, "They went to two vendor records"),
            "altered": (-0.5, "The invoice number is written differently"),
            "several": (-2.5, "More than two entities paid it, as when a bill is shared"),
            "habit": (-2, "The payee's bills are often paid by two entities"),
            "recurs": (-2, "The payee is often paid this amount"),
            "apart": (-0.3, "The time between them"),
        },
        matter="repeat",
    )
)


@check(needs=("entities", *BILLS, "party"))
def paid_by_two_entities(book: Book, criteria: Criteria) -> Result:
    """Find a bill that two entities of a group each paid or booked. It has one amount and one
    invoice number or, where a number is missing, one vendor and an exact amount that is paid at no
    other time. Those that were refunded are left out.

    Innocent explanation: a bill shared in equal parts, or the same order placed by each.

    Next step: ask to whom the invoice is addressed, and for the vendor's statement to each entity.
    """
    sql = f"""
        WITH owned AS NOT MATERIALIZED (
            FROM {bills(book)} JOIN main.entity_rows USING (row_id)
            WHERE bought AND payee IS NOT NULL
        ), shared AS MATERIALIZED (
            SELECT *, hash(currency, spend) AS price FROM owned
            WHERE hash(currency, spend) IN (SELECT hash(currency, spend) FROM owned GROUP BY 1
                                            HAVING min(hash(entity)) < max(hash(entity)))
        ), numbered AS MATERIALIZED (
            -- A short number or a round sum recurs by chance, so it counts only at one vendor.
            SELECT *, {stem_sql("invoice_key")} AS stem,
                   hash(price, stem, if(length(stem) < 5 OR digits < 4, payee, NULL),
                        if(length(stem) < 3, invoice_key, NULL)) AS bill
            FROM shared WHERE invoice_key IS NOT NULL
        ), matched AS (
            SELECT * EXCLUDE (stem) FROM numbered WHERE bill IN (
                SELECT bill FROM numbered GROUP BY bill
                HAVING count(*) BETWEEN 2 AND {_MOST_COPIES} AND max(day) - min(day) < {_YEAR}
                   AND (min(payee) = max(payee) OR count(*) = 2))
            UNION ALL SELECT *, hash(price, payee) AS bill FROM shared
            WHERE times = 2 AND digits >= 4
            WINDOW pair AS (PARTITION BY price, payee)
            QUALIFY count(invoice_key) OVER pair < 2
                AND max(day) OVER pair - min(day) OVER pair <= {_WITHIN_DAYS}
        ), cases AS (
            SELECT list(row_id ORDER BY row_id DESC) AS rows, min(payee) AS payee,
                   list(entity ORDER BY row_id) AS entities, sum(spend) - min(spend) AS exposure,
                   count(invoice_key) < count(*) AS no_number, least(min(digits), 7) - 4 AS exact,
                   min(payee) <> max(payee) AS other_payee, max(credits) AS credits,
                   min(invoice_key) <> max(invoice_key) AS altered,
                   count(DISTINCT entity) > 2 AS several, log10(1 + max(day) - min(day)) AS apart,
                   log10(greatest(max(times) - count(*), 0) + 1) AS recurs
            FROM matched GROUP BY bill
            HAVING min(entity) < max(entity) AND max(refunds) < count(*) - 1
        )
        SELECT *, count(*) OVER (PARTITION BY payee) - 1 AS alike, log10(1 + alike) AS habit
        FROM cases"""
    return payment_hits(book, criteria, sql, _describe, scorecard=TWO_ENTITIES)


def _describe(case: Candidate) -> Hit:
    facts, later, earlier = case.facts, case.first, case.last
    amount, (*others, last) = case.money(later.spend), dict.fromkeys(facts.entities)
    numbers = " and ".join(dict.fromkeys(filter(None, (earlier.invoice, later.invoice))))
    return case.hit(
        f"{amount} {case.paid} {case.to} by {'each of' if facts.several else 'both'} "
        f"{', '.join(others)} and {last}",
        f"{facts.entities[0]} {case.paid} {amount}{on(earlier)}, and {facts.entities[-1]} "
        f"{case.paid} the same{on(later)}.",
        "The payee is paid this amount at no other time."
        if facts.no_number
        else f"They carry invoice number{'s' if facts.altered else ''} {numbers}.",
        f'They went to two vendor records: "{name_of(earlier)}" and "{name_of(later)}".'
        if facts.other_payee
        else "",
        f"The payee has {count(facts.alike, 'other bill')} like this." if facts.alike else "",
        case.no_credit(),
    )
