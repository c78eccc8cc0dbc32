"""The three-way match: each order with what was billed and what was received."""

from .....ledger import Book
from ....contract import NotApplicable
from .payees import spending
from .spelling import alike, code_key, company_key, digits_key, words_of
from .stakes import in_period, most_fail

IN_TEXT = (
    r"(?i)\b(?:p\.?o\.?|order|bestellung|commande)\W{0,3}(?:no\W{0,2})?([a-z]{0,3}[-/]?\d[\w/-]*)"
)
CANCELLED = "cancel|void|reject|delet|storn|annul|anulad"
MOST_TAX = 1.28
NO_NUMBER = r"\D*|\W*0+"


def order_key(book: Book, cell: str) -> str:
    """By its digits alone, so that `PO-0123` is `123`, unless that would make two orders one."""

    def digits_suffice() -> bool:
        table = "orders" if "orders" in book.references else "receipts"
        return book.value(
            f"""SELECT count(DISTINCT {digits_key("order_number")})
                = count(DISTINCT {code_key("order_number")}) FROM main.{table}_fields"""
        )

    has_orders = book.references.keys() & {"orders", "receipts"}
    return (
        digits_key(cell)
        if has_orders and book.once("order digits", digits_suffice)
        else code_key(cell)
    )


def goods_keys() -> str:
    """The columns by which two tables may name the same goods."""
    return f"{code_key('item')} AS item_key, {words_of('description')} AS text_key"


def vendor_keys() -> str:
    return f"{code_key('vendor_id')} AS id_key, {company_key('vendor')} AS name_key"


def billed(book: Book) -> str:
    """The bills, each with the `order_number` that it cites in a column, or else in its text."""
    has_column = book.value("SELECT count(order_number) > 0 FROM main.purchases")
    cited = "order_number" if has_column else f"regexp_extract(description, '{IN_TEXT}', 1)"
    return book.derive(
        "order_bills",
        f"""WITH cited AS (
            SELECT row_id, party, vendor, vendor_id, date, spend, currency, quantity, description,
                invoice, account, item, coalesce(invoice_date, date) AS billed_on,
                invoice_date IS NOT NULL AS has_invoice_date,
                coalesce(unit_price, spend / nullif(quantity, 0))::DOUBLE AS price,
                unit_price IS NOT NULL AS has_price, {code_key("order_line")} AS line_key,
                if(regexp_full_match({cited}, '{NO_NUMBER}'), NULL, {cited}) AS order_number
            FROM {spending(book)} JOIN main.purchases USING (row_id))
        SELECT *, {order_key(book, "order_number")} AS order_key, {goods_keys()}, {vendor_keys()}
        FROM cited""",
    )


def order_lines(book: Book) -> str:
    return book.derive(
        "order_lines",
        f"""SELECT *, min(row_id) OVER (
            PARTITION BY order_key, coalesce(item_key, text_key, line_key)) AS part
        FROM (SELECT row_id, order_number, date, vendor, vendor_id, quantity, received, status,
            currency, coalesce(unit_price, amount / nullif(quantity, 0))::DOUBLE AS price,
            coalesce(amount, quantity * unit_price)::DOUBLE AS value,
            {order_key(book, "order_number")} AS order_key, {code_key("order_line")} AS line_key,
            {goods_keys()}, {vendor_keys()}
        FROM main.orders_fields)""",
    )


def receipt_lines(book: Book) -> str:
    """From the table of receipts, or else from the orders' own column of quantities received."""
    if "receipts" in book.references:
        rows = """SELECT row_id, order_number, order_line, item, description, date, quantity, amount
            FROM main.receipts_fields"""
    else:
        rows = """SELECT row_id, order_number, order_line, item, description, NULL::DATE AS date,
            received AS quantity, NULL::DOUBLE AS amount
            FROM main.orders_fields WHERE received IS NOT NULL"""
    return book.derive(
        "receipt_lines",
        f"""SELECT *, {order_key(book, "order_number")} AS order_key,
            {code_key("order_line")} AS line_key, {goods_keys()} FROM ({rows})""",
    )


def with_order_line(book: Book, rows: str) -> str:
    """Bills or receipts, each with `part`: the line of its order that it is for.

    If any row of an order names no line of it, that order is compared as a whole, and `part` is -1.
    """
    if "orders" not in book.references:
        return f"""(SELECT *, -1 AS part, NULL::BIGINT AS order_row
            FROM {rows} WHERE order_key IS NOT NULL)"""
    return book.derive(
        f"{rows}_by_line",
        f"""WITH lines_of AS (
            SELECT *, count(*) OVER (PARTITION BY order_key) AS size
            FROM {order_lines(book)}),
        fits AS (
            SELECT own.row_id, arg_min((line.part, line.row_id), (
                CASE WHEN own.line_key = line.line_key THEN 0
                    WHEN own.item_key = line.item_key THEN 1
                    ELSE 2 END, -line.price, line.row_id)) AS best
            FROM {rows} AS own JOIN lines_of AS line USING (order_key)
            WHERE size = 1 OR own.line_key = line.line_key OR own.item_key = line.item_key
                OR own.text_key IN (line.text_key, line.item_key)
                OR own.item_key = replace(line.text_key, ' ', '')
            GROUP BY own.row_id)
        SELECT own.*, coalesce(best[1], -1) AS part, best[2] AS order_row
        FROM {rows} AS own LEFT JOIN fits USING (row_id)
        WHERE order_key IN (SELECT order_key FROM lines_of)""",
    )


def tax_ratio(book: Book) -> float:
    """What bills add to their orders where the one includes tax and the other does not, else 1."""

    def find() -> float:
        if "orders" not in book.references:
            return 1
        ratios = book.query(
            f"""SELECT round(spent / value, 3) AS ratio, count(*) AS size,
                sum(size) OVER () AS orders
            FROM (SELECT order_key, sum(spend) AS spent FROM {billed(book)} GROUP BY 1)
            JOIN (SELECT order_key, sum(value) AS value FROM {order_lines(book)} GROUP BY 1)
                USING (order_key)
            WHERE value > 0 GROUP BY ratio"""
        )
        usual = (r.ratio for r in ratios if r.size >= max(3, r.orders / 8) and r.ratio < MOST_TAX)
        return max([1, *usual])

    return book.once("tax ratio", find)


def cited_orders(book: Book) -> str:
    """The bills of the period, each with what its order says as a whole."""
    return book.derive(
        "cited_orders",
        f"""SELECT *, CASE WHEN id_key = ordered_id
                AND coalesce(jaro_similarity(name_key, ordered_name) > 0.7, true) THEN true
            ELSE coalesce({alike("name_key", "ordered_name")}, id_key = ordered_id)
            END AS same_vendor
        FROM {billed(book)} LEFT JOIN (
            SELECT order_key, min(row_id) AS order_row, min(date) AS raised,
                min(coalesce(vendor, vendor_id)) AS ordered_from, min(id_key) AS ordered_id,
                min(name_key) AS ordered_name,
                bool_and(regexp_matches(lower(status), '{CANCELLED}')) AS cancelled
            FROM {order_lines(book)} GROUP BY order_key) USING (order_key)
        WHERE spend > 0 AND {in_period(book)}""",
    )


def why_orders_misfit(book: Book) -> str | None:
    """Raises `NotApplicable` if the payments cite no orders."""
    failed, tested = book.query(
        f"""SELECT count(DISTINCT order_key) FILTER (order_row IS NULL OR NOT same_vendor),
            count(DISTINCT order_key) FROM {cited_orders(book)}"""
    )[0]
    if not tested:
        raise NotApplicable("needs a column for the order number in the payments")
    if not most_fail(failed, tested):
        return None
    return f"{failed:,} of the {tested:,} orders cited are not on it, or are to another vendor."


def require_fit(book: Book) -> None:
    """`missing_orders` says so once, where the orders are not those of these payments."""
    if "orders" in book.references and why_orders_misfit(book):
        raise NotApplicable("the list of orders does not fit the payments")
