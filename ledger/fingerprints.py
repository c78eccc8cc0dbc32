"""A name for each row that rests on its content alone. Stored decisions depend on these.

A fingerprint is `BUCKET-DIGEST-OCCURRENCE`. The bucket is cheap arithmetic on the date and the
amount, so that only the few rows that share one need a digest.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from .store import quote_name


def bucket_sql(date: str, amount: str) -> str:
    return f"""((coalesce({date} - DATE '1900-01-01', 0)::BIGINT * 1000003
        + coalesce(trunc(abs({amount}) % 1000000000 * 100)::BIGINT, 0)) % 16777213)"""


BUCKET = bucket_sql("date", "amount")
FINGERPRINT = re.compile(r"([0-9a-f]{6})-([0-9a-f]{24})-(\d+)")  # of a row of `lines`
NUMBER = r"^(-?)0*([0-9]+)(?:\.0*|(\.[0-9]*?[1-9])0*)?$"
NAMING = ("vendor", "vendor_id", "invoice", "account", "description", "text", "id")
# An account list adds names to numbered accounts, and may be given in one audit but not the next.
AS_WRITTEN = """SELECT lines.* REPLACE (coalesce(listed.number, account) AS account)
    FROM main.lines LEFT JOIN main.listed_accounts AS listed ON listed.named = account"""


def _normal(column: str) -> str:
    """The same text whether a spreadsheet has dropped its zeros and line breaks or not."""
    text = rf"regexp_replace(lower(nfc_normalize({column}::VARCHAR)), '[\s\pZ]+', ' ', 'g')"
    return rf"regexp_replace({text}, '{NUMBER}', '\1\2\3')"


def normal(cell: object) -> str:
    """`_normal`, for a value in hand."""
    text = "" if cell is None else unicodedata.normalize("NFC", str(cell)).lower()
    return re.sub(NUMBER, r"\1\2\3", re.sub(r"\s+", " ", text))


def digest(date: str, amount: str, naming: Sequence[str], rest: Iterable[str] | None) -> str:
    """As in `fingerprints_sql`, from values made `normal`. Only an undated row needs its `rest`."""
    parts = [date, amount, *naming]
    if rest is not None and not any(naming[-2:]):
        parts.append(_md5(sorted(rest)))
    return _md5(parts)[:24]


def _md5(parts: Iterable[str]) -> str:
    return hashlib.md5("\x1f".join(parts).encode(), usedforsecurity=False).hexdigest()


def fingerprints_sql(columns: Mapping[str, str | None], buckets: str) -> str:
    """(row_id, fingerprint) for every row in the buckets that a subquery lists."""
    named = ", ".join(f"coalesce({_normal(name)}, '')" for name in ("date", "amount", *NAMING))
    spare = [
        _normal(quote_name(name))
        for name, role in columns.items()
        if role not in ("label", "date", "amount", "debit", "credit", *NAMING)
    ]
    rest = f"array_to_string(list_sort([{', '.join(spare)}]::VARCHAR[]), chr(31))"
    # Other columns only tell twins apart, unless there is nothing else to go by.
    thin = "date IS NULL AND id IS NULL AND text IS NULL"
    return f"""WITH named AS (
            SELECT *, count(*) OVER (PARTITION BY naming) > 1 AS twin FROM (
                SELECT row_id, {BUCKET} AS bucket, concat_ws(chr(31), {named}) AS naming,
                    {thin} AS thin
                FROM ({AS_WRITTEN}) WHERE {BUCKET} IN ({buckets}))),
        rests AS (
            SELECT row_id, md5({rest}) AS rest_digest FROM main.lines
            WHERE row_id IN (SELECT row_id FROM named WHERE thin OR twin)),
        digests AS (
            SELECT *, md5(concat_ws(chr(31), naming, CASE WHEN thin THEN rest_digest END)) AS digest
            FROM named LEFT JOIN rests USING (row_id))
        SELECT row_id, printf('%06x-%s-%d', bucket, digest[:24], row_number() OVER (
            PARTITION BY bucket, digest ORDER BY rest_digest, row_id)) AS fingerprint
        FROM digests"""
