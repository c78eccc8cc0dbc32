"""An amount far above what its vendor is paid."""

from ....findings import Criteria, Hit
from ....findings.wording import count, times
from ....ledger import Book
from ...contract import Result, check
from ..habit import chance_sql
from .charges import PAYMENTS, charges, payees
from .hits import Candidate, on, payment_hits

_LEAST_RATIO = 2.5
_LARGEST = 9  # how many of the peers' largest amounts show how far such amounts stray
_LEAN, _USUAL_EXCESS = 6, 0.9  # in logarithms, where there are few peers


@check(needs=PAYMENTS)
def unusual_amounts(book: Book, criteria: Criteria) -> Result:
    """Find a slipped decimal point, or an amount far above the vendor's others. A large bill that
    recurs is one of the vendor's normal sizes, and a refund is never odd for being negative.

    Innocent explanation: a real one-off, such as an annual bill or a large order.

    Next step: agree the amount to the invoice and the purchase order.
    """
    levels = [_stand_outs("payee", "vendor", 1)]
    if book.has("party") and book.roles & {"unit", "account", "description"}:
        levels.append(_stand_outs("hash(payee, details)", "purpose", 30))
    whole_share = chance_sql("whole_amounts - whole::INT", "amounts - 1", "0.4", lean=2)
    usual_for_account = "(30 * as_large) ** 0.8" if book.roles & {"account", "category"} else "1"
    sql = f"""
        WITH stand_outs AS (
            FROM ({" UNION ALL ".join(levels)})
            QUALIFY row_number() OVER (PARTITION BY row_id ORDER BY tail, peers) = 1
        ), candidates AS (
            SELECT * FROM stand_outs JOIN {charges(book)} USING (row_id)
            JOIN {payees(book)} USING (payee) WHERE refunds = 0 AND times <= 2
        ), unslipped AS (
            SELECT candidates.row_id, max((other.times, factor)) AS best
            FROM (SELECT row_id, payee, factor, spend * shift AS meant
                  FROM candidates, (VALUES (10, 0.1), (100, 0.01), (1000, 0.001)) t(factor, shift))
                AS candidates
            JOIN charges AS other ON other.payee = candidates.payee AND other.spend = meant
            GROUP BY ALL
        ), coding AS (
            SELECT payee, purpose, count(*) AS coded_alike
            FROM charges SEMI JOIN candidates USING (payee) GROUP BY ALL
        ), sizes AS (
            SELECT purpose, floor(2 * size) AS band,
                   (sum(count(*)) OVER (PARTITION BY purpose ORDER BY band DESC) - 0.7)
                   / (sum(count(*)) OVER (PARTITION BY purpose) + 5) AS as_large
            FROM charges GROUP BY purpose, band
        ), judged AS (
            SELECT *, best[1] AS paid_before, spend % 1 = 0 AS whole,
                   {whole_share} AS whole_share
            FROM candidates LEFT JOIN unslipped USING (row_id)
            JOIN coding USING (payee, purpose) JOIN sizes USING (purpose)
            WHERE band = floor(2 * size)
        )
        SELECT [row_id] AS rows, spend - typical AS exposure, peers, others, typical, next_largest,
               place AS rank, best[2] AS factor, paid_before,
               whole AND whole_share < 0.2 AS lost_its_cents,
               -- Under an account of its own, it is probably another kind of purchase.
               tail * times ** 4 * if(coded_alike = 1, 10, 1) * {usual_for_account}
               * CASE WHEN paid_before > 0 THEN if(spend % 500 = 0, 0.3, 0.03)
                   WHEN whole THEN least(1, 2 * whole_share)
                   WHEN spend % 0.1 = 0 THEN 0.3 ELSE 1 END AS chance
        FROM judged WHERE chance < 0.005"""
    return payment_hits(book, criteria, sql, _describe)


def _stand_outs(group: str, peers: str, doubt: float) -> str:
    """Each group's few largest amounts, where nothing else in the group comes near them.

    The gap down to the next amount is judged by the gaps among those below it: Hill's estimate
    of a heavy tail.
    """
    return f"""
        (WITH gaps AS MATERIALIZED (
            SELECT *, top[place] - top[place + 1] AS gap,
                   top[place + 1:place + 2 + payments // 2] AS below,
                   list_sum(below) - len(below) * below[-1] AS excess
            FROM (
                SELECT {group} AS peer_group, count(*) AS payments,
                       -- Far quicker than max(size, n) where there are a million groups.
                       list_reverse_sort(list(size))[:{_LARGEST}] AS top
                FROM charges WHERE payee IS NOT NULL GROUP BY peer_group HAVING payments >= 4
            ), (VALUES (1), (2), (3)) AS places(place)
            WHERE gap >= ln({_LEAST_RATIO}) AND payments >= 4 * place ** 2
              AND (place = 1 OR top[place - 1] - top[place] >= ln(1.3))
        ), medians AS (  -- only now, since a median of every group cannot spill to disk
            SELECT {group} AS peer_group, quantile_disc(spend, 0.5) AS typical FROM charges
            WHERE peer_group IN (SELECT peer_group FROM gaps) GROUP BY peer_group
        )
        SELECT row_id, '{peers}' AS peers, payments - place AS others, typical,
               place, exp(top[place + 1]) AS next_largest,
               {doubt} * place ** 3 * (0.001 + 0.02 / (payments - 3))
                   * (1 + gap / (excess + {_LEAN * _USUAL_EXCESS}))
                   ** -(len(below) - 1 + {_LEAN}) AS tail
        FROM gaps JOIN medians USING (peer_group)
        JOIN charges ON {group} = peer_group AND size = top[place])"""


def _describe(case: Candidate) -> Hit:
    facts, row = case.facts, case.first
    amount, ratio = case.money(row.spend), times(float(row.spend) / facts.next_largest)
    alike = " with this coding and description" if facts.peers == "purpose" else ""
    others = count(facts.others, "smaller payment" if facts.rank > 1 else "other payment")
    nearest = (
        "largest of its kind" if alike else "one down" if facts.rank > 1 else "largest payment"
    )
    return case.hit(
        f"{amount} to {case.payee} is {ratio} the next {nearest}",
        f"{amount} was paid{on(row)}. The payee's {others}{alike} are typically "
        f"{case.money(facts.typical)}, and the largest is {case.money(facts.next_largest)}.",
        f"It is exactly {facts.factor:,} times {case.money(row.spend / facts.factor)}, which the "
        "payee was also paid: the decimal point may have slipped."
        if facts.paid_before
        else "",
        "It is a whole number, unlike most of the payee's amounts: the decimal point may be lost."
        if facts.lost_its_cents and not facts.paid_before
        else "",
        f"It also has {count(facts.rank - 1, 'still larger one')}." if facts.rank > 1 else "",
        "No credit for this amount followed.",
    )
