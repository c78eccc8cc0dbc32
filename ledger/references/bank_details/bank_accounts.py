"""One key for all the ways of writing a bank account, worked out before any is masked."""

from ...store import Store

# How many of an IBAN's last digits are the account's own number.
NUMBER_LENGTHS = {"GB": 8, "IE": 8, "DE": 10, "ES": 10, "NL": 10, "AT": 11, "CH": 12, "IT": 12}


def parsed_accounts(cells: str) -> str:
    """For each `cell` of a query: its `digits`, those `padded` as in an IBAN, and its `number`."""
    lengths = " ".join(f"WHEN '{country}' THEN {n}" for country, n in NUMBER_LENGTHS.items())
    return rf"""(WITH tidied AS (
            SELECT cell,
                regexp_replace(cell, '^\D*(\d{{8}})\D+(\d\d\D\d\d\D\d\d)\D*$', '\2 \1') AS text,
                regexp_extract(upper(replace(cell, ' ', '')), '[A-Z]{{2}}\d\d[A-Z0-9]{{11,30}}$')
                    AS iban
            FROM (SELECT DISTINCT cell FROM ({cells}))
            WHERE NOT regexp_matches(cell, '[*•]|[xX]{{3}}')
        ), split AS (
            SELECT cell, iban[:2] AS country,
                regexp_replace(if(iban = '', text, iban[5:]), '\D', '', 'g') AS whole,
                if(iban = '', regexp_extract(text, '\d\D+(\d{{5,}})\D*$', 1), '') AS last
            FROM tidied
        ), parts AS (
            SELECT *, whole[:length(whole) - length(last)] AS bank FROM split
        )
        SELECT cell, ltrim(whole, '0') AS digits,
            ltrim(CASE WHEN last = '' OR length(last) > 10 THEN whole
                WHEN length(bank) = 8 THEN bank || lpad(last, 10, '0')
                WHEN length(bank) IN (5, 6) AND length(last) < 8 THEN bank || lpad(last, 8, '0')
                ELSE whole END, '0') AS padded,
            ltrim(CASE WHEN last != '' THEN last WHEN length(whole) = 23 THEN whole[11:21]
                ELSE right(whole, CASE country {lengths} ELSE if(length(whole) = 14, 8, 30) END)
                END, '0') AS number,
            if(last != '', bank, if(length(whole) = 14, whole[:6], NULL)) AS bank
        FROM parts WHERE length(whole) >= 6 AND NOT regexp_full_match(whole, '0+|1+|9+'))"""


def key_accounts(store: Store, rows: str) -> None:
    """Create `bank_keys (row_id, key)` from a query of `row_id` and `cell`.

    An account number without its bank's code takes the key of the one account that ends in it.
    """
    store.run(
        f"""CREATE TABLE bank_keys AS
        WITH parsed AS MATERIALIZED (FROM {parsed_accounts(rows)}),
        written AS MATERIALIZED (
            SELECT cell, number, if(padded IN (SELECT digits FROM parsed), padded, digits) AS key
            FROM parsed),
        completed AS (
            SELECT bare.key AS bare, min(whole.key) AS whole
            FROM written AS bare JOIN written AS whole
                ON right(bare.key, 8) = right(whole.number, 8)
            WHERE length(bare.key) <= 12 AND length(whole.key) >= length(bare.key) + 4
                AND contains(whole.key, bare.key)
            GROUP BY bare.key HAVING count(DISTINCT whole.key) = 1)
        SELECT DISTINCT row_id, hash(coalesce(whole, key)) AS key
        FROM ({rows}) JOIN written USING (cell) LEFT JOIN completed ON bare = key"""
    )
