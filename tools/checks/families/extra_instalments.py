"""One payment too many in a regular series."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...profiles.series import PERIODS, instalments, scheduled
from ..candidates import BILLS, Candidate, date_sql, in_any_book, payment_hits

EXTRA = in_any_book(
    Scorecard(
        "extra_instalment",
        base=4,
        factors={
            "steady": (3, "The series otherwise keeps time"),
            "off_schedule": (-3, "Other instalments are off schedule too"),
            "varies": (-3, "The amount varies"),
            "weekly": (-1, "Weekly payments often slip"),
            "has_break": (-1.5, "The series also has a break"),
            "at_edge": (-1, "It may be arrears from before the book, or paid ahead of its end"),
            "fills_book": (-2, "There are no more than the book has periods"),
            "second_stream": (-2, "There are several too many, as with a second contract"),
            "rerun": (-3, "The payee's other series were paid on the same dates"),
        },
        matter="repeat",
    )
)


@check(needs=(*BILLS, "date", "party|description|account"))
def extra_instalments(book: Book, criteria: Criteria) -> Result:
    """Find an extra payment in a weekly, four-weekly, monthly or quarterly series, such as a
    thirteenth rent. An instalment that makes up for a late or missed one is not extra.

    Innocent explanation: arrears, a deposit, or the next instalment paid early.

    Next step: compare the number of payments with the contract or the vendor's statement.
    """
    sql = f"""
        WITH extras AS (
            SELECT *, count(DISTINCT series) OVER (PARTITION BY payee, day, gap, kind) AS together
            FROM {instalments(book)} JOIN {scheduled(book)} USING (row_id) JOIN bills USING (row_id)
            WHERE ahead AND NOT due AND refunded = 0
              AND early <= 2 + members // 12 AND on_time >= if(period < 28, 6, 2)
              AND (kind = 'fee' OR members >= 7)
        )
        SELECT [row_id, previous] AS rows, spend AS exposure, gap, period, members, room, credits,
               least, most, {date_sql("since")} AS since, {date_sql("until")} AS until,
               log10(least(on_time, 20)) AS steady, kind <> 'fee' AS varies, period < 28 AS weekly,
               greatest(members - 3 - on_time, 0) / members AS off_schedule,
               members <= room AS has_break, turn IN (2, members) AS at_edge,
               log10(together) AS rerun, fills_book,
               log2(greatest(members - room, early - 1, 1)) AS second_stream
        FROM (FROM extras QUALIFY row_number() OVER (PARTITION BY series ORDER BY gap, row_id) = 1)
        QUALIFY row_number() OVER (PARTITION BY row_id ORDER BY varies, members, series) = 1"""
    return payment_hits(book, criteria, sql, _describe, scorecard=EXTRA)


def _describe(case: Candidate) -> Hit:
    facts, later, earlier = case.facts, case.first, case.last
    period = PERIODS[facts.period]
    sizes = case.money_range(facts.least, facts.most)
    rhythm = "four-weekly" if facts.period == 28 else f"{period}ly"
    return case.hit(
        f"Extra {case.payment} of {case.money(later.spend)} in a {rhythm} series {case.to}",
        f"A sum of {sizes} is {case.paid} about every {period}, but was {case.paid} "
        + (
            f"on {earlier.date} and again on {later.date}."
            if facts.gap
            else f"twice on {later.date}."
        ),
        "The series also has a break, which this may make up for."
        if facts.has_break
        else f"There are {case.payments(facts.members)} where the dates leave room for "
        f"{facts.room}, from {facts.since} to {facts.until}.",
        case.no_credit(),
    )
