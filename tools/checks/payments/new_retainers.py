"""A new payee on a fixed, round fee."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...profiles.bills import amount_at, coins_sql
from ...profiles.parties import NEW_AFTER_DAYS, calendar, payees
from ...profiles.series import PERIODS, instalments
from ..candidates import PAYMENTS, Candidate, in_any_book, payment_hits

RETAINER = in_any_book(
    Scorecard(
        "new_retainer",
        base=3,
        factors={
            "running": (1, "It is still being paid when the book ends"),
            "very_round": (0.5, "The fee has at most two digits before the zeros"),
            "like_others": (-1.5, "Other new payees on its account have fixed fees too"),
            "history": (1, "It has been paid many times"),
        },
        crowding=-2.5,
        matter="party",
    )
)


@check(needs=(*PAYMENTS, "party", "date"))
def new_retainers(book: Book, criteria: Criteria) -> Result:
    """Find a new payee who gets one round fee at regular intervals, and nothing else. A ghost
    consultant or employee is paid that way.

    Innocent explanation: a new lease, subscription or retainer.

    Next step: ask for the agreement, who signed it, and what has been delivered under it.
    """
    sql = f"""
        WITH fees AS (
            SELECT payee, list(row_id ORDER BY row_id) AS rows, min(purpose) AS purpose,
                   min(period) AS period, max(digits) <= 2 AS very_round
            FROM {instalments(book)} JOIN bills USING (row_id)
            WHERE kind = 'fee' AND on_time >= 0.6 * (members - 1) AND refunds = 0
              AND spend >= {amount_at(book, 0.5)} AND {coins_sql(book)} % 1000 = 0
            GROUP BY payee
        )
        SELECT rows, total AS exposure, period, unbroken, very_round,
               last_day >= closes - 1.5 * period AS running, log10(least(payments, 6)) AS history,
               log10(count(*) OVER (PARTITION BY purpose)) * {book.has("account")}::INT
                   AS like_others
        FROM fees JOIN {payees(book)} USING (payee) JOIN {calendar(book)} ON day = first_day,
             (SELECT max(day) AS closes FROM bill_calendar WHERE covered)
        WHERE amounts = 1 AND unbroken >= greatest({NEW_AFTER_DAYS}, 2 * period)"""
    return payment_hits(book, criteria, sql, _describe, scorecard=RETAINER)


def _describe(case: Candidate) -> Hit:
    facts, first = case.facts, case.first
    return case.hit(
        f"{case.payee} is new, on a fixed {case.money(first.spend)} every {PERIODS[facts.period]}",
        f"It received {case.payments(len(facts.rows))} from {first.date} to {case.last.date}, "
        f"{case.money(facts.exposure)} in all.",
        case.first_seen(),
        pattern=True,
    )
