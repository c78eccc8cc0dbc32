"""A journal's postings and entries, each summarised once for all checks."""

from ...ledger import Book

CARRIED_OVER = (
    "opening[ -]bal|beginning bal|brought forward|balance b/?f|closing entr|to retained earnings"
    "|[aà][ -]nouveau|saldovortrag|er(ö|oe)ffnungs"
)

# A report by account has no entry ids. Lines that agree in all else are taken for one entry, and
# a line that an account holds twice starts a second.
_LIKE_LINES = """date, source, party, invoice, "user", posted_at, currency,
                 CASE WHEN invoice IS NULL THEN abs(amount) END"""
_GUESSED_ENTRY = f"""hash({_LIKE_LINES},
    row_number() OVER (PARTITION BY {_LIKE_LINES}, account, amount ORDER BY row_id))"""


def has_written_ids(book: Book) -> bool:
    """Whether `entry` comes from the files. Beancount's is made up by the reader."""
    return any("entry" in source.columns for source in book.sources)


def has_weights(book: Book) -> bool:
    """Whether postings balance at their cost or price, within a tolerance, as in Beancount."""
    return {"weight", "weight_currency", "tolerance"} <= book.columns.keys()


def value_sql(book: Book) -> tuple[str, str]:
    """SQL for what a line is worth, and in which currency."""
    if has_weights(book):
        return "weight::DECIMAL(28, 8)", "weight_currency"
    return "amount", "currency"


def postings(book: Book) -> str:
    """A row per dated line that moves money. `entry_no` is the least row id of its entry."""
    key = (
        "CASE WHEN entry IS NULL THEN hash(row_id) ELSE hash(entry) END"
        if book.has("entry")
        else _GUESSED_ENTRY
    )
    value, currency = value_sql(book)
    return book.derive(
        "journal_postings",
        f"""WITH keyed AS (
            SELECT row_id, {key} AS entry_key, coalesce(account, '(no account)') AS account,
                   {value} AS amount, {currency} AS currency,
                   hash(nullif(trim(regexp_replace(lower(description), '[^\\pL]+', ' ', 'g')), ''))
                       AS wording
            FROM lines WHERE {value} <> 0 AND date IS NOT NULL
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
    label = "min(entry)" if has_written_ids(book) else "NULL::VARCHAR"
    return book.derive(
        "journal_entries",
        f"""WITH by_currency AS (
            SELECT entry_no, currency,
                   greatest(sum(greatest(amount, 0)), -sum(least(amount, 0))) AS size
            FROM {postings(book)} GROUP BY ALL
        ), sizes AS (
            SELECT entry_no, max(size) AS size, arg_max_null(currency, (size, currency)) AS currency
            FROM by_currency GROUP BY ALL
        ), summaries AS (
            SELECT entry_no, {label} AS entry, min(date) AS date, max(posted_at) AS posted_at,
                   min("user") AS "user", min(approver) AS approver, min(source) AS source,
                   min(party) AS party, min(invoice_key) AS invoice_key, min(unit) AS unit,
                   min(description) AS description, min(wording) AS wording,
                   arg_max(p.account, (p.amount, -row_id)) FILTER (is_debit) AS debit_account,
                   arg_min(p.account, (p.amount, row_id)) FILTER (NOT is_debit) AS credit_account,
                   hash(sum(hash(p.account, p.amount, p.currency))) AS content,
                   hash(sum(hash(p.account, -p.amount, p.currency))) AS mirror
            FROM {postings(book)} AS p JOIN lines USING (row_id) GROUP BY entry_no
        )
        SELECT *, currency AS size_currency,
               regexp_matches(lower(concat_ws(' ', description, source,
                      CASE WHEN date <= (SELECT min(date) + 31 FROM lines)
                           THEN concat_ws(' ', debit_account, credit_account) END)),
                      '{CARRIED_OVER}') AS carried_over
        FROM summaries JOIN sizes USING (entry_no)""",
    )
