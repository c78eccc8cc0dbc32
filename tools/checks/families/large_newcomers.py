"""A great deal of money to a payee with little history."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...profiles.bills import amount_at, band_sql, items, round_sql
from ...profiles.parties import NEW_AFTER_DAYS, calendar, payees
from ..candidates import BILLS, Candidate, date_sql, in_any_book, payment_hits

_LEAST_BILLS = 50  # in the book, before any can be called large
_FEW, _BRIEF = 4, 45  # payments, or else days
NEWCOMER = in_any_book(
    Scorecard(
        "large_newcomer",
        base=-0.5,
        factors={
            "rarity": (1, "Few of the book's bills are as large as its total"),
            "beyond_account": (1, "It is larger than others' bills on its account"),
            "own_account": (-1, "Hardly anyone else is charged to its account"),
            "new": (1, "The vendor is new"),
            "round_sums": (1, "The amounts are round sums"),
            "rush": (1, "Many large bills came in a short time"),
        },
        crowding=-2.5,
        matter="party",
    )
)


@check(needs=(*BILLS, "party"))
def large_newcomers(book: Book, criteria: Criteria) -> Result:
    """Find one of the book's largest sums going to a payee with almost no history: a few payments,
    or a few weeks of them.

    Innocent explanation: a one-off purchase, grant or settlement.

    Next step: ask for the contract and the vendor's set-up form, and who approved each.
    """
    sql = f"""
        WITH newcomers AS MATERIALIZED (
            SELECT payees.*, unbroken FROM {payees(book)} JOIN {calendar(book)} ON day = first_day
            WHERE is_vendor AND largest >= {amount_at(book, 0.95)}
              AND total >= {amount_at(book, 0.98)}
              AND (payments <= {_FEW} OR payments <= 60 AND last_day - first_day <= {_BRIEF}
                   AND (SELECT max(elapsed) FROM bill_calendar) >= {3 * _BRIEF})
        ), paid AS (
            SELECT payee, list(row_id ORDER BY spend DESC, row_id) AS rows, currency,
                   arg_max(purpose, (spend, row_id)) AS purpose,
                   avg(({round_sql(book)})::INT) AS round_sums,
                   log10(count_if(spend >= largest / 4)) AS rush
            FROM newcomers JOIN bills USING (payee) GROUP BY payee, currency HAVING max(refunds) = 0
        ), known_otherwise AS (  -- in another currency, or on another side of a journal
            SELECT unnest(list(DISTINCT payee)) AS payee FROM {items(book)}
            WHERE party IN (SELECT party FROM {items(book)}
                            WHERE row_id IN (SELECT rows[1] FROM paid))
            GROUP BY party HAVING min(payee) < max(payee)
        ), accounts AS (
            SELECT purpose, count(*) AS peers, max(spend) AS peers_largest FROM bills
            ANTI JOIN newcomers USING (payee) SEMI JOIN paid USING (purpose) GROUP BY purpose
        ), sizes AS (
            SELECT currency, min(spend) AS spend, sum(count(*)) OVER same AS in_book,
                   sum(count(*)) OVER (same ORDER BY min(spend) DESC) AS as_large
            FROM bills GROUP BY currency, {band_sql(20)} WINDOW same AS (PARTITION BY currency)
        )
        SELECT rows, total AS exposure, round_sums, rush, unbroken,
               unbroken >= {NEW_AFTER_DAYS} AS new,
               {date_sql("first_day")} AS began, {date_sql("last_day")} AS ended,
               least(log10(in_book / as_large), 4) AS rarity, coalesce(peers, 0) < 5 AS own_account,
               if(own_account OR peers > in_book / 2, 0,
                   greatest(least(log10(largest / peers_largest), 1.5), -1)) AS beyond_account
        FROM newcomers JOIN paid USING (payee) ANTI JOIN known_otherwise USING (payee)
        LEFT JOIN accounts USING (purpose)
        ASOF JOIN sizes ON sizes.currency IS NOT DISTINCT FROM paid.currency
            AND total >= sizes.spend
        WHERE in_book >= {_LEAST_BILLS} AND rarity >= 1.5"""
    return payment_hits(book, criteria, sql, _describe, scorecard=NEWCOMER)


def _describe(case: Candidate) -> Hit:
    facts = case.facts
    payments = case.payments(len(facts.rows), "such" if facts.in_journal else "")
    when = (
        f" on {facts.began}"
        if facts.began == facts.ended
        else f" from {facts.began} to {facts.ended}"
    )
    return case.hit(
        f"{case.money(facts.exposure)} {case.to}, which has little history",
        f"The book holds only {payments} for it{f',{when}' if case.first.date else ''}.",
        f"The book's typical {case.payment} is {case.money(amount_at(case.book, 0.5))}."
        if not case.book.has("currency")
        else "",
        case.first_seen(),
        pattern=True,
    )
