"""An amount far above what its payee is usually paid."""

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import times
from ....ledger import Book
from ...contract import Result, check
from ...profiles.bills import band_sql, bills, coins_sql
from ...profiles.parties import payees
from ..candidates import BILLS, Candidate, in_any_book, on, payment_hits, together
from ..habit import chance_sql, rarity_sql

_LEAST_RATIO = 1.8
_LARGEST = 9  # how many of the peers' largest amounts show how far such amounts stray
_LEAN, _USUAL_EXCESS = 4, 0.8  # in logarithms, where there are few peers
FAR_ABOVE = in_any_book(
    Scorecard(
        "unusual_amount",
        base=1.5,
        factors={
            "rarity": (1, "The payee's amounts seldom stray so far"),
            "leap": (1, "It is many times the next largest"),
            "spread": (-1, "The payee's amounts vary widely"),
            "history": (0.5, "The payee has a long history to judge by"),
            "within_coding": (-2, "It stands out only among bills coded alike"),
            "not_alone": (-1.5, "Others of the payee's bills stand apart too"),
            "own_coding": (-1.5, "It is coded unlike the payee's other bills"),
            "rare_for_account": (0.5, "It is large for its account"),
            "slipped": (2, "It is exactly 10 or 100 times another of the payee's amounts"),
            "lost_cents": (1, "It ends in zeros, unlike the payee's other amounts"),
            "round_sum": (-0.5, "It is a round sum, as an agreed price is"),
        },
        matter="size",
    )
)
ABOVE_FEE = in_any_book(
    Scorecard(
        "above_fee",
        base=1.5,
        factors={
            "history": (1.5, "The payee has a long history to judge by"),
            "only_one": (1, "Every other bill is the fixed fee"),
            "multiple": (-2, "It is a whole number of fees"),
            "latest": (-1.5, "It may be a new rate"),
            "own_coding": (-1.5, "It is coded unlike the payee's other bills"),
        },
        matter="size",
    )
)


@check(needs=BILLS, aliases=("implausible_amounts",))
def unusual_amounts(book: Book, criteria: Criteria) -> Result:
    """Find a slipped decimal point, or an amount far above the vendor's others or its fixed fee.
    A large bill that recurs is one of the vendor's normal sizes, and a refund is never odd for
    being negative.

    Innocent explanation: a real one-off, such as an annual bill or a large order.

    Next step: agree the amount to the invoice and the purchase order.
    """
    return together(
        payment_hits(book, criteria, _far_above_sql(book), _describe, scorecard=FAR_ABOVE),
        payment_hits(book, criteria, _above_fee_sql(book), _describe_fee, scorecard=ABOVE_FEE),
    )


def _far_above_sql(book: Book) -> str:
    levels = [_stand_outs("payee", within_coding=False)]
    if book.has("party") and book.roles & {"unit", "account", "description"}:
        levels.append(_stand_outs("hash(payee, details)", within_coding=True))
    coins = coins_sql(book)
    zeros = f"({coins} % 10 = 0)::INT + ({coins} % 100 = 0)::INT"
    return f"""
        WITH candidates AS MATERIALIZED (
            SELECT *, {zeros} AS zeros
            FROM ({" UNION ALL ".join(levels)}) JOIN {bills(book)} USING (row_id)
            JOIN {payees(book)} USING (payee) WHERE refunds = 0 AND times = 1 AND tail < 0.5
            QUALIFY row_number() OVER (PARTITION BY row_id ORDER BY within_coding, tail, rank) = 1
        ), unslipped AS (
            SELECT candidates.row_id, max((other.times, factor))[2] AS factor
            FROM (SELECT row_id, payee, factor, spend * shift AS meant
                  FROM candidates, (VALUES (10, 0.1), (100, 0.01), (1000, 0.001)) t(factor, shift))
                AS candidates
            JOIN bills AS other ON other.payee = candidates.payee AND other.spend = meant
            GROUP BY ALL
        ), coding AS (
            SELECT payee, purpose, count(*) AS coded_alike,
                   sum(sum(({coins} % 10 = 0)::INT)) OVER (PARTITION BY payee) AS end_in_zero
            FROM bills SEMI JOIN candidates USING (payee) GROUP BY payee, purpose
        ), sizes AS (
            SELECT purpose, {band_sql(5)} AS band,
                   (sum(count(*)) OVER (PARTITION BY purpose ORDER BY band DESC) - 0.7)
                   / (sum(count(*)) OVER (PARTITION BY purpose) + 5) AS as_large
            FROM bills GROUP BY purpose, band
        )
        SELECT [row_id] AS rows, spend - typical AS exposure, others, typical, next_largest, rank,
               factor, credits, within_coding, least({rarity_sql("tail")}, 4) AS rarity,
               log10(least(others, 100)) AS history,
               least(log10(spend / next_largest), 1.5) AS leap,
               log10(next_largest / typical) AS spread, rank > 1 AS not_alone,
               coded_alike = 1 AS own_coding,
               least({rarity_sql("as_large")}, 3) AS rare_for_account,
               factor IS NOT NULL AND digits > 1 AS slipped, digits <= 2 AS round_sum,
               zeros * {rarity_sql(chance_sql("end_in_zero - 1", "payments - 1", "0.4", 2))}
                   AS lost_cents
        FROM candidates LEFT JOIN unslipped USING (row_id)
        JOIN coding USING (payee, purpose) JOIN sizes USING (purpose)
        WHERE band = {band_sql(5)} AND (NOT within_coding OR tail < 0.05)"""


def _stand_outs(group: str, within_coding: bool) -> str:
    """Each group's few largest amounts, where nothing else in the group comes near them.

    The gap down to the next amount is judged by the gaps among those below it: Hill's estimate
    of a heavy tail.
    """
    return f"""
        (WITH gaps AS MATERIALIZED (
            SELECT *, top[rank] - top[rank + 1] AS gap,
                   top[rank + 1:rank + 2 + payments // 2] AS below,
                   list_sum(below) - len(below) * below[-1] AS excess
            FROM (
                SELECT {group} AS peer_group, count(*) AS payments,
                       -- Far quicker than max(size, n) where there are a million groups.
                       list_reverse_sort(list(size))[:{_LARGEST}] AS top
                FROM bills WHERE payee IS NOT NULL GROUP BY peer_group HAVING payments >= 4
            ), (VALUES (1), (2), (3)) AS ranks(rank)
            WHERE gap >= ln({_LEAST_RATIO}) AND payments >= 4 * rank ** 2
              AND (rank = 1 OR top[rank - 1] - top[rank] >= ln(1.3))
        ), medians AS (  -- only now, since a median of every group cannot spill to disk
            SELECT {group} AS peer_group, quantile_disc(spend, 0.5) AS typical FROM bills
            WHERE peer_group IN (SELECT peer_group FROM gaps) GROUP BY peer_group
        )
        SELECT row_id, {within_coding} AS within_coding, payments - rank AS others, typical,
               rank, exp(top[rank + 1]) AS next_largest,
               (1 + gap / (excess + {_LEAN * _USUAL_EXCESS})) ** -(len(below) - 1 + {_LEAN}) AS tail
        FROM gaps JOIN medians USING (peer_group)
        JOIN bills ON {group} = peer_group AND size >= top[rank])"""


def _above_fee_sql(book: Book) -> str:
    return f"""
        WITH fees AS (
            SELECT payee, usual AS fee, most_times, payments, last_day, mode(purpose) AS fee_purpose
            FROM {payees(book)} JOIN bills USING (payee)
            WHERE most_times >= greatest(5, 0.75 * payments) AND spend = usual GROUP BY ALL
        )
        SELECT [row_id] AS rows, spend - fee AS exposure, fee, most_times, credits,
               log10(least(most_times, 20)) AS history, payments = most_times + 1 AS only_one,
               spend % fee = 0 AS multiple, day = last_day AS latest,
               purpose <> fee_purpose AS own_coding
        FROM fees JOIN bills USING (payee) WHERE times = 1 AND refunds = 0 AND spend > 1.2 * fee"""


def _describe(case: Candidate) -> Hit:
    facts, row = case.facts, case.first
    amount, ratio = case.money(row.spend), times(float(row.spend) / facts.next_largest)
    alike = " with this coding and description" if facts.within_coding else ""
    others = case.payments(facts.others, "smaller" if facts.rank > 1 else "other")
    nearest = "the largest usual" if facts.rank > 1 else "the next largest"
    return case.hit(
        f"{amount} {case.to} is {ratio} {nearest} {'of its kind' if alike else case.payment}",
        f"{amount} was {case.paid}{on(row)}. The payee's {others}{alike} are typically "
        f"{case.money(facts.typical)}, and the largest is {case.money(facts.next_largest)}.",
        f"It is exactly {facts.factor:,} times {case.money(row.spend / facts.factor)}, which is "
        "also among the payee's amounts: the decimal point may have slipped."
        if facts.slipped
        else "",
        "It ends in zeros, unlike most of the payee's amounts: the decimal point may be lost."
        if facts.lost_cents > 1.2 and not facts.slipped
        else "",
        f"It is one of {facts.rank} that stand apart." if facts.rank > 1 else "",
        case.no_credit(),
    )


def _describe_fee(case: Candidate) -> Hit:
    facts, row = case.facts, case.first
    amount, fee = case.money(row.spend), case.money(facts.fee)
    return case.hit(
        f"{amount} {case.to} is above its fixed fee of {fee}",
        f"{amount} was {case.paid}{on(row)}. The payee has {case.payments(facts.most_times)} "
        f"of exactly {fee}.",
        case.no_credit(),
    )
