"""More billed than was ordered or received."""

from decimal import Decimal

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import money
from ....ledger import Book, Row
from ...contract import NotApplicable, Result, check
from ..habit import best_hits
from .matching.orders import (
    billed,
    order_lines,
    receipt_lines,
    require_fit,
    tax_ratio,
    with_order_line,
)
from .matching.stakes import few_fail, in_period, misfit, most_fail

TOLERANCE = 1.02
ON_ITS_WAY = 14  # days before the last receipt, within which goods billed may not have come yet
FACTORS = {
    "excess": (1, "Well over"),
    "counted": (1, "The quantities show it"),
    "seldom_over": (0.5, "Other orders are billed within it"),
}
OVER_ORDERED = Scorecard("over_ordered", base=5, factors=FACTORS, money=0.25, matter="overbilling")
OVER_RECEIVED = Scorecard(
    "over_received",
    base=5,
    factors=FACTORS | {"may_follow": (-3.5, "Billed so late that the goods may have come since")},
    money=0.25,
    matter="overbilling",
)


def _parts(book: Book, with_receipts: bool) -> str:
    """A row per line of an order, or per order where its lines cannot be told apart."""
    require_fit(book)
    bills = with_order_line(book, billed(book))
    if not book.value(f"SELECT count(*) FROM {bills}"):
        raise NotApplicable("needs payments that cite the orders")
    receipts = with_order_line(book, receipt_lines(book)) if with_receipts else None
    unplaced = " UNION ".join(
        f"SELECT order_key FROM {t} WHERE part < 0" for t in (bills, receipts) if t
    )
    part = f"if(order_key IN ({unplaced}), -1, part)"
    ordered = """SELECT '' AS order_key, 0 AS part, 0 AS ordered, 0 AS ordered_value, 0 AS price,
        []::BIGINT[] AS order_rows, '' AS ordered_in, 0 AS kinds WHERE false"""
    if "orders" in book.references:
        ordered = f"""SELECT order_key, {part} AS part, sum(quantity) AS ordered,
                sum(value) AS ordered_value, max(price) AS price,
                list(row_id ORDER BY row_id) AS order_rows,
                min(currency) AS ordered_in, count(DISTINCT price) AS kinds
            FROM {order_lines(book)} GROUP BY 1, 2"""
    received = ""
    if receipts:
        price = "NULL"
        if "orders" in book.references:
            price = f"(SELECT price FROM {order_lines(book)} AS line WHERE line.row_id = order_row)"
        received = f"""LEFT JOIN (
            SELECT order_key, {part} AS part, sum(quantity) AS received,
                if(bool_and(worth IS NOT NULL), sum(worth), NULL) AS received_value,
                list(row_id ORDER BY row_id) AS receipt_rows
            FROM (SELECT *, coalesce(quantity * {price}, amount) AS worth FROM {receipts})
            GROUP BY 1, 2) USING (order_key, part)"""
    return f"""(SELECT * FROM (
            SELECT order_key, {part} AS part, min(party) AS party, min(order_number) AS number,
                sum(spend)::DOUBLE AS spent, min(currency) AS currency,
                max(billed_on) AS last_billed,
                if(bool_and(quantity IS NOT NULL OR spend < 0),
                    sum(abs(quantity) * sign(spend)), NULL) AS gross_units,
                coalesce(sum(spend) FILTER (quantity IS NULL), 0)::DOUBLE AS credited,
                max(price) AS billed_price,
                round(gross_units + credited / nullif(billed_price, 0), 2) AS units,
                list(row_id ORDER BY row_id DESC) AS bills, bool_or({in_period(book)}) AS is_current
            FROM {bills} GROUP BY 1, 2 HAVING count(DISTINCT currency) < 2)
        LEFT JOIN ({ordered}) USING (order_key, part) {received}
        WHERE is_current AND spent > 0 AND coalesce(currency = ordered_in, true))"""


def _compared(book: Book, parts: str, units: str, value: str) -> str:
    """Quantities decide, if the money agrees: a bill paid in parts may repeat its quantity."""
    allowed = f"{value} * {tax_ratio(book)}"
    return f"""(SELECT *, {units} AS allowed_units, {allowed} AS allowed,
            units IS NOT NULL AND allowed_units IS NOT NULL AS counted,
            if(counted, units > allowed_units * {TOLERANCE}
                    AND coalesce(spent > {value} * {TOLERANCE}, true),
                spent > allowed * {TOLERANCE}) AS is_over,
            if(counted, 1 - allowed_units / nullif(units, 0), 1 - allowed / spent) AS share
        FROM {parts})"""


def _over(book: Book, criteria: Criteria, compared: str, verb: str, card: Scorecard) -> Result:
    failed, tested = book.query(f"SELECT count_if(is_over), count(is_over) FROM {compared}")[0]
    if not tested:
        raise NotApplicable(f"needs the quantities or amounts {verb}")
    sql = f"""SELECT *, bills AS rows, round(spent * share, 2)::DECIMAL(18, 2) AS exposure,
            least(share * 5, 1) AS excess, {few_fail(failed, tested)} AS seldom_over
        FROM {compared} WHERE is_over"""
    if most_fail(failed, tested):
        examples = book.query(f"FROM ({sql}) ORDER BY rows LIMIT 2")
        rows = [row_id for row in examples for row_id in (row.rows[0], *_references(row)[:1])]
        reason = (
            f"{failed:,} of {tested:,} orders or their lines are billed for more than was {verb}."
        )
        return misfit(f"What was {verb} does not fit the payments", reason, rows)
    return best_hits(book, criteria, sql, lambda row: _describe(row, verb), scorecard=card)


@check(needs=("orders", "party", "amount"))
def over_ordered(book: Book, criteria: Criteria) -> Result:
    """Find an order that is billed for more than was ordered.

    Innocent explanation: an agreed change that the order does not show, or tax or carriage.

    Next step: ask for the approved change to the order, or recover the excess.
    """
    compared = _compared(book, _parts(book, False), "ordered", "ordered_value")
    return _over(book, criteria, compared, "ordered", OVER_ORDERED)


@check(needs=("receipts|orders", "party", "amount"))
def over_received(book: Book, criteria: Criteria) -> Result:
    """Find goods that are billed but were not received.

    Innocent explanation: a delivery that was not booked in, or one that came after the list was
    drawn.

    Next step: ask for the signed delivery notes, and recover what was not delivered.
    """
    receipts = receipt_lines(book)
    if not book.value(f"SELECT count(*) FROM {receipts}"):
        raise NotApplicable("needs a table of receipts")
    # Services are not booked in, so no receipt at all counts only where there usually is one.
    parts = f"""(SELECT *, receipt_rows IS NULL AND if(count(*) OVER payee > 2,
                count(receipt_rows) OVER payee / (count(*) OVER payee - 1) >= 0.6,
                count(receipt_rows) OVER () / count(*) OVER () >= 0.85
                    OR count(receipt_rows) OVER payee > 0) AS nothing_came,
            last_billed > (SELECT max(date) FROM {receipts}) - {ON_ITS_WAY}
                AND coalesce(units <= ordered, spent <= ordered_value * {tax_ratio(book)}, true)
                AS may_follow
        FROM {_parts(book, True)} WINDOW payee AS (PARTITION BY party))"""
    nil = "if(nothing_came, 0, NULL)"
    compared = _compared(
        book, parts, f"coalesce(received, {nil})", f"coalesce(received_value, {nil})"
    )
    return _over(book, criteria, compared, "received", OVER_RECEIVED)


def _references(row: Row) -> list[int]:
    return [*(row.order_rows or ()), *(getattr(row, "receipt_rows", None) or ())]


def _describe(row: Row, verb: str) -> Hit:
    spent, excess = (money(amount, row.currency) for amount in (row.spent, row.exposure))
    title = f"{row.party} billed {excess} more than was {verb} on order {row.number}"
    if getattr(row, "nothing_came", False):
        title = f"{row.party} billed {spent} on order {row.number}, but nothing was received"
        reason = "No receipt is recorded for it, though such orders usually have one."
    elif row.counted:
        reason = (
            f"{row.units:,g} units were billed, for {spent}, and "
            f"{float(row.allowed_units):,g} were {verb}."
        )
    else:
        reason = f"{spent} was billed, and {money(row.allowed, row.currency)} was {verb}"
        stated = row.ordered_value if verb == "ordered" else row.received_value
        reason += ", allowing for tax." if row.allowed > stated + 0.01 else "."
    return Hit(
        rows=tuple(dict.fromkeys([*row.bills[:3], *_references(row), *row.bills[3:]])),
        title=title,
        reasons=(reason,),
        exposure=Decimal(row.exposure),
        currency=row.currency,
        subject=row.party,
    )
