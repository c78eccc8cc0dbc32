"""A vendor with several of the signs of one that exists only on paper."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...profiles.bills import round_sql
from ...profiles.parties import NEW_AFTER_DAYS, calendar, payees
from ...profiles.series import scheduled
from ..candidates import PAYMENTS, Candidate, in_any_book, payment_hits
from ..families.limits import ApprovalLimits, approval_limits, limits_sql, round_figures

_MOST_PAYMENTS = 60
SHELL = in_any_book(
    Scorecard(
        "shell_vendor",
        base=0.5,
        factors={
            "new": (1.5, "The vendor is new"),
            "serial": (3, "Its invoice numbers run on as if it had no other customer"),
            "round_sums": (3, "The amounts are round sums"),
            "near": (2.5, "The amounts stay just under a ceiling"),
            "known_limit": (1, "The ceiling is an approval limit"),
            "set_prices": (-1.5, "The bills are amounts that recur"),
            "regular": (-2, "They are one regular bill"),
            "one_buyer": (0.5, "Only one department or card uses it"),
            "like_sized": (0.5, "It has no small bills"),
        },
        money=0.25,
        crowding=-1.5,
        matter="party",
    )
)


@check(needs=(*PAYMENTS, "party", "date"))
def shell_vendors(book: Book, criteria: Criteria) -> Result:
    """Find a vendor with the signs of a shell company. They are: being new after months of
    continuous cover, invoice numbers that run on as if it had no other customer, and round or
    near-limit sums. A fixed fee counts as one sum, however often it is paid.

    Innocent explanation: a new sole trader or consultant, who bills agreed fees to few clients.

    Next step: ask for the vendor's set-up form, its registration, and proof of what it delivered.
    """
    limits = approval_limits(book, criteria)
    figures = [*limits.amounts, *round_figures(book, 0.75, ("1", "2.5", "5"))]
    sql = rf"""
        WITH few AS MATERIALIZED (
            FROM {payees(book)} ASOF LEFT JOIN {limits_sql(figures)} ON largest <= ceiling
            WHERE payments BETWEEN 3 AND {_MOST_PAYMENTS} AND pay_days >= 2
        ), numbered AS (
            SELECT *, number - lag(number) OVER (PARTITION BY payee ORDER BY day, number) AS step
            FROM (SELECT *, try_cast(regexp_extract(invoice_key, '(\d{{1,15}})\D*$', 1) AS BIGINT)
                      AS number
                  FROM bills JOIN few USING (payee) LEFT JOIN {scheduled(book)} USING (row_id))
        ), vendors AS (
            SELECT list(row_id ORDER BY row_id) AS rows, sum(spend) AS exposure, first_day, amounts,
                   payments, pay_days, ceiling, count_if(step = 1) AS steps,
                   count_if({round_sql(book)}) AS round_bills,
                   count(*) FILTER (regular) / payments AS regular,
                   count_if(currency IS NOT DISTINCT FROM $currency AND spend >= 0.85 * ceiling)
                       AS near_limit,
                   max(spend) <= 7 * min(spend) AS like_sized,
                   min(details) = max(details) AS one_buyer
            FROM numbered GROUP BY payee, payments, first_day, pay_days, amounts, ceiling
        )
        SELECT vendors.*, unbroken, log10(least(2 * amounts, payments, pay_days + 1, 10)) AS sums,
               amounts >= 3 AND amounts >= 0.4 * payments
                   OR amounts >= 2 AND payments <= 10 AND regular < 0.5
                       AND unbroken >= {NEW_AFTER_DAYS}
                   AS varied,
               unbroken >= {NEW_AFTER_DAYS} AS new, 1 - amounts / payments AS set_prices,
               if(steps >= greatest(2, 0.7 * (payments - 1)),
                  log10(least(steps + 1, pay_days, 10)), 0) AS serial,
               if(round_bills >= 0.8 * payments AND varied, sums, 0) AS round_sums,
               if(near_limit >= 0.7 * payments AND varied, sums, 0) AS near,
               near > 0 AND {limits.known_sql()} AS known_limit
        FROM vendors JOIN {calendar(book)} ON day = first_day
        -- Two signs, or one that is marked. A single recurring sum is usually rent.
        WHERE (new::INT + sign(serial) + sign(round_sums) + sign(near) >= 2
               OR greatest(round_sums, near, serial) >= log10(4))
          AND (amounts > 1 OR serial > 0 AND new)"""
    parameters = {"currency": limits.currency}
    return payment_hits(
        book, criteria, sql, lambda case: _describe(case, limits), SHELL, parameters
    )


def _describe(case: Candidate, limits: ApprovalLimits) -> Hit:
    facts, first, last = case.facts, case.first, case.last
    signs = {
        "is new": case.first_seen(),
        "numbers its invoices in sequence": facts.serial
        and f"Its invoices run from {first.invoice} to {last.invoice}, {facts.steps} of them "
        "straight after the one before, as if it had no other customer.",
        "bills round sums": facts.round_sums
        and f"{facts.round_bills} of the {facts.payments} amounts are round sums.",
        f"stays just under {case.money(facts.ceiling or 0)}": facts.near
        and f"{facts.near_limit} of the {facts.payments} amounts are within 15% of "
        f"{limits.name(facts.ceiling)}, and none is above it.",
    }
    *others, final = shown = [sign for sign, reason in signs.items() if reason]
    return case.hit(
        f"{case.payee} {', '.join(others)}{' and ' if others else ''}{final}",
        f"It received {case.payments(facts.payments)} from {first.date} to {last.date}, "
        f"{case.money(facts.exposure)} in all.",
        *(signs[sign] for sign in shown),
        limit=facts.ceiling if facts.near else None,
        pattern=True,
    )
