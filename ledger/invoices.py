"""Which invoice numbers identify an invoice, and which are dates, words or standing references."""

MONTH = "(JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)[A-Z]*"
WRITTEN_DATE = (
    r"(0?[1-9]|[12]\d|3[01])[-/.](0?[1-9]|[12]\d|3[01])[-/.](19|20)?\d\d"
    r"|(19|20)\d\d[-/.](0[1-9]|1[0-2])[-/.][0-3]\d"
    rf"|(\d\d?\W?)?{MONTH}\W*(\d\d?\W+)?(19|20)?\d\d"
)
DAYS_NEAR = 45


def invoice_key_sql(dated: bool) -> str:
    """Over the columns `invoice` and `date`. Digits are a date only if it is near the row's own."""
    near = " OR ".join(
        f"""strlen(invoice) = {size}
        AND abs(try_strptime(invoice, '{form}')::DATE - date) <= {DAYS_NEAR}"""
        for size, form in (
            (8, "%Y%m%d"),
            (8, "%m%d%Y"),
            (8, "%d%m%Y"),
            (6, "%m%d%y"),
            (6, "%d%m%y"),
        )
    )
    return f"""CASE WHEN try_cast(invoice AS UBIGINT) > 0
            THEN CASE WHEN {near if dated else "false"} THEN NULL ELSE invoice END
        WHEN regexp_matches(invoice, '[1-9]')
            AND NOT regexp_full_match(upper(invoice), '{WRITTEN_DATE}') THEN upper(invoice) END"""


def standing_references_sql(relation: str) -> str:
    """References that one party uses month after month, such as an account or lease number.

    One invoice paid three times keeps its amount, so three months are not enough to excuse it.
    """
    return f"""WITH monthly AS (
            SELECT party, invoice_key, sum(amount) AS paid FROM {relation}
            SEMI JOIN (SELECT party, invoice_key FROM {relation} WHERE invoice_key IS NOT NULL
                GROUP BY ALL HAVING max(date) - min(date) > 45) USING (party, invoice_key)
            GROUP BY party, invoice_key, date_trunc('month', date))
        SELECT party, invoice_key FROM monthly GROUP BY ALL
        HAVING count(*) > 3 OR count(*) = 3 AND count(DISTINCT abs(paid)) = 3"""
