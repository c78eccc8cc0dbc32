"""Every payment, or every purchase and sale of a journal, in the form that the families read."""

from ...ledger import Book
from .journal.items import journal_items

_SAMPLE = 20_000  # amounts, from which the book's smallest coin is told
_DIGITS = "length(trim(replace(abs(spend)::TEXT, '.', ''), '0'))::TINYINT"


def items(book: Book) -> str:
    """A relation with the text of each payment, or of each document in a journal.

    `rows` are the lines to cite. `payee` is a party in one currency, and NULL for a placeholder.
    `bought` marks money going to a named party. A journal's payments that settle its bills are
    left out, since the bills account for them.
    """
    if book.kind == "journal":
        return f"""(SELECT row_id, rows, date, spend, currency, stream AS payee, party, invoice,
                invoice_key, unit, "user", account, description, if(named, party, NULL) AS vendor,
                NULL::TEXT AS vendor_id, NULL::TEXT AS category, NULL::TEXT AS document,
                NULL::TEXT AS bank_account, NULL::TEXT AS address,
                named AND side IN ('purchase', 'payment') AS bought
            FROM {journal_items(book)} WHERE NOT coalesce(settled, false))"""
    payee = "hash(description, currency)"
    if book.has("party"):
        payee = "if(party IS NULL, NULL, hash(party, currency))"
    return f"""(SELECT row_id, [row_id] AS rows, date, spend, currency, {payee} AS payee, party,
            invoice, invoice_key, unit, "user", account, description, vendor, vendor_id, category,
            coalesce(entry, id) AS document, bank_account, address, true AS bought
        FROM lines)"""


def bills(book: Book) -> str:
    """The items that are not credits. Those show as `credits` of the same payee and amount.

    `refunds` counts the credits near enough in time to undo the bill. `times` counts the payee's
    bills of that amount. `reference` is the invoice number even where it is only a date or an
    account number. `day` counts days, `size` is the amount's logarithm, and `digits` counts its
    significant digits, so none depends on the unit of currency.
    """
    return book.derive(
        "bills",
        f"""WITH paid AS NOT MATERIALIZED (
            SELECT row_id, coalesce(date - DATE '1970-01-01', 0)::INTEGER AS day, spend, currency,
                   payee, bought, invoice_key, hash(unit, "user") AS buyer,
                   if(regexp_matches(invoice, '[1-9]'), upper(invoice), NULL) AS reference,
                   hash(coalesce(account, category, description), currency) AS purpose,
                   hash(unit, account, description) AS details, hash(vendor, vendor_id) AS spelling,
                   if(document IS NULL, NULL, hash(document)) AS document
            FROM {items(book)} WHERE spend <> 0
        ), amounts AS (
            SELECT payee, abs(spend) AS spend, count_if(spend > 0)::INTEGER AS times,
                   count_if(spend < 0)::INTEGER AS credits,
                   max(if(spend < 0, day, NULL), 20) AS credit_days
            FROM paid GROUP BY payee, abs(paid.spend) HAVING count(*) > 1
        )
        SELECT paid.*, ln(spend::DOUBLE) AS size, {_DIGITS} AS digits, coalesce(times, 1) AS times,
               coalesce(credits, 0) AS credits,
               CASE WHEN coalesce(credits, 0) = 0 THEN 0
                   WHEN credits > 20 OR times <= 3 THEN credits
                   ELSE len([credited FOR credited IN credit_days
                             IF credited BETWEEN day - 35 AND day + 90]) END::INTEGER AS refunds
        FROM paid LEFT JOIN amounts USING (payee, spend) WHERE paid.spend > 0""",
    )


def coin(book: Book) -> str:
    """SQL for the smallest power of ten that the book's amounts commonly use, such as 0.01."""
    whole = book.whole
    sql = f"""SELECT quantile_disc(floor(log10(abs(spend)::DOUBLE) + 1e-9) - {_DIGITS} + 1, 0.05)
              FROM lines WHERE spend <> 0 AND hash(row_id) % {whole.size // _SAMPLE + 1} = 0"""
    return f"1e{int(whole.once('coin', lambda: whole.value(sql)) or 0)}"


def coins_sql(book: Book, amount: str = "spend") -> str:
    """The amount as a whole number of the book's coins."""
    return f"round(least({amount}::DOUBLE / {coin(book)}, 1e15))::BIGINT"


def band_sql(per_decade: int) -> str:
    """Numbers the bands of like-sized amounts, which are the same in any decimal unit."""
    return f"floor({per_decade} * log10(spend::DOUBLE) + 1e-9)"


def round_sql(book: Book) -> str:
    """Whether a bill is a round sum for this book, such as 4,000.00, 4,200.00 or 4,250.00."""
    last_digit = "right(trim(replace(spend::TEXT, '.', ''), '0'), 1)"
    return f"""CASE WHEN digits > 3 OR {coins_sql(book)} % 1000 > 0 THEN false
        ELSE digits <= 2 OR {last_digit} = '5' END"""


def amount_at(book: Book, share: float) -> float:
    """The amount that this share of the book's bills do not exceed."""
    sql = f"SELECT quantile_disc(spend::DOUBLE, {share}) FROM {bills(book.whole)}"
    return book.whole.once(("amount at", share), lambda: book.whole.value(sql) or 0)


def has_credits(book: Book) -> bool:
    sql = f"SELECT count(*) > 0 FROM (FROM {items(book.whole)} WHERE spend < 0 LIMIT 1)"
    return book.whole.once("has credits", lambda: book.whole.value(sql))
