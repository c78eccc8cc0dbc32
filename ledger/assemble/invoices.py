"""Which invoice numbers identify an invoice, and which are dates, words or standing references."""

from ..store import Store

MONTH = "(JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)[A-Z]*"
WRITTEN_DATE = (
    r"(0?[1-9]|[12]\d|3[01])[-/.](0?[1-9]|[12]\d|3[01])[-/.](19|20)?\d\d"
    r"|(19|20)\d\d[-/.](0[1-9]|1[0-2])[-/.][0-3]\d"
    rf"|(\d\d?\W?)?{MONTH}\W*(\d\d?\W+)?(19|20)?\d\d"
)
DATES_IN_DIGITS = {"%Y%m%d": 8, "%m%d%Y": 8, "%d%m%Y": 8, "%m%d%y": 6, "%d%m%y": 6}  # -> length
DAYS_NEAR = 45


def _key_sql(dated: bool) -> str:
    """Over the columns `invoice` and `date`. Digits are a date only if it is near the row's own."""
    near = " OR ".join(
        f"""strlen(invoice) = {size}
        AND abs(try_strptime(invoice, '{form}')::DATE - date) <= {DAYS_NEAR}"""
        for form, size in DATES_IN_DIGITS.items()
    )
    return f"""CASE WHEN try_cast(invoice AS UBIGINT) > 0
            THEN CASE WHEN {near if dated else "false"} THEN NULL ELSE invoice END
        WHEN regexp_matches(invoice, '[1-9]')
            AND NOT regexp_full_match(upper(invoice), '{WRITTEN_DATE}') THEN upper(invoice) END"""


def with_invoice_keys(store: Store, relation: str, columns: set[str]) -> str:
    """The relation with `invoice_key`."""
    key = _key_sql("date" in columns)
    if not {"party", "date", "amount"} <= columns:
        return f"(SELECT *, {key} AS invoice_key FROM {relation})"
    standing = store.save(_standing_references(relation))
    return f"""(SELECT own.*, CASE WHEN standing.reference IS NULL THEN {key} END AS invoice_key
        FROM {relation} AS own
        LEFT JOIN {standing} AS standing
            ON own.party = standing.party AND own.invoice = standing.reference)"""


def _standing_references(relation: str) -> str:
    """References that one party uses month after month, such as an account or lease number.

    One invoice paid three times keeps its amount, so three months are not enough to excuse it.
    """
    return f"""WITH monthly AS (
            SELECT party, invoice, sum(amount) AS paid FROM {relation}
            SEMI JOIN (SELECT party, invoice FROM {relation} WHERE invoice IS NOT NULL
                GROUP BY ALL HAVING max(date) - min(date) > 45) USING (party, invoice)
            GROUP BY party, invoice, date_trunc('month', date))
        SELECT party, invoice AS reference FROM monthly GROUP BY ALL
        HAVING count(*) > 3 OR count(*) = 3 AND count(DISTINCT abs(paid)) = 3"""
