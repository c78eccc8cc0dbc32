"""A vendor with several of the signs of one that exists only on paper."""

from ....findings import Criteria, Hit
from ....findings.wording import count
from ....ledger import Book
from ...contract import Result, check
from .charges import PAYMENTS, charges, payees
from .hits import Candidate, payment_hits
from .limits import ROUND_FIGURES, ApprovalLimits, approval_limits

_MOST_PAYMENTS = 60
_NEW_AFTER_DAYS = 60
_BREAK_IN_COVER = 35  # days without payments, after which every vendor may look new


def _rarity(sign: str, prior: float) -> str:
    """The share of other vendors that show a sign as strongly. Each step makes it rarer."""
    as_strong = f"count(*) OVER (ORDER BY {sign} DESC) - 1"
    return f"""if({sign} > 0, ({as_strong} + 0.1 + 30 * {prior} * 0.6 ** {sign})
                              / (count(*) OVER () + 30), 1)"""


@check(needs=(*PAYMENTS, "party", "date"))
def shell_vendors(book: Book, criteria: Criteria) -> Result:
    """Find a vendor with the signs of a shell company. They are: being new after months of
    continuous cover, invoice numbers that run on as if it had no other customer, and round or
    near-limit sums.

    Innocent explanation: a new sole trader or consultant, who bills agreed fees to few clients.

    Next step: ask for the vendor's set-up form, its registration, and proof of what it delivered.
    """
    limits = approval_limits(book, criteria)
    figures = ", ".join(f"{figure:f}" for figure in limits.amounts or ROUND_FIGURES)
    may_be_near = "true" if limits.amounts else "amounts >= 3 AND ceiling > 500"
    sql = rf"""
        WITH cover AS ({_cover_sql(book)}), bills AS (
            SELECT *, number - lag(number) OVER (PARTITION BY payee ORDER BY day, number) AS step
            FROM (SELECT *, try_cast(regexp_extract(invoice_key, '(\d{{1,15}})\D*$', 1) AS BIGINT)
                      AS number,
                      list_min([figure FOR figure IN [{figures}] IF figure >= usual]) AS ceiling
                  FROM charges JOIN {payees(book)} USING (payee)
                  WHERE payments BETWEEN 3 AND {_MOST_PAYMENTS} AND pay_days >= 2)
        ), vendors AS (
            SELECT list(row_id ORDER BY row_id) AS rows, sum(spend) AS exposure,
                   payments, first_day, pay_days, amounts, usual,
                   count_if(step = 1) AS steps, count_if(spend % 50 = 0) AS round_sums,
                   count_if(spend % 500 = 0) AS very_round, ceiling,
                   count_if(currency IS NOT DISTINCT FROM $currency
                            AND spend BETWEEN 0.85 * ceiling AND ceiling) AS near_limit,
                   max(spend) <= 4 * min(spend) AS like_sized
            FROM bills GROUP BY payee, payments, first_day, pay_days, amounts, usual, ceiling
        ), signs AS (
            SELECT *, least(amounts, pay_days + 1) AS bills,
                   if(days_unseen >= {_NEW_AFTER_DAYS}, pay_days, 0) AS new,
                   if(steps >= greatest(2, 0.7 * (payments - 1)), least(steps, pay_days), 0)
                       AS serial,
                   if(round_sums >= 0.8 * payments, bills + (very_round = payments)::INT, 0)
                       AS round,
                   if(near_limit >= 0.7 * payments AND {may_be_near}, bills, 0) AS near,
                   (like_sized AND bills >= 3 AND percent_rank() OVER (ORDER BY usual) > 0.6)::INT
                       AS large
            FROM vendors LEFT JOIN cover USING (first_day)
        )
        SELECT rows, exposure, new, serial, round, near,
               days_unseen, steps, round_sums, near_limit, ceiling,
               {_rarity("new", 0.5)} * {_rarity("serial", 0.05)} * {_rarity("round", 0.2)}
                   * {_rarity("near", 0.05)} * {_rarity("large", 0.5)}
                   * if(near > 0, {1 if limits.amounts else 5}, 1)
                   * if(amounts = 1, if(serial > 0, 3, 30), 1) AS chance
        FROM signs
        -- Two signs, or one that is marked. A single recurring sum is usually rent.
        QUALIFY (sign(new) + sign(serial) + sign(round) + sign(near) >= 2
                 OR greatest(round, near, serial * large) >= 4)
            AND (amounts > 1 OR serial > 0 AND new > 0 OR near > 0)"""
    parameters = {"currency": limits.currency}
    return payment_hits(book, criteria, sql, lambda case: _describe(case, limits), parameters)


def _cover_sql(book: Book) -> str:
    """For each day, how long the records have run unbroken. A few stragglers are not cover."""
    return f"""
        WITH days AS (
            SELECT day, sum(count(*)) OVER (PARTITION BY day // 7) AS in_week
            FROM {charges(book)} GROUP BY day
        ), covered AS (
            SELECT day, coalesce(day - lag(day) OVER (ORDER BY day) > {_BREAK_IN_COVER}, true)
                       AS resumes
            FROM days WHERE in_week >= (SELECT quantile_disc(in_week, 0.9) / 10 FROM days)
        )
        SELECT day AS first_day, day - max(day) FILTER (resumes) OVER (ORDER BY day) AS days_unseen
        FROM covered"""


def _describe(case: Candidate, limits: ApprovalLimits) -> Hit:
    facts, first, last = case.facts, case.first, case.last
    payments = len(facts.rows)
    signs = {
        "is new": facts.new
        and f"It first appears after {facts.days_unseen:,} days of continuous records without it.",
        "numbers its invoices in sequence": facts.serial
        and f"Its invoices run from {first.invoice} to {last.invoice}, {facts.steps} of them "
        "straight after the one before, as if it had no other customer.",
        "bills round sums": facts.round
        and f"{facts.round_sums} of the {payments} amounts are multiples of 50.",
        f"stays just under {case.money(facts.ceiling or 0)}": facts.near
        and f"{facts.near_limit} of the {payments} amounts are within 15% of "
        f"{limits.name(facts.ceiling) if limits.amounts else 'that round figure'}.",
    }
    *others, final = shown = [sign for sign, reason in signs.items() if reason]
    return case.hit(
        f"{case.payee} {', '.join(others)}{' and ' if others else ''}{final}",
        f"It received {count(payments, 'payment')} from {first.date} to {last.date}, "
        f"{case.money(facts.exposure)} in all.",
        *(signs[sign] for sign in shown),
        pattern=True,
    )
