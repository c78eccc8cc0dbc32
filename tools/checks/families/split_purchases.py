"""One purchase divided so that each part stays under an approval limit."""

from dataclasses import replace

from pydantic import Field

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book
from ...contract import Options, Result, check
from ...profiles.bills import bills
from ...profiles.parties import payees
from ..candidates import BILLS, Candidate, in_any_book, payment_hits
from ..habit import chance_sql, rarity_sql
from .limits import ROUNDNESS, ApprovalLimits, approval_limits, limits_sql, round_figures

_MOST_PARTS = 6  # more is a payment run
_IN_TURN = "PARTITION BY payee, buyer, search ORDER BY row_id"
# How often charges are of this size, and how often those bunch: vendor, account, then book.
_BOOK_LARGE = chance_sql("book_as_large", "book_charges", "0.05", lean=100)
_PURPOSE_LARGE = chance_sql("purpose_as_large", "purpose_charges - parts", _BOOK_LARGE, lean=20)
_LARGE = chance_sql("as_large", "history", _PURPOSE_LARGE, lean=3)
_BOOK_BUNCHED = chance_sql("book_alike", "book_as_large", "0.02", lean=100)
_PURPOSE_BUNCHED = chance_sql("purpose_alike", "purpose_as_large", _BOOK_BUNCHED, lean=20)
_BUNCHED = chance_sql("alike", "as_large", _PURPOSE_BUNCHED, lean=5)
SPLIT = in_any_book(
    Scorecard(
        "split_purchase",
        base=0.5,
        factors={
            "rarity": (1, "This vendor's charges of this size seldom bunch"),
            "rare_size": (0.5, "Charges of this size are rare for this vendor"),
            "known_limit": (2, "The ceiling is an approval limit"),
            "roundness": (1, "The ceiling is a figure often used as a limit"),
            "near_limit": (1.5, "Even the smallest part is near the ceiling"),
            "several": (1, "There are more than two parts"),
            "equal": (-1, "Equal sums under no known limit are more often a repeat"),
            "uneven": (-1, "The parts differ in size"),
            "apart": (-1, "The time between them"),
            "among_others": (-2, "The vendor has other charges on those days"),
            "set_price": (-1.5, "A part is a price that recurs"),
            "mixed": (-1.5, "The parts are coded differently"),
            "above": (-1, "The vendor has bills above the ceiling"),
        },
        crowding=-1.5,
        matter="limit",
    )
)


class Splits(Options):
    within_days: int = Field(
        default=3,
        ge=0,
        le=60,
        description="Longest gap between two parts; twice this for parts near the limit",
    )


@check(needs=(*BILLS, "party", "date"))
def split_purchases(book: Book, options: Splits, criteria: Criteria) -> Result:
    """Find a purchase split to stay under an approval limit. That is a few charges by one buyer at
    one vendor, close together, each within the limit and together over it. Where no limit is known,
    round figures stand in for one.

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
            JOIN (SELECT payee, buyer, day, count(*) AS charged, sum(spend) AS spent FROM bills
                  SEMI JOIN bunches USING (payee) GROUP BY ALL) USING (payee, buyer, day)
            GROUP BY ALL
        ), purposes AS (
            SELECT purpose AS main_purpose, count(*) AS purpose_charges,
                   sum(count(*)) OVER () AS book_charges
            FROM bills GROUP BY purpose
        )
        SELECT rows, exposure, ceiling, known AS known_limit, parts, least, most, alike, as_large,
               payments - parts AS history, least({rarity_sql(_BUNCHED)}, 3) AS rarity,
               least({rarity_sql(_LARGE)}, 3) AS rare_size, {ROUNDNESS} AS roundness,
               least(-log10(1.01 - least / ceiling), 1.5) AS near_limit, parts > 2 AS several,
               least = most AND NOT known AS equal,
               log2(most / least) AS uneven, log10(1 + until - since) AS apart, set_price, mixed,
               log10(spent / exposure * sqrt(charged / parts)) AS among_others,
               payees.largest > ceiling AS above
        FROM bunches JOIN surroundings USING (rows, search) JOIN purposes USING (main_purpose)
        JOIN {payees(book)} USING (payee)
        WHERE (known OR rarity + rare_size > 1.5 OR least >= 0.8 * ceiling)
          -- Among many charges, the parts must stand out from the rest.
          AND (charged <= {_MOST_PARTS + 2} OR least > 2 * usual AND spent < 4 * exposure)
        QUALIFY row_number() OVER (PARTITION BY bunches.largest
            ORDER BY known DESC, several::INT + near_limit + roundness - uneven DESC,
                     rows, search) = 1"""
    parameters = {"currency": limits.currency}
    result = payment_hits(
        book, criteria, sql, lambda case: _describe(case, limits), SPLIT, parameters
    )
    return replace(result, notes=limits.notes)


def _occasions_sql(book: Book, limits: ApprovalLimits, days: int) -> str:
    """Each run of one buyer's sizeable charges at one vendor, for each limit and way of looking."""
    known = limits.known_sql()
    figures = [] if limits.given else round_figures(book, 0.85, ("1", "2", "2.5", "3", "5"))
    ceilings = [*limits.amounts, *figures]
    ways = ", ".join(map(str, sorted({(0.5, days), (0.25, days), (0.8, 2 * days), (0.5, 0)})))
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
            FROM {bills(book)} JOIN searches ON spend <= ceiling AND spend >= smallest
            WHERE bought AND refunds = 0
              AND payee IN (SELECT payee FROM {payees(book)}
                            WHERE closely_read OR {bool(limits.amounts)})
              AND currency IS NOT DISTINCT FROM $currency
            WINDOW in_turn AS ({_IN_TURN})
        )
        SELECT payee, buyer, search, ceiling, known, count(*) AS parts, sum(spend) AS exposure,
               min(row_id, {_MOST_PARTS}) FILTER (NOT alone) AS rows,
               max((spend, row_id)) FILTER (NOT alone) AS largest,
               min(spend) AS least, max(spend) AS most, min(day) AS since, max(day) AS until,
               min(purpose) AS main_purpose, min(purpose) <> max(purpose) AS mixed,
               max(times) > parts AS set_price, parts > 1 AND exposure > ceiling AS over,
               count(invoice_key) = parts AND min(hash(invoice_key)) = max(hash(invoice_key))
                   OR count(document) = parts AND min(document) = max(document)
                       AND count(invoice_key) = 0
                   AS one_invoice
        FROM (SELECT *, sum(starts::INT) OVER ({_IN_TURN}) AS occasion FROM sizeable)
        GROUP BY payee, buyer, search, ceiling, known, occasion"""


def _describe(case: Candidate, limits: ApprovalLimits) -> Hit:
    facts, first, last = case.facts, case.first, case.last
    total, buyer = case.money(facts.exposure), first.user or first.unit
    when = f"on {first.date}" if first.date == last.date else f"from {first.date} to {last.date}"
    sizes = case.money_range(facts.least, facts.most)
    return case.hit(
        f"{total} {case.to} in {facts.parts} parts, each within {case.money(facts.ceiling)}",
        f"{facts.parts} charges of {sizes} were made {when}{f' by {buyer}' if buyer else ''}.",
        f"None exceeds {limits.name(facts.ceiling)}, but together they come to {total}.",
        "" if facts.known_limit else "No approval limit is known at this level.",
        _habit(facts.history, facts.as_large, facts.alike),
        limit=facts.ceiling,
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
