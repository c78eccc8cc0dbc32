"""A journal's entries, each summarised once for all checks."""

from ....ledger import Book
from .accounts import RESULT, accounts
from .postings import has_written_ids, postings

CARRIED_OVER = (
    "opening[ -]bal|beginning bal|brought forward|balance b/?f|closing entr|to retained earnings"
    "|[aà][ -]nouveau|saldovortrag|er(ö|oe)ffnungs|(^| )r?an$|affectation|bilan d|asiento de aper"
)
# An entry takes these from its most detailed line, then its largest. Hashes break ties by content.
_DETAILS = ("party", '"user"', "approver", "description", "source", "invoice_key", "unit")
_FILLED = " + ".join(f"({role} NOT NULL)::INT * {64 >> at}" for at, role in enumerate(_DETAILS))
_DETAIL = f"""(({_FILLED})::BIGINT << 48) + ((ln(1 + abs(amount)::DOUBLE) * 1000)::BIGINT << 32)
    + (hash({", ".join(_DETAILS)}) >> 32)::BIGINT"""
_BY_SIZE = "((abs(amount)::DOUBLE * 100)::HUGEINT << 32) + (hash(account) >> 32)::BIGINT"
_MONEY = "('cash', 'clearing', 'control')"
_KIND = f"""CASE
    WHEN debit_nature IN ('expense', 'stock', 'fixed', 'prepaid')
         AND (credit_nature IN {_MONEY} OR credit_nature IN ('payable', 'payroll')) THEN 'purchase'
    WHEN credit_nature = 'revenue'
         AND (debit_nature IN {_MONEY} OR debit_nature = 'receivable') THEN 'sale'
    WHEN debit_nature IN {_MONEY} AND credit_nature IN {_MONEY} THEN 'transfer'
    WHEN debit_nature IN ('payable', 'payroll', 'tax') AND credit_nature IN {_MONEY} THEN 'payment'
    WHEN debit_nature IN {_MONEY} AND credit_nature = 'receivable' THEN 'receipt'
    ELSE 'other' END"""
# Month names vary within a series of entries, so it is known both with its wording and without.
SERIES = """[hash(party, debit_account, credit_account, currency),
    hash(party, debit_account, credit_account, currency, wording)]"""
MANY_LINES = 8  # an entry that opens or closes the books has at least this many


def entries(book: Book) -> str:
    """A row per entry, known by its largest debit and its largest credit.

    `size` is in the currency of the largest line. Two entries with the same `content` post the
    same sums to the same accounts, and an entry's `mirror` is the content of its reversal. Its
    `kind` is purchase, sale, payment, receipt, transfer or other. An entry for several parties
    has no `party`, and one that opens or closes the books is `carried_over`.
    """
    label = "entry" if has_written_ids(book) else "NULL::TEXT"
    return book.derive(
        "journal_entries",
        f"""WITH names AS (SELECT account, nature, guessed FROM {accounts(book)}), summaries AS (
            SELECT * EXCLUDE (row_id, debit_key, credit_key)
                     REPLACE (IF(many_parties, NULL, party) AS party,
                              IF(many_parties, NULL, description) AS description)
            FROM {_totals(book)}
            JOIN (SELECT row_id, {label} AS entry, {", ".join(_DETAILS)} FROM lines) USING (row_id)
            LEFT JOIN names AS debit(debit_account, debit_nature, debit_guessed)
                ON hash(debit_account) = debit_key
            LEFT JOIN names AS credit(credit_account, credit_nature, credit_guessed)
                ON hash(credit_account) = credit_key
        )
        SELECT * EXCLUDE (on_equity, on_result, against_habit), currency AS size_currency,
               {_KIND} AS kind, kind <> 'other' AS everyday,
               credit_nature IN {RESULT} AND debit_nature NOT IN {RESULT} AND NOT credit_guessed
                   AS raises_profit,
               -- Saying so is not enough, or any entry could hide behind the words.
               regexp_matches(lower(concat_ws(' ', description, source)), '{CARRIED_OVER}')::INT
               + on_equity::INT
               + (date <= (SELECT min(date) FROM lines) OR dayofyear(date) = 1)::INT
               + (date <= (SELECT min(date) + 7 FROM lines) AND kind = 'other'
                  AND line_count >= {MANY_LINES})::INT >= 2
               OR on_equity AND on_result >= {MANY_LINES} / 2 AND against_habit >= 0.8 * on_result
                   AS carried_over
        FROM summaries""",
    )


def _totals(book: Book) -> str:
    """An aggregate that holds text cannot spill to disk, so the text is joined on afterwards."""
    return book.derive(
        "journal_totals",
        f"""WITH sizes AS (
            SELECT entry_no, currency,
                   greatest(sum(greatest(amount, 0)), -sum(least(amount, 0))) AS size
            FROM {postings(book)} GROUP BY entry_no, currency
            QUALIFY row_number() OVER (PARTITION BY entry_no ORDER BY size DESC, currency) = 1
        ), detailed AS (
            SELECT row_id, date, posted_at, hash(description, unit, party, invoice_key) AS remarks,
                   IF(party IS NULL, NULL, hash(party)) AS named, {_DETAIL} AS detail
            FROM lines WHERE amount <> 0
        ), summed AS (
            SELECT entry_no, min(date) AS date, max(posted_at) AS posted_at,
                   arg_max(row_id, detail) AS row_id, arg_max_null(wording, detail) AS wording,
                   arg_max(hash(account), {_BY_SIZE}) FILTER (is_debit) AS debit_key,
                   arg_max(hash(account), {_BY_SIZE}) FILTER (NOT is_debit) AS credit_key,
                   hash(sum(hash(account, amount, currency))) AS content,
                   hash(sum(hash(account, -amount, currency))) AS mirror,
                   bit_xor(hash(account, amount, remarks)) = 0 AS lines_come_twice,
                   count(*) AS line_count, coalesce(min(named) < max(named), false) AS many_parties,
                   bool_or(nature = 'equity') AS on_equity,
                   count_if(nature IN {RESULT}) AS on_result,
                   count_if(nature IN {RESULT} AND is_debit = (nature = 'revenue')) AS against_habit
            FROM {postings(book)} JOIN detailed USING (row_id) JOIN {accounts(book)} USING (account)
            GROUP BY entry_no
        )
        FROM summed JOIN sizes USING (entry_no)""",
    )


def opposites(book: Book) -> str:
    """A row per entry that is the exact opposite of an earlier one, or one of the same day, for
    the same party. `original_date` is that of the latest."""
    return book.derive(
        "journal_opposites",
        f"""WITH keyed AS MATERIALIZED (
            SELECT entry_no, date, hash(content, party) AS posted, hash(mirror, party) AS voided
            FROM {entries(book)}
            WHERE content <> mirror AND mirror IN (SELECT content FROM {entries(book)})
        )
        SELECT own.entry_no, original.date AS original_date
        FROM keyed AS own
        ASOF JOIN keyed AS original
            ON original.voided = own.posted AND original.date <= own.date""",
    )
