"""Bills with no order behind them, or with one that was raised afterwards."""

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book, Row
from ...contract import Result, check
from ..habit import best_hits
from .matching.orders import cited_orders, order_lines, require_fit, why_orders_misfit
from .matching.stakes import TOTALS, Payments, few_fail, misfit, most_fail

USUALLY = 0.75  # of a vendor's or an account's other bills have an order
NO_ORDER = Scorecard(
    "missing_orders",
    base=4.5,
    factors={
        "cites_one": (1.5, "It cites an order that does not support it"),
        "always_ordered": (1, "Nearly all such bills have an order"),
        "small": (-2, "Smaller than nearly every order"),
        "may_be_older": (-3, "The order may be older than the list"),
    },
)
LATE_ORDER = Scorecard(
    "late_orders",
    base=4.5,
    factors={
        "days_late": (0.5, "The order came days after the bill"),
        "seldom_late": (1, "Other orders come before their bills"),
    },
)


@check(needs=("orders", "party", "amount"))
def missing_orders(book: Book, criteria: Criteria) -> Result:
    """Find a bill that cites no order, or one that is unknown, cancelled or another vendor's.

    Innocent explanation: spending that needs no order, a mistyped number, or an order from before
    the list begins.

    Next step: ask for the order and the proof of delivery, and who approved payment without them.
    """
    bills = cited_orders(book)
    if reason := why_orders_misfit(book):
        examples = book.value(
            f"""SELECT min(row_id, 4) FROM {bills}
            WHERE order_key IS NOT NULL AND (order_row IS NULL OR NOT same_vendor)"""
        )
        rows = [*examples, book.references["orders"].ids.start]
        return misfit("The list of orders does not fit the payments", reason, rows)
    sql = f"""WITH span AS (
            SELECT quantile_disc(value, 0.02) AS least_ordered, min(raised) AS first_raised,
                min((length(order_key), order_key)) AS first_key
            FROM (SELECT order_key, sum(value) AS value, min(date) AS raised
                FROM {order_lines(book)} GROUP BY order_key)),
        habits AS (
            SELECT *, count(*) OVER payee - 1 AS others, count(order_key) OVER payee AS with_order,
                count(order_key) OVER kind / greatest(count(*) OVER kind - 1, 1) AS kind_share
            FROM {bills} WINDOW payee AS (PARTITION BY party), kind AS (PARTITION BY account)),
        faults AS (
            SELECT *, if(others > 1, with_order / others, kind_share) AS share, CASE
                WHEN order_key IS NULL THEN if(share >= {USUALLY}, 'none', NULL)
                WHEN order_row IS NULL THEN 'unknown' WHEN cancelled THEN 'cancelled'
                WHEN NOT same_vendor THEN 'another' END AS fault
            FROM habits)
        SELECT party, fault, min(order_number) AS number, min(order_row) AS order_row,
            min(ordered_from) AS ordered_from, min(others) AS others, min(with_order) AS with_order,
            {TOTALS}, payments AS rows, fault != 'none' AS cites_one,
            fault = 'none' AND min(share) >= 0.9 AS always_ordered,
            fault = 'none' AND max(spend) < min(least_ordered) AS small,
            fault = 'unknown' AND bool_and((length(order_key), order_key) < first_key
                AND coalesce(billed_on < first_raised + 90, true)) AS may_be_older
        FROM faults, span WHERE fault IS NOT NULL GROUP BY party, fault, order_key"""
    return best_hits(book, criteria, sql, _describe_missing, scorecard=NO_ORDER)


def _describe_missing(row: Row) -> Hit:
    payments = Payments.of(row)
    usual = "Most bills of this kind cite one."
    if row.others > 1:
        usual = f"{row.with_order:,} of its {row.others + 1:,} bills cite one."
    title, reason = {
        "none": ("with no order", f"No order is cited. {usual}"),
        "unknown": (
            f"on order {row.number}, which is not on the list",
            "The list of orders has no such number.",
        ),
        "cancelled": (f"on cancelled order {row.number}", "The list marks the order as cancelled."),
        "another": (
            f"on another vendor's order {row.number}",
            f"The order is to {row.ordered_from}.",
        ),
    }[row.fault]
    return Hit(
        rows=payments.around([] if row.order_row is None else [row.order_row]),
        title=f"{row.party} is paid {title}",
        reasons=(reason, f"At stake: {payments}."),
        exposure=payments.total,
        currency=payments.currency,
        subject=row.party,
        variety=row.fault,
    )


@check(needs=("orders", "party", "date"))
def late_orders(book: Book, criteria: Criteria) -> Result:
    """Find an order that is dated after its invoice.

    Innocent explanation: an urgent purchase confirmed afterwards, or an order that was reissued.

    Next step: ask who agreed the purchase before the order existed, and whether they could.
    """
    require_fit(book)
    pairs = f"(FROM {cited_orders(book)} WHERE raised IS NOT NULL AND coalesce(same_vendor, true))"
    failed, tested = book.query(
        f"""SELECT count(DISTINCT order_key) FILTER (raised > billed_on), count(DISTINCT order_key)
        FROM {pairs}"""
    )[0]
    sql = f"""SELECT min(party) AS party, min(order_number) AS number, raised, order_row, {TOTALS},
            payments AS rows, min(billed_on) AS first_billed,
            bool_and(has_invoice_date) AS by_invoice,
            least(log10(raised - first_billed), 2) AS days_late,
            {few_fail(failed, tested)} AS seldom_late
        FROM {pairs} WHERE raised > billed_on GROUP BY order_key, raised, order_row"""
    if most_fail(failed, tested):
        examples = book.query(f"FROM ({sql}) ORDER BY order_row LIMIT 2")
        rows = [row_id for row in examples for row_id in (row.rows[0], row.order_row)]
        reason = f"{failed:,} of {tested:,} orders are dated after their bills."
        return misfit("The dates of the orders do not fit the payments", reason, rows)
    return best_hits(book, criteria, sql, _describe_late, scorecard=LATE_ORDER)


def _describe_late(row: Row) -> Hit:
    payments = Payments.of(row)
    bill = "invoice" if row.by_invoice else "bill"
    days = count((row.raised - row.first_billed).days, "day")
    return Hit(
        rows=payments.around([row.order_row]),
        title=f"Order {row.number} to {row.party} was raised {days} after its {bill}",
        reasons=(
            f"The order is dated {row.raised}, and the {bill} {row.first_billed}.",
            f"At stake: {payments}.",
        ),
        exposure=payments.total,
        currency=payments.currency,
        subject=row.party,
    )
