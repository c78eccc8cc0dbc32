"""Prices above those of the price list or the order."""

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count, money
from ....ledger import Book, Row
from ...contract import NotApplicable, Result, check
from ..habit import best_hits
from .matching.orders import (
    billed,
    goods_keys,
    order_lines,
    require_fit,
    tax_ratio,
    vendor_keys,
    with_order_line,
)
from .matching.stakes import few_fail, in_period, misfit, most_fail

TOLERANCE = 1.01
OVERPRICED = Scorecard(
    "overpricing",
    base=5,
    factors={
        "markup": (1.5, "Well above the agreed price"),
        "repeated": (0.5, "On several bills"),
        "seldom_dearer": (0.5, "Other bills keep to the agreed prices"),
    },
    money=0.25,
    matter="overbilling",
)


@check(needs=("prices|orders", "party", "unit_price|quantity"))
def overpricing(book: Book, criteria: Criteria) -> Result:
    """Find a unit price above the one in the price list or on the order.

    Innocent explanation: an agreed rise that the list does not show, or a different pack size.

    Next step: ask for the agreement to the higher price, or recover the difference.
    """
    agreed = [_listed(book)] if "prices" in book.references else []
    try:
        require_fit(book)
        agreed += [_ordered(book)] if "orders" in book.references else []
    except NotApplicable:
        if not agreed:
            raise
    compared = book.derive(
        "prices_compared",
        f"""SELECT *, price / if(has_price, 1, {tax_ratio(book)}) AS charged,
            charged > agreed * {TOLERANCE} + 0.005 AS is_over
        FROM {billed(book)} JOIN (
            SELECT row_id, min(agreed) AS agreed, arg_min(source, (agreed, -source)) AS source
            FROM ({" UNION ALL ".join(agreed)}) WHERE agreed > 0 GROUP BY row_id) USING (row_id)
        WHERE spend > 0 AND price > 0 AND {in_period(book)}""",
    )
    failed, tested = book.query(f"SELECT count_if(is_over), count(*) FROM {compared}")[0]
    if not tested:
        raise NotApplicable("no bill names goods that have an agreed price")
    sql = f"""SELECT party, source, agreed, min(coalesce(description, item)) AS goods, currency,
            min(charged) AS lowest, max(charged) AS highest,
            list(row_id ORDER BY spend * (1 - agreed / charged) DESC, row_id) AS rows,
            round(sum(spend * (1 - agreed / charged)), 2)::DECIMAL(18, 2) AS exposure,
            least((highest / agreed - 1) * 8, 1) AS markup, count(*) > 1 AS repeated,
            {few_fail(failed, tested)} AS seldom_dearer
        FROM {compared} WHERE is_over GROUP BY party, source, agreed, currency"""
    if most_fail(failed, tested) and book.value(f"SELECT count(*) > 4 FROM ({sql})"):
        examples = book.query(f"FROM ({sql}) ORDER BY rows LIMIT 2")
        rows = [row_id for row in examples for row_id in (row.rows[0], row.source)]
        reason = f"{failed:,} of {tested:,} bills are above the agreed price."
        return misfit("The agreed prices do not fit the payments", reason, rows)
    return best_hits(book, criteria, sql, lambda row: _describe(book, row), scorecard=OVERPRICED)


def _ordered(book: Book) -> str:
    return f"""SELECT own.row_id, line.price AS agreed, order_row AS source
        FROM {with_order_line(book, billed(book))} AS own
        JOIN {order_lines(book)} AS line ON line.row_id = order_row
        WHERE coalesce(own.currency = line.currency, true)
            AND coalesce(own.item_key = line.item_key, true)"""


def _listed(book: Book) -> str:
    """The highest price in force from order to bill, so that no agreed rise is faulted."""
    bills = f"(SELECT *, NULL::DATE AS ordered_on FROM {billed(book)})"
    if "orders" in book.references:  # which may name the goods where the bill does not
        bills = f"""(SELECT own.* REPLACE (coalesce(own.item_key, line.item_key) AS item_key),
                line.date AS ordered_on FROM {billed(book)} AS own
            LEFT JOIN {with_order_line(book, billed(book))} AS placed USING (row_id)
            LEFT JOIN {order_lines(book)} AS line ON line.row_id = placed.order_row)"""
    sellers = "unnest([id_key, name_key, '']) AS seller"
    goods = "unnest([item_key, replace(text_key, ' ', '')]) AS goods"
    return f"""SELECT own.row_id, max(list.price) AS agreed,
            arg_max(list.row_id, (list.price, list.row_id)) AS source
        FROM (SELECT *, {goods} FROM (SELECT *, {sellers} FROM {bills})) AS own
        JOIN (SELECT *, {goods} FROM (
            SELECT *, unnest([id_key, name_key, if(coalesce(id_key, name_key) IS NULL, '', NULL)])
                AS seller
            FROM (SELECT *, coalesce(valid_to, min(valid_from) OVER later - 1) AS ends FROM (
                SELECT row_id, unit_price::DOUBLE AS price, currency, valid_from, valid_to,
                    {goods_keys()}, {vendor_keys()} FROM main.prices_fields)
                WINDOW later AS (PARTITION BY id_key, name_key, coalesce(item_key, text_key)
                    ORDER BY valid_from GROUPS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING))
        )) AS list USING (seller, goods)
        WHERE coalesce(own.currency = list.currency, true)
            AND coalesce(own.item_key = list.item_key, true)
            AND coalesce(valid_from <= billed_on, true)
            AND coalesce(ends >= least(billed_on, ordered_on), true)
        GROUP BY own.row_id"""


def _describe(book: Book, row: Row) -> Hit:
    where = "price list" if book.table_of(row.source) == "prices" else "order"
    charged = money(row.highest, row.currency)
    if row.lowest < row.highest - 0.005:
        charged = f"{money(row.lowest, row.currency)} to {charged}"
    goods = f" for {row.goods}" if row.goods else ""
    return Hit(
        rows=(*row.rows[:3], row.source, *row.rows[3:]),
        title=(
            f"{row.party} charged {row.highest / row.agreed - 1:.0%} above the agreed price{goods}"
        ),
        reasons=(
            f"The {where} gives {money(row.agreed, row.currency)} a unit, and "
            f"{count(len(row.rows), 'bill')} charged {charged}.",
            f"The difference comes to {money(row.exposure, row.currency)}.",
        ),
        exposure=row.exposure,
        currency=row.currency,
        subject=row.party,
    )
