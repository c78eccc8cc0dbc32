"""A payee whose bills step up to a higher level and stay there."""

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import times
from ....ledger import Book
from ...contract import Result, check
from ...profiles.parties import pay_days
from ..candidates import BILLS, Candidate, in_any_book, payment_hits
from ..habit import levelled_sql
from .changes import CHANGE_FACTORS, either_side_sql

_LEAST_RISE = 1.25
RAISED = in_any_book(
    Scorecard(
        "raised_level",
        base=0,
        factors={
            "rarity": (2, "So clear a step is unlikely by chance"),
            "step": (0.5, "The size of the step"),
            "beyond": (1, "The usual bill is now above every earlier one"),
            "slower": (-0.5, "The bills also became less frequent"),
            **CHANGE_FACTORS,
        },
        money=0.25,
        crowding=-2.5,
        matter="party",
    ),
    on_cards=-0.5,
)


@check(needs=(*BILLS, "party", "date"))
def raised_levels(book: Book, criteria: Criteria) -> Result:
    """Find a vendor whose bills step up to a higher level and stay there, as overbilling and
    kickbacks make them.

    Innocent explanation: a new contract, more sites to serve, or an agreed rise.

    Next step: ask what changed on that date, and compare a bill from before with one from after.
    """
    steps = f"""
        WITH whole AS (
            SELECT payee, sum(level) AS levels, var_pop(level) * count(*) AS spread,
                   min(progress) AS opens, max(progress) AS closes, max(day) AS until
            FROM {pay_days(book)} WHERE days >= 6 GROUP BY payee
        ), cuts AS (
            SELECT *, turn - 1 AS before, days - before AS after,
                   (levels - level_so_far + level) / after - (level_so_far - level) / before
                       AS step,
                   step ** 2 * before * after / days AS explained
            FROM payee_days JOIN whole USING (payee)
            WHERE before >= 3 AND after >= 2 + (days > 8)::INT AND step >= ln({_LEAST_RISE})
        )
        -- Bills wander by a few percent at least, however fixed they have been.
        SELECT payee, day AS since, until, least(step / ln(2), 2) AS step,
               round((days - 2) / 2 * log10(
                   (spread + days * 0.01) / (spread - explained + days * 0.01)), 6) AS surprise,
               {levelled_sql("surprise")} AS rarity,
               greatest(log2(((closes - progress) / (after - 1) + 1e-3)
                             / ((progress - opens) / before + 1e-3)), 0) AS slower
        FROM cuts WHERE surprise > 1.5
        QUALIFY row_number() OVER (PARTITION BY payee ORDER BY surprise DESC, day) = 1"""
    sql = f"""
        SELECT *, total * (1 - usual_before / usual_after) AS exposure,
               usual_after > largest_before AS beyond
        FROM ({either_side_sql(steps)}) WHERE usual_after >= {_LEAST_RISE} * usual_before"""
    return payment_hits(book, criteria, sql, _describe, scorecard=RAISED)


def _describe(case: Candidate) -> Hit:
    facts = case.facts
    ratio = times(facts.usual_after / facts.usual_before)
    return case.hit(
        f"Amounts {case.to} rose to {ratio} their level from {facts.began}",
        f"The {case.payments(facts.earlier)} before {facts.began} were typically "
        f"{case.money(facts.usual_before)}. The {len(facts.rows):,} since are typically "
        f"{case.money(facts.usual_after)}, and come to {case.money(facts.total)}.",
        pattern=True,
    )
