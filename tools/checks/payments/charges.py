"""The table `charges`: every payment, with what the checks would each work out about it."""

from ....ledger import Book

PAYMENTS = ("payments|transactions", "amount")  # a journal's two sides would look like repeats


def charges(book: Book) -> str:
    """Refunds are not charges: they show as `refunds` on earlier charges of the same amount,
    and only on recent ones where that amount recurs.

    `payee` is a party in one currency, and NULL for a placeholder. `times` counts the payee's
    charges of that amount. `reference` is the invoice number even where it is only a date or an
    account number. `day` counts days, and `size` is the amount's logarithm.
    """
    if book.has("party"):
        payee = "if(party IS NULL, NULL, hash(party, currency))"
    else:
        payee = "hash(description, currency)"
    return book.derive(
        "charges",
        f"""WITH paid AS NOT MATERIALIZED (
            SELECT row_id, coalesce(date - DATE '1970-01-01', 0)::INTEGER AS day, spend, currency,
                   {payee} AS payee, invoice_key, hash(unit, "user") AS buyer,
                   if(regexp_matches(invoice, '[1-9]'), upper(invoice), NULL) AS reference,
                   hash(coalesce(account, category), currency) AS purpose,
                   hash(unit, account, description) AS details, hash(vendor, vendor_id) AS spelling
            FROM lines WHERE spend <> 0
        ), amounts AS (
            SELECT payee, abs(spend) AS spend, count_if(spend > 0)::INTEGER AS times,
                   count_if(spend < 0)::INTEGER AS credits,
                   max(if(spend < 0, day, NULL), 20) AS credit_days
            FROM paid GROUP BY payee, abs(paid.spend) HAVING count(*) > 1
        )
        SELECT paid.*, ln(spend::DOUBLE) AS size, coalesce(times, 1) AS times,
               CASE WHEN coalesce(credits, 0) = 0 THEN 0 WHEN credits > 20 THEN credits
                   ELSE len([credited FOR credited IN credit_days
                             IF credited >= day AND (times <= 3 OR credited <= day + 90)])
                   END::INTEGER AS refunds
        FROM paid LEFT JOIN amounts USING (payee, spend) WHERE paid.spend > 0""",
    )


def payees(book: Book) -> str:
    """Each payee's history in brief."""
    return book.derive(
        "payees",
        f"""SELECT payee, count(*) AS payments, min(day) AS first_day, max(day) AS last_day,
                   quantile_disc(spend, 0.5) AS usual, count(DISTINCT day) AS pay_days,
                   count(DISTINCT spelling) AS spellings,
                   round(sum(1 / times))::INTEGER AS amounts,
                   round(sum(if(spend % 1 = 0, 1 / times, 0)))::INTEGER AS whole_amounts
            FROM {charges(book)} WHERE payee IS NOT NULL GROUP BY payee""",
    )
