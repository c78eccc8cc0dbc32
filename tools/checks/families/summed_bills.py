"""A payment that is the sum of others, as when a statement is paid after its invoices."""

import json
from itertools import combinations
from typing import Any

import numpy as np

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...profiles.bills import coins_sql
from ...profiles.parties import payees
from ..candidates import BILLS, Candidate, in_any_book, on, payment_hits
from .exact_bills import exact_bills

_LONGEST_RUN, _RECENT, _MOST_PICKED = 30, 12, 4
_STATEMENT_DAYS = 200
_NO_BILL = 1e17  # more coins than any sum that could match
_AT_ONCE = 200  # suspects, so that their sums stay in the processor's cache
SUMMED = in_any_book(
    Scorecard(
        "summed_bills",
        base=1.5,
        factors={
            "rarity": (1.5, "So exact a sum is unlikely by chance"),
            "in_a_run": (1, "The parts follow one another"),
            "fee_parts": (-2.5, "The parts are amounts that recur"),
            "round_parts": (-1.5, "The parts are round figures"),
            "one_rate": (-3, "All are multiples of one rate"),
            "habit": (-3, "The payee's bills often add up like this"),
            "parts_later": (-0.5, "The parts came after the whole"),
            "apart": (-0.5, "The time between them"),
        },
        crowding=-2,
        matter="repeat",
    )
)


@check(needs=(*BILLS, "party", "date"))
def summed_bills(book: Book, criteria: Criteria) -> Result:
    """Find a payment that is exactly the sum of others to the same vendor. That is what
    happens when a statement is paid as well as its invoices, or a bill in full and in instalments.

    Innocent explanation: the same goods ordered again, this time on one invoice.

    Next step: ask whether the document behind the largest payment is an invoice or a statement.
    """
    sql = f"""
        WITH sums AS (
            SELECT unnest(from_json($sums,
                '[{{"total": "BIGINT", "parts": ["BIGINT"], "tries": "INT", "in_a_run": "BOOL"}}]'),
                max_depth := 2)
        ), parts AS (
            SELECT total AS row_id, tries, in_a_run, list(row_id ORDER BY row_id) AS parts,
                   list(spend ORDER BY row_id) AS amounts, avg((times > 1)::INT) AS fee_parts,
                   avg((digits <= 3)::INT) AS round_parts, min(day) AS since, max(day) AS until,
                   min(spend) AS smallest, max(refunds) AS refunded
            FROM (SELECT total, tries, in_a_run, unnest(parts) AS row_id FROM sums)
            JOIN bills USING (row_id) GROUP BY total, tries, in_a_run
        )
        SELECT [row_id] || list_reverse(parts) AS rows, spend AS exposure, parts.amounts, credits,
               least(digits - log10(tries) - 0.5, 5) AS rarity, in_a_run, fee_parts, round_parts,
               count(*) OVER (PARTITION BY payee) - 1 AS alike, log10(1 + alike) AS habit,
               row_id < parts[1] AS parts_later,
               100 * gcd({coins_sql(book)}, {coins_sql(book, "smallest")}) >= {coins_sql(book)}
                   AS one_rate,
               log10(1 + least(abs(day - until), abs(day - since))) AS apart
        FROM parts JOIN bills USING (row_id)
        WHERE refunded = 0 AND greatest(day - since, until - day) BETWEEN 1 AND {_STATEMENT_DAYS}
          AND smallest > spend / 1000
        QUALIFY rarity > 0.5"""
    parameters = {"sums": json.dumps(_sums(book))}
    return payment_hits(book, criteria, sql, _describe, SUMMED, parameters)


def _sums(book: Book) -> list[dict[str, object]]:
    """For each exact bill, the simplest set of the payee's nearby bills that adds up to it."""
    found = book.arrays(
        f"""SELECT row_id, payee, {coins_sql(book)} AS coins,
                   row_id IN (SELECT row_id FROM {exact_bills(book)} WHERE times = 1 AND bought)
                       AS suspect
            FROM bills WHERE payee IN (
                SELECT payee FROM exact_bills JOIN {payees(book)} USING (payee) WHERE payments > 2)
            ORDER BY payee, row_id"""
    )
    ids, coins = found["row_id"], found["coins"]
    at = np.flatnonzero(found["suspect"])
    payee, steps = found["payee"], np.arange(1, _LONGEST_RUN + 1)
    sums: dict[int, dict[str, Any]] = {}
    for in_a_run, picks in ((True, _runs()), (False, _selections())):
        for direction in (-1, 1):
            near = at[:, None] + direction * steps
            within = near.clip(0, max(len(ids) - 1, 0))
            amounts = np.where(
                (near == within) & (payee[within] == payee[at, None]), coins[within], _NO_BILL
            )
            for suspect, pick, tries in _matches(amounts, coins[at].astype(float), picks):
                total, parts = int(ids[at[suspect]]), ids[near[suspect, list(pick)]].tolist()
                match = {"total": total, "parts": parts, "tries": tries, "in_a_run": in_a_run}
                sums.setdefault(total, match)
    return list(sums.values())


def _runs() -> list[tuple[int, ...]]:
    """Places away from the suspect. Those that reach least far come first."""
    ends = range(2, _LONGEST_RUN + 1)
    return [tuple(range(start, end)) for end in ends for start in range(end - 1)]


def _selections() -> list[tuple[int, ...]]:
    sizes = range(2, _MOST_PICKED + 1)
    picks = (pick for size in sizes for pick in combinations(range(_RECENT), size))
    return sorted(picks, key=lambda pick: (pick[-1], len(pick)))


def _matches(
    recent: Any, totals: Any, picks: list[tuple[int, ...]]
) -> list[tuple[int, tuple[int, ...], int]]:
    """Each suspect with the first pick that adds up to it, and how many were tried up to that."""
    reach = picks[-1][-1] + 1
    chosen = np.zeros((reach, len(picks)))
    for number, pick in enumerate(picks):
        chosen[pick, number] = 1
    matches: list[tuple[int, tuple[int, ...], int]] = []
    smaller = recent[:, :reach] < totals[:, None]
    enough = (recent[:, :reach] * smaller).sum(axis=1) >= totals
    possible = np.flatnonzero(enough)
    for start in range(0, len(possible), _AT_ONCE):
        part = possible[start : start + _AT_ONCE]
        equal = recent[part, :reach] @ chosen == totals[part, None]
        for at in np.flatnonzero(equal.any(axis=1)).tolist():
            number = int(equal[at].argmax())
            matches.append((int(part[at]), picks[number], number + 1))
    return matches


def _describe(case: Candidate) -> Hit:
    facts, total, earliest = case.facts, case.first, case.last
    amount, parts = case.money(total.spend), case.payments(len(facts.amounts), "other")
    listed = ": " + " + ".join(map(case.money, facts.amounts)) if len(facts.amounts) <= 6 else ""
    return case.hit(
        f"{amount} {case.to} is the sum of {parts}",
        f"{amount} was {case.paid}{on(total)}. It equals {parts}, "
        f"{'starting later' if facts.parts_later else 'starting'}{on(earliest)}{listed}.",
        f"The payee has {case.payments(facts.alike, 'other')} that add up like this."
        if facts.alike > 1
        else "",
        case.no_credit(),
    )
