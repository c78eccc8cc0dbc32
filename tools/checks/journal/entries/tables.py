"""A journal's postings and entries, each summarised once for all checks."""

from .....ledger import Book

CARRIED_OVER = (
    "opening[ -]bal|beginning bal|brought forward|balance b/?f|closing entr|to retained earnings"
    "|[aà][ -]nouveau|saldovortrag|er(ö|oe)ffnungs|(^| )r?an$"
)
EQUITY = "opening|equity|capital|retained"
# An entry takes these from its most detailed line. The hashes break ties by content alone.
_DETAILS = ("party", '"user"', "approver", "description", "source", "invoice_key", "unit")
_FILLED = " + ".join(f"({role} NOT NULL)::INT * {64 >> at}" for at, role in enumerate(_DETAILS))
_DETAIL = f"(({_FILLED})::BIGINT << 32) + (hash({', '.join(_DETAILS)}) >> 32)::BIGINT"
_BY_SIZE = "((abs(amount)::DOUBLE * 100)::HUGEINT << 32) + (hash(account) >> 32)::BIGINT"

# Without ids, the reader takes lines with one date, type and number for one entry. Where they pair
# off, or each comes twice, they are several: an entry booked twice looks just like that.
_TOLD_APART = """
    SELECT *, CASE
        WHEN bool_and(net = 0) OVER whole THEN hash(abs(amount),
            row_number() OVER (PARTITION BY entry, amount ORDER BY row_id))
        WHEN min(copies) OVER whole > 1 THEN hash(
            row_number() OVER (PARTITION BY entry, account, amount ORDER BY row_id)) END AS part
    FROM (SELECT *, sum(amount) OVER (PARTITION BY entry, abs(amount)) AS net,
                 count(*) OVER (PARTITION BY entry, account, amount) AS copies FROM moving)
    WINDOW whole AS (PARTITION BY entry)"""


def has_written_ids(book: Book) -> bool:
    """Whether `entry` comes from the files. Beancount's is made up by the reader."""
    return any("entry" in source.columns for source in book.sources)


def is_beancount(book: Book) -> bool:
    return book.value("SELECT count(*) > 0 FROM main.entry_tolerances")


def postings(book: Book) -> str:
    """A row per dated line that moves money. `entry_no` is the least row id of its entry."""
    certain = has_written_ids(book) or is_beancount(book)
    return book.derive(
        "journal_postings",
        f"""WITH moving AS (
            SELECT row_id, entry, coalesce(account, '(no account)') AS account, amount, currency,
                   hash(nullif(trim(regexp_replace(lower(description), '[^\\pL]+', ' ', 'g')), ''))
                       AS wording
            FROM lines WHERE amount <> 0 AND date IS NOT NULL
        ), keyed AS (
            SELECT *, IF(entry IS NULL, hash(row_id), hash(entry, part)) AS entry_key
            FROM ({"SELECT *, NULL AS part FROM moving" if certain else _TOLD_APART})
        )
        SELECT row_id, entry_no, account, amount, amount > 0 AS is_debit, currency,
               nullif(wording, hash(NULL)) AS wording
        FROM keyed
        JOIN (SELECT entry_key, min(row_id) AS entry_no FROM keyed GROUP BY ALL) USING (entry_key)
        """,
    )


def entries(book: Book) -> str:
    """A row per entry, known by its largest debit and its largest credit.

    `size` is in the currency of the largest line. Two entries with the same `content` post the
    same sums to the same accounts, and an entry's `mirror` is the content of its reversal.
    """
    # An aggregate that holds text cannot spill to disk, so the text is joined on afterwards.
    totals = book.derive(
        "journal_totals",
        f"""WITH sizes AS (
            SELECT entry_no, currency,
                   greatest(sum(greatest(amount, 0)), -sum(least(amount, 0))) AS size
            FROM {postings(book)} GROUP BY entry_no, currency
            QUALIFY row_number() OVER (PARTITION BY entry_no ORDER BY size DESC, currency) = 1
        ), detailed AS (
            SELECT row_id, date, posted_at, hash(description, unit) AS remarks, {_DETAIL} AS detail
            FROM lines
        ), summed AS (
            SELECT entry_no, min(date) AS date, max(posted_at) AS posted_at,
                   arg_max(row_id, detail) AS row_id, arg_max_null(wording, detail) AS wording,
                   arg_max(hash(account), {_BY_SIZE}) FILTER (is_debit) AS debit_key,
                   arg_max(hash(account), {_BY_SIZE}) FILTER (NOT is_debit) AS credit_key,
                   hash(sum(hash(account, amount, currency))) AS content,
                   hash(sum(hash(account, -amount, currency))) AS mirror,
                   bit_xor(hash(account, amount, remarks)) = 0 AS lines_come_twice
            FROM {postings(book)} JOIN detailed USING (row_id) GROUP BY entry_no
        )
        FROM summed JOIN sizes USING (entry_no)""",
    )
    label = "entry" if has_written_ids(book) else "NULL::TEXT"
    return book.derive(
        "journal_entries",
        f"""WITH names AS (SELECT DISTINCT account FROM {postings(book)}), summaries AS (
            SELECT * EXCLUDE (row_id, debit_key, credit_key) FROM {totals}
            JOIN (SELECT row_id, {label} AS entry, {", ".join(_DETAILS)} FROM lines) USING (row_id)
            LEFT JOIN names AS debit(debit_account) ON hash(debit_account) = debit_key
            LEFT JOIN names AS credit(credit_account) ON hash(credit_account) = credit_key
        )
        SELECT *, currency AS size_currency,
               -- Saying so is not enough, or any entry could hide behind the words.
               regexp_matches(lower(concat_ws(' ', description, source)), '{CARRIED_OVER}')::INT
               + regexp_matches(lower(concat_ws(' ', debit_account, credit_account)),
                   '{EQUITY}')::INT
               + (date <= (SELECT min(date) + 7 FROM lines) OR dayofyear(date) = 1)::INT >= 2
                   AS carried_over
        FROM summaries""",
    )


def cancelling(book: Book) -> str:
    """SQL for the entries that void an earlier one, or one of the same day, for the same party."""
    return f"""
        SELECT entry_no FROM {entries(book)}
        JOIN (SELECT hash(mirror, party) AS voided, min(date) AS since FROM {entries(book)}
            GROUP BY ALL)
            ON voided = hash(content, party)
        WHERE since <= date AND content <> mirror"""
