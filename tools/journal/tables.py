"""A journal's postings and entries, each summarised once for all checks."""

from ...ledger import Book

CARRIED_OVER = (
    "opening[ -]bal|beginning bal|brought forward|balance b/?f|closing entr|to retained earnings"
    "|[aà][ -]nouveau|saldovortrag|er(ö|oe)ffnungs|(^| )r?an$"
)
EQUITY = "opening|equity|capital|retained"
_DETAILS = ("user", "approver", "source", "party", "invoice_key", "unit", "description")
_BY_SIZE = "((abs(p.amount)::DOUBLE * 100)::HUGEINT << 32) + (hash(p.account) >> 32)::BIGINT"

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
    # Aggregates that hold text cannot spill to disk, so these choose rows and the text is joined.
    details = [role for role in _DETAILS if book.has(role)]
    chosen = "".join(
        f', arg_min(row_id, hash("{role}")) FILTER ("{role}" NOT NULL) AS {role}_row'
        for role in details
    )
    joined = "".join(
        f' LEFT JOIN (SELECT row_id AS {role}_row, "{role}" FROM lines) USING ({role}_row)'
        for role in details
    )
    columns = ", ".join(
        f'"{role}"' if role in details else f'NULL::TEXT AS "{role}"' for role in _DETAILS
    )
    roles = ", ".join(f'"{role}"' for role in _DETAILS)
    sizes = book.derive(
        "journal_sizes",
        f"""SELECT entry_no, currency,
                   greatest(sum(greatest(amount, 0)), -sum(least(amount, 0))) AS size
            FROM {postings(book)} GROUP BY entry_no, currency
            QUALIFY row_number() OVER (PARTITION BY entry_no ORDER BY size DESC, currency) = 1""",
    )
    totals = book.derive(
        "journal_totals",
        f"""SELECT entry_no, min(date) AS date, max(posted_at) AS posted_at, min(wording) AS wording,
                   arg_max(row_id, {_BY_SIZE}) FILTER (is_debit) AS debit_row,
                   arg_max(row_id, {_BY_SIZE}) FILTER (NOT is_debit) AS credit_row,
                   hash(sum(hash(p.account, p.amount, p.currency))) AS content,
                   hash(sum(hash(p.account, -p.amount, p.currency))) AS mirror,
                   bit_xor(hash(p.account, p.amount, description, unit)) = 0 AS lines_come_twice
                   {chosen}
            FROM {postings(book)} AS p
            JOIN (SELECT row_id, date, posted_at, {roles} FROM lines) USING (row_id)
            GROUP BY entry_no""",
    )
    return book.derive(
        "journal_entries",
        f"""WITH summaries AS (
            SELECT entry_no, {"entry" if has_written_ids(book) else "NULL::TEXT"} AS entry, date,
                   posted_at, wording, content, mirror, lines_come_twice, {columns},
                   debit.account AS debit_account, credit.account AS credit_account
            FROM {totals} JOIN (SELECT row_id AS entry_no, entry FROM lines) USING (entry_no) {joined}
            LEFT JOIN (SELECT row_id, account FROM {postings(book)}) AS debit
                ON debit.row_id = debit_row
            LEFT JOIN (SELECT row_id, account FROM {postings(book)}) AS credit
                ON credit.row_id = credit_row
        )
        SELECT *, currency AS size_currency,
               -- Saying so is not enough, or any entry could hide behind the words.
               regexp_matches(lower(concat_ws(' ', description, source)), '{CARRIED_OVER}')::INT
               + regexp_matches(lower(concat_ws(' ', debit_account, credit_account)),
                   '{EQUITY}')::INT
               + (date <= (SELECT min(date) + 7 FROM lines) OR dayofyear(date) = 1)::INT >= 2
                   AS carried_over
        FROM summaries JOIN {sizes} USING (entry_no)""",
    )


def cancelling(book: Book) -> str:
    """SQL for the entries that void an earlier one, or one of the same day, for the same party."""
    return f"""
        SELECT entry_no FROM {entries(book)}
        JOIN (SELECT hash(mirror, party) AS voided, min(date) AS since FROM {entries(book)}
            GROUP BY ALL)
            ON voided = hash(content, party)
        WHERE since <= date AND content <> mirror"""
