"""A payee that is suddenly paid far more often."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...profiles.parties import pay_days
from ..candidates import BILLS, Candidate, date_sql, in_any_book, payment_hits
from ..habit import levelled_sql
from .changes import CHANGE_FACTORS, either_side_sql

_SPELLS = (3, 5, 8, 13)  # pay days in a spell that ends before the book does
QUICKENED = in_any_book(
    Scorecard(
        "quickened_pace",
        base=0,
        factors={
            "rarity": (2, "So many pay days so close together are unlikely by chance"),
            "steady": (1, "The payee was paid at a steady pace before"),
            "bunched": (1, "Several bills fall on each day"),
            "smaller": (-1, "The bills also became smaller"),
            "lasting": (0, "The new pace lasts to the end of the book"),
            **CHANGE_FACTORS,
        },
        money=0.25,
        crowding=-2.5,
        matter="party",
    ),
    on_cards=-0.5,
)


@check(needs=(*BILLS, "party", "date"))
def quickened_pace(book: Book, criteria: Criteria) -> Result:
    """Find a vendor who is suddenly paid far more often, as when false invoices are slipped in
    among real ones, or a budget is used up. The book's own busy seasons are allowed for.

    Innocent explanation: a project, a seasonal need, or a change in how the vendor bills.

    Next step: ask for proof of delivery for a few of the payments in that spell.
    """
    # Time is the book's progress, so that a month in which everyone is busy counts as longer.
    ends = ", ".join(
        f"({days}, lead(progress, {days - 1}) OVER in_turn, lead(day, {days - 1}) OVER in_turn)"
        for days in _SPELLS
    )
    spells = f"""
        WITH starts AS (
            SELECT payee, day, turn, days, progress, first(progress) OVER in_turn AS opens,
                   max(pause) OVER earlier / avg(pause) OVER earlier AS longest_pause,
                   [(days - turn + 1, 1, 1e6::INT), {ends}] AS ends
            FROM {pay_days(book)} WHERE days >= 6
            WINDOW in_turn AS (PARTITION BY payee ORDER BY turn),
                earlier AS (in_turn ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
            QUALIFY turn > 3 AND turn < days - 1 AND progress - opens >= 0.25
        ), spells AS (
            SELECT *, spell[1] AS inside, turn - 1 AS before,
                   (spell[2] - progress + 0.01) * inside / (inside - 1) AS length,
                   length / (length + progress - opens) AS expected,
                   inside / (inside + before) AS seen
            FROM (SELECT * EXCLUDE (ends), unnest(ends) AS spell FROM starts)
            WHERE inside / length >= 2 * before / (progress - opens)
              AND inside / length >= 1.5 * (days - before - inside) / greatest(1 - spell[2], 0.01)
        )
        SELECT payee, day AS since, spell[3] AS until, spell[2] = 1 AS lasting, before,
               1 - before * length / inside / (progress - opens) AS excess,
               1 / longest_pause AS steady,
               round(inside * log10(seen / expected)
                     + before * log10((1 - seen) / (1 - expected)), 6) AS surprise,
               {levelled_sql("surprise")} AS rarity
        FROM spells WHERE surprise > 1.1
        QUALIFY row_number() OVER (PARTITION BY payee ORDER BY surprise DESC, day, until) = 1"""
    sql = f"""
        SELECT sides.* REPLACE ({date_sql("least(until, last_day)")} AS ended),
               total * excess AS exposure, {date_sql("first_day")} AS first_paid,
               least(greatest(log2(len(rows) / days_after / earlier * before), 0), 1.5) AS bunched,
               least(greatest(log2(usual_before / usual_after), 0), 2) AS smaller
        FROM ({either_side_sql(spells)}) AS sides
        JOIN (SELECT payee, first_day, last_day FROM payees) USING (payee)"""
    return payment_hits(book, criteria, sql, _describe, scorecard=QUICKENED)


def _describe(case: Candidate) -> Hit:
    facts = case.facts
    return case.hit(
        f"{case.payments(len(facts.rows))} {case.to} at a quicker pace from {facts.began}",
        f"They fall on {facts.days_after} days from {facts.began} to {facts.ended}, and come to "
        f"{case.money(facts.total)}.",
        f"Before that there were {facts.before} such days from {facts.first_paid} to "
        f"{facts.last_before}.",
        pattern=True,
    )
