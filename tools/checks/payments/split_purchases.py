"""One purchase divided so that each part stays under an approval limit."""

from dataclasses import replace

from pydantic import Field

from ....findings import Criteria, Hit
from ....findings.wording import count
from ....ledger import Book
from ...contract import Options, Result, check
from ..habit import chance_sql
from .charges import PAYMENTS, charges, payees
from .hits import Candidate, payment_hits
from .limits import ROUND_FIGURES, ApprovalLimits, approval_limits, limits_sql

_MOST_PARTS = 6  # more is a payment run
_IN_TURN = "PARTITION BY payee, buyer, search ORDER BY row_id"
# Least for three or four like parts near a known limit, on one day and account, and on their own.
_DOUBT = """(1.1 - least::DOUBLE / ceiling::DOUBLE) ** least(parts - 0.5, 3)
    * [1, 1, 0.2, 0.1, 0.2, 2][parts] * (1 + (until - since) / 2) * sqrt(charged / parts)
    * (most / least) ** 2 * (spent / exposure) ** 2 * if(most % 50 = 0, 2, 1)
    * if(set_price, 5, 1) * if(mixed, 5, 1) * if(known, 0.3, if(parts = 2, 100, 10))"""


class Splits(Options):
    within_days: int = Field(
        default=3,
        ge=0,
        le=60,
        description="Longest gap between two parts; twice this for parts near the limit",
    )


@check(needs=(*PAYMENTS, "party", "date"))
def split_purchases(book: Book, options: Splits, criteria: Criteria) -> Result:
    """Find a purchase split to stay under an approval limit. That is a few charges by one buyer at
    one vendor, close together, each within the limit and together over it. Where no limit is known,
    find like-sized charges that are bunched together and large for their vendor.

    Innocent explanation: separate needs that fell due together, or one order sent in parts.

    Next step: ask for the order or quotation, and who would have had to approve the whole.
    """
    limits = approval_limits(book, criteria)
    sql = f"""
        WITH occasions AS ({_occasions_sql(book, limits, options.within_days)}), bunches AS (
            SELECT *, sum(over::INT) OVER vendor - 1 AS alike,
                   sum(parts) OVER vendor - parts AS as_large,
                   sum(over::INT) OVER same_purpose - 1 AS purpose_alike,
                   sum(parts) OVER same_purpose - parts AS purpose_as_large,
                   sum(over::INT) OVER whole_book - 1 AS book_alike,
                   sum(parts) OVER whole_book - parts AS book_as_large
            FROM occasions
            WINDOW vendor AS (PARTITION BY payee, search), whole_book AS (PARTITION BY search),
                   same_purpose AS (PARTITION BY main_purpose, search)
            QUALIFY over AND parts <= {_MOST_PARTS} AND NOT one_invoice
                AND until - since <= {2 * options.within_days}
        ), surroundings AS (
            SELECT rows, search, sum(charged) AS charged, sum(spent) AS spent
            FROM (SELECT rows, search, payee, buyer, unnest(range(since, until + 1)) AS day
                  FROM bunches)
            JOIN (SELECT payee, buyer, day, count(*) AS charged, sum(spend) AS spent FROM charges
                  SEMI JOIN bunches USING (payee) GROUP BY ALL) USING (payee, buyer, day)
            GROUP BY ALL
        ), purposes AS (
            SELECT purpose AS main_purpose, count(*) AS purpose_charges,
                   sum(count(*)) OVER () AS book_charges
            FROM charges GROUP BY purpose
        )
        SELECT rows, exposure, ceiling, known, parts, least, most, alike, as_large,
               payments - parts AS history, {_habit_sql()} * {_DOUBT} AS chance
        FROM bunches JOIN surroundings USING (rows, search) JOIN purposes USING (main_purpose)
        JOIN {payees(book)} USING (payee)
        WHERE if(known, chance < 0.2, chance < 0.005 AND history >= 3 AND least > usual)
          -- Among many charges, the parts must stand out from the rest.
          AND (charged <= {_MOST_PARTS + 2}
               OR known AND least > 2 * usual AND spent < 2.5 * exposure)
        QUALIFY row_number() OVER (PARTITION BY largest ORDER BY chance, rows, search) = 1"""
    parameters = {"currency": limits.currency}
    result = payment_hits(book, criteria, sql, lambda case: _describe(case, limits), parameters)
    return replace(result, notes=limits.notes)


def _occasions_sql(book: Book, limits: ApprovalLimits, days: int) -> str:
    """Each run of one buyer's sizeable charges at one vendor, for each limit and way of looking."""
    known = f"ceiling IN {limits_sql(limits.amounts)}" if limits.amounts else "false"
    ceilings = limits.amounts if limits.given else tuple({*limits.amounts, *ROUND_FIGURES})
    ways = ", ".join(map(str, {(0.5, days), (0.25, days), (0.8, 2 * days), (0.5, 0)}))
    return f"""
        WITH searches AS (
            -- Several, since a vendor's ordinary small bills can hide the parts among them.
            SELECT ceiling, (ceiling * share)::DECIMAL(18, 2) AS smallest, pause, {known} AS known,
                   hash(ceiling, share, pause) AS search
            FROM {limits_sql(ceilings)}, (VALUES {ways}) AS ways(share, pause)
            WHERE known OR share = 0.5 AND pause = {days}
        ), sizeable AS (
            SELECT *, coalesce(day - lag(day) OVER in_turn > pause, true) AS starts,
                   starts AND coalesce(lead(day) OVER in_turn - day > pause, true) AS alone
            FROM {charges(book)} JOIN searches ON spend <= ceiling AND spend >= smallest
            WHERE payee IS NOT NULL AND refunds = 0 AND currency IS NOT DISTINCT FROM $currency
            WINDOW in_turn AS ({_IN_TURN})
        )
        SELECT payee, buyer, search, ceiling, known, count(*) AS parts, sum(spend) AS exposure,
               min(row_id, {_MOST_PARTS}) FILTER (NOT alone) AS rows,
               max((spend, row_id)) FILTER (NOT alone) AS largest,
               min(spend) AS least, max(spend) AS most, min(day) AS since, max(day) AS until,
               min(purpose) AS main_purpose, min(purpose) <> max(purpose) AS mixed,
               max(times) > parts AS set_price, parts > 1 AND exposure > ceiling AS over,
               count(invoice_key) = parts AND min(hash(invoice_key)) = max(hash(invoice_key))
                   AS one_invoice
        FROM (SELECT *, sum(starts::INT) OVER ({_IN_TURN}) AS occasion FROM sizeable)
        GROUP BY payee, buyer, search, ceiling, known, occasion"""


def _habit_sql() -> str:
    """How often charges are of this size, and how often those bunch: vendor, account, then book."""
    large = chance_sql("book_as_large", "book_charges", "0.05", lean=100)
    large = chance_sql("purpose_as_large", "purpose_charges - parts", large, lean=20)
    large = chance_sql("as_large", "history", large, lean=3)
    bunched = chance_sql("book_alike", "book_as_large", "0.02", lean=100)
    bunched = chance_sql("purpose_alike", "purpose_as_large", bunched, lean=20)
    bunched = chance_sql("alike", "as_large", bunched, lean=5)
    return f"(0.005 + {large}) * {bunched}"


def _describe(case: Candidate, limits: ApprovalLimits) -> Hit:
    facts, first, last = case.facts, case.first, case.last
    total, buyer = case.money(facts.exposure), first.user or first.unit
    when = f"on {first.date}" if first.date == last.date else f"from {first.date} to {last.date}"
    sizes = " to ".join(dict.fromkeys(map(case.money, (facts.least, facts.most))))
    return case.hit(
        f"{total} to {case.payee} in {facts.parts} parts"
        + (f", each within {case.money(facts.ceiling)}" if facts.known else " of like size"),
        f"{facts.parts} charges of {sizes} were made {when}{f' by {buyer}' if buyer else ''}.",
        f"None exceeds {limits.name(facts.ceiling)}, but together they come to {total}."
        if facts.known
        else "They may be one purchase. No approval limit is known at this level.",
        _habit(facts.history, facts.as_large, facts.alike),
        pattern=True,
    )


def _habit(history: int, as_large: int, bunches: int) -> str:
    if not history:
        return "The vendor has no other payments."
    others = f"The vendor has {count(history, 'other payment')}"
    if not as_large:
        return f"{others}, none of about this size."
    bunched = (
        f"bunched like this on {count(bunches, 'other occasion')}" if bunches else "never bunched"
    )
    return f"{others}, {as_large:,} of about this size, {bunched}."
