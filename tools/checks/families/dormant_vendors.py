"""A vendor that fell silent and is then paid again."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...profiles.parties import pay_days
from ..candidates import BILLS, Candidate, in_any_book, payment_hits
from .changes import CHANGE_FACTORS, either_side_sql

_LEAST_SILENCE = 45  # days that the book covers
DORMANT = in_any_book(
    Scorecard(
        "dormant_vendor",
        base=0,
        factors={
            "silence": (2.5, "The silence covers much of the book"),
            "out_of_habit": (0.5, "The silence is far longer than the payee's usual pause"),
            "larger": (1.5, "The new bills are larger than the old"),
            "several": (1.5, "It was paid on several days after waking"),
            "yearly": (-1.5, "The silence is about a year, as for an annual bill"),
            **CHANGE_FACTORS,
        },
        money=0.25,
        crowding=-2.5,
        matter="party",
    ),
    on_cards=-0.5,
)


@check(needs=(*BILLS, "party", "date"))
def dormant_vendors(book: Book, criteria: Criteria) -> Result:
    """Find a vendor who fell silent for months and is then paid again, above all in larger sums.
    A disused vendor record is an easy one to take over.

    Innocent explanation: a supplier who is needed only now and then.

    Next step: ask who ordered from it again, and whether its bank details changed meanwhile.
    """
    wakings = f"""
        WITH silences AS (
            SELECT payee, max((pause, day, turn, elapsed)) FILTER (turn > 1) AS longest,
                   min(elapsed) AS opens, max(day) AS until
            FROM {pay_days(book)}
            GROUP BY payee HAVING max(pause) >= {_LEAST_SILENCE}
        )
        SELECT payee, longest[2] AS since, least(until, since + greatest(longest[1], 120)) AS until,
               longest[1] AS pause, least(pause / least(cover, 730), 1) AS silence,
               if(longest[3] > 2, least(log10(
                   pause / (7 + (longest[4] - pause - opens) / (longest[3] - 2))), 1.5), 0)
                   AS out_of_habit
        FROM silences, (SELECT max(elapsed) AS cover FROM bill_calendar)
        WHERE silence >= 0.3"""
    sql = f"""
        SELECT *, total AS exposure,
               greatest(least(log2(usual_after / largest_before) / 2, 2), -1) AS larger,
               log10(least(days_after, 5)) AS several,
               began - last_before BETWEEN 335 AND 395 AS yearly
        FROM ({either_side_sql(wakings)})
        WHERE began - last_before >= {2 * _LEAST_SILENCE} AND (days_after > 1 AND earlier > 2
            OR usual_after > 1.2 * usual_before AND (days_after > 1 OR larger > 0.5))"""
    return payment_hits(book, criteria, sql, _describe, scorecard=DORMANT)


def _describe(case: Candidate) -> Hit:
    facts = case.facts
    return case.hit(
        f"{case.money(facts.total)} {case.to} after a silence since {facts.last_before}",
        f"Credits aside, it has no such {case.payment} between {facts.last_before} and "
        f"{facts.began}. "
        f"Then it has {case.payments(len(facts.rows))}, of up to {case.money(case.first.spend)}.",
        f"Before that it had {case.payments(facts.earlier)}, of up to "
        f"{case.money(facts.largest_before)}.",
        pattern=True,
    )
