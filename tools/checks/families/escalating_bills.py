"""A vendor whose bills climb, one after another."""

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import times
from ....ledger import Book
from ...contract import Result, check
from ...profiles.parties import NEW_AFTER_DAYS, pay_days
from ..candidates import BILLS, Candidate, in_any_book, on, payment_hits
from ..habit import levelled_sql

_LEAST_GROWTH = 1.3
ESCALATING = in_any_book(
    Scorecard(
        "escalating_bills",
        base=-0.5,
        factors={
            "rarity": (2, "So steady a climb is unlikely by chance"),
            "every_step": (1, "Each bill is larger than the one before"),
            "growth": (1, "How far the bills have grown"),
            "new": (1, "The vendor is new"),
            "set_prices": (-2, "The bills are amounts that recur"),
        },
        money=0.25,
        crowding=-2.5,
        matter="party",
    ),
    on_cards=-0.5,
)


@check(needs=(*BILLS, "party", "date"))
def escalating_bills(book: Book, criteria: Criteria) -> Result:
    """Find a vendor whose bills climb one after another. A false vendor often starts small, to see
    whether anyone is looking.

    Innocent explanation: a project that is growing, or a trial order followed by real ones.

    Next step: ask for the vendor's set-up form, and for proof of what the latest bill bought.
    """
    sql = f"""
        WITH trends AS (
            SELECT payee, days, min(day) AS day, corr(level, turn) AS fit,
                   count_if(rise > 0) AS rises, arg_max(level, turn) - arg_min(level, turn) AS climb
            FROM {pay_days(book)}
            WHERE days BETWEEN 4 AND 40 GROUP BY payee, days
            HAVING climb >= ln({_LEAST_GROWTH}) AND rises >= 0.7 * (days - 1) AND fit > 0.8
        )
        SELECT list(row_id ORDER BY row_id DESC) AS rows, sum(spend) AS exposure, days, rises,
               {levelled_sql("(2 - days) / 2 * log10(1.02 - fit ** 2)")} AS rarity,
               rises = days - 1 AS every_step, least(climb / ln(10), 1) AS growth,
               unbroken, unbroken >= {NEW_AFTER_DAYS} AS new, avg((times > 1)::INT) AS set_prices
        FROM trends JOIN bill_calendar USING (day) JOIN bills USING (payee) WHERE refunds < times
        GROUP BY payee, days, rises, fit, climb, unbroken
        HAVING count(*) <= 2 * days
           AND arg_max(spend, row_id) >= {_LEAST_GROWTH} * arg_min(spend, row_id)"""
    return payment_hits(book, criteria, sql, _describe, scorecard=ESCALATING)


def _describe(case: Candidate) -> Hit:
    facts, latest, first = case.facts, case.first, case.last
    return case.hit(
        f"Amounts {case.to} climbed to {times(latest.spend / first.spend)} the first",
        f"Its {case.payments(len(facts.rows))} run from {case.money(first.spend)}{on(first)} to "
        f"{case.money(latest.spend)}{on(latest)}, {case.money(facts.exposure)} in all.",
        f"The typical amount rose on {facts.rises} of the {facts.days - 1} later pay days.",
        case.first_seen(),
        pattern=True,
    )
