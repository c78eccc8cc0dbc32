"""Turn the entries that a check noticed into hits, one for each cause."""

from collections.abc import Callable
from decimal import Decimal
from uuid import uuid4

from .....findings import Criteria, Hit, Scorecard
from .....findings.ranking.merging import ROWS_READ
from .....findings.wording import money
from .....ledger import Book, Row
from ....contract import Result
from ...habit import best_hits, chance_sql, rarity_sql, score_sql
from .records import lines_of_records

SITTING = 3  # this many oddities of one kind, from one user on one day, have one cause
STRIKING = 2.7  # of rarity: faint cases from the same sitting must not swell the clear ones' total
STANDS_OUT = 1  # an entry this much rarer than most with its cause is reported alone
MOST_RARITY = 4  # beyond one in ten thousand, only the size of the book is measured
HABIT = 3  # fewer other cases than this may be more of the same problem, and excuse nothing


def habit_rarity_sql(alike: str, history: str, book_rate: str) -> str:
    """How rare a trait is for its subject. One or two other cases do not yet make a habit."""
    chance = chance_sql(f"IF({alike} >= {HABIT}, {alike}, 0)", history, book_rate)
    return f"least({rarity_sql(chance)}, {MOST_RARITY})"


def both_sql(first: str, second: str) -> str:
    """One rarity from two views of the same fact: nearer the one that it surprises more."""
    return f"(3 * greatest({first}, {second}) + least({first}, {second})) / 4"


def entry_hits(
    book: Book, criteria: Criteria, card: Scorecard, sql: str, describe: Callable[[Row], Hit]
) -> Result:
    """One hit for all of a query's entries that share a `cause`.

    The query yields the columns of `records`, `cause`, `exposure` and the card's factors. It may
    name the `telling` row, and a list of `related` entries whose rows belong with it. `describe`
    gets the most striking entry of each cause, with the `entry_count` and total `exposure` of all.
    """
    table = f"candidates_{uuid4().hex}"
    found = book.value(
        f"""CREATE TABLE {table} AS
        SELECT NULL::BIGINT AS telling, NULL::BIGINT[] AS related, NULL::DOUBLE AS rarity,
               NULL::DOUBLE AS many_alike
        WHERE false UNION ALL BY NAME ({sql})"""
    )
    try:
        if not found:  # planning the grouping costs more than a small book's whole check
            return Result()
        grouped = _grouped(book, table, score_sql(book, criteria, card))
        return best_hits(book, criteria, grouped, describe, scorecard=card)
    finally:
        book.query(f"DROP TABLE {table}")


def _grouped(book: Book, candidates: str, points: str) -> str:
    return f"""
        WITH noticed AS MATERIALIZED (
            SELECT *, round({points}, 6) AS points FROM {candidates} AS candidate
            QUALIFY row_number() OVER (PARTITION BY entry_no
                                       ORDER BY points DESC, telling, candidate::TEXT) = 1
        ), gathered AS (
            SELECT *, count(DISTINCT cause) OVER (PARTITION BY sitting) >= {SITTING}
                          AND "user" IS NOT NULL AND posted_at IS NOT NULL AS one_sitting,
                   hash(currency, IF(one_sitting, sitting, cause)) AS shared
            FROM (SELECT *, hash("user", posted_at::DATE, rarity > {STRIKING}) AS sitting
                  FROM noticed)
        ), caused AS (
            SELECT *, coalesce(count(*) OVER alike > {ROWS_READ}
                          AND rarity - {STANDS_OUT} > median(rarity) OVER alike
                      OR rank() OVER (fellows ORDER BY points DESC, entry_no) > {ROWS_READ}
                          AND rarity - {STANDS_OUT} > median(rarity) OVER fellows, false) AS alone,
                   hash(shared, IF(alone, entry_no, NULL)) AS hit_key
            FROM gathered
            WINDOW fellows AS (PARTITION BY shared), alike AS (PARTITION BY shared, cause)
        ), placed AS MATERIALIZED (
            SELECT *, rank() OVER (PARTITION BY hit_key ORDER BY points DESC, entry_no) AS turn
            FROM caused
        ), members AS (
            SELECT hit_key, entry_no, any_value(telling) AS telling, min(turn) AS turn
            FROM (SELECT hit_key, entry_no, telling, 2 * turn AS turn FROM placed UNION ALL
                  SELECT hit_key, unnest(related), NULL, 2 * turn + 1 FROM placed)
            GROUP BY ALL
        ), member_rows AS (
            -- One row of every entry comes before the rest, so that ten rows show ten entries.
            SELECT hit_key, row_id, turn, row_number() OVER (
                PARTITION BY hit_key, entry_no
                ORDER BY row_id IS DISTINCT FROM telling, abs(amount) DESC, amount DESC, row_id
            ) AS nth
            FROM members JOIN {lines_of_records(book)} USING (entry_no)
        ), listed AS (
            SELECT hit_key, list(row_id ORDER BY nth > 1, turn, nth, row_id) AS rows,
                   count_if(nth = 1) AS entries_shown
            FROM member_rows GROUP BY hit_key
        ), totals AS (
            SELECT hit_key, count(*) AS entry_count, sum(exposure) AS exposure,
                   min(date) AS first_date, max(date) AS last_date
            FROM placed GROUP BY hit_key
        )
        -- In a batch, only the telling line's own name and words belong to the matter.
        SELECT * EXCLUDE (placed.exposure, told_row, own_party, own_words)
                 REPLACE (coalesce(own_party, party) AS party,
                          coalesce(own_words, description) AS description,
                          log10(entry_count) AS many_alike)
        FROM placed JOIN totals USING (hit_key) JOIN listed USING (hit_key)
        LEFT JOIN (SELECT row_id AS told_row, party AS own_party, description AS own_words
                   FROM lines WHERE row_id IN (SELECT telling FROM placed)) ON told_row = telling
        WHERE turn = 1"""


def entry_hit(entry: Row, title: str, *reasons: str, subject: str | None = None) -> Hit:
    """The hit for a row of `entry_hits`. It opens with the entry, and closes with the others."""
    is_entry = hasattr(entry, "debit_account")
    told = [_entry_summary(entry) if is_entry else _payment_summary(entry), *filter(None, reasons)]
    if entry.entry_count > 1:
        such = f"{entry.entry_count:,} such {'entries' if is_entry else 'payments'}"
        title += f" ({such})"
        first, last = entry.first_date, entry.last_date
        keyed = f" keyed by {entry.user} on {entry.posted_at:%Y-%m-%d}" if entry.one_sitting else ""
        told.append(
            f"It is one of {such}{keyed}, dated "
            f"{first if first == last else f'{first} to {last}'}, with "
            f"{money(entry.exposure, entry.currency)} at stake in all."
        )
    return Hit(
        rows=tuple(entry.rows),
        title=title,
        reasons=tuple(told),
        exposure=_in_cents(entry.exposure),
        currency=entry.currency,
        subject=subject,
    )


def _in_cents(amount: Decimal) -> Decimal:
    """A cost times a quantity has many decimals, which only a sum under one unit needs."""
    return round(amount, 2) if abs(amount) >= 1 or amount == round(amount, 2) else amount


def _known_as(*labels: str | None) -> str:
    return f" ({', '.join(filter(None, labels))})" if any(labels) else ""


def _words(record: Row) -> str | None:
    if record.description in (None, record.party):
        return None
    return f'"{record.description[:80]}"'


def _entry_summary(entry: Row) -> str:
    """Such as `The entry of 2024-03-01 for 900.00 (no. 17) debits Rent and credits Bank.`"""
    number = entry.entry and f"no. {entry.entry}"
    moves = [
        f"{verb} {account}"
        for verb, account in (("debits", entry.debit_account), ("credits", entry.credit_account))
        if account
    ]
    return (
        f"The entry of {entry.date} for {money(entry.size, entry.size_currency)}"
        f"{_known_as(number, entry.party, _words(entry))} "
        f"{'chiefly ' if entry.line_count > 2 else ''}{' and '.join(moves)}."
    )


def _payment_summary(payment: Row) -> str:
    return (
        f"The {'credit' if payment.is_credit else 'payment'} of {payment.date}"
        f"{_known_as(payment.party, _words(payment))} is for "
        f"{money(payment.size, payment.currency)}."
    )
