"""Turn the entries that a check noticed into hits, one for each cause."""

from collections.abc import Callable
from decimal import Decimal

from .....findings import Criteria, Hit
from .....findings.ranking.merging import ROWS_READ
from .....findings.ranking.score import SCORE_SQL
from .....findings.wording import money
from .....ledger import Book, Row
from ....contract import Result
from ....profiles.journal import postings
from ...habit import best_hits, chance_sql

STANDS_OUT = 10  # an entry this much less likely than most with its cause is reported alone
SITTING = 3  # this many oddities of one kind, from one user on one day, have one cause
STRIKING = 0.002  # faint cases from the same sitting must not swell the total of clear ones
HABIT = 3  # fewer other cases than this may be more of the same problem, and excuse nothing


def settled_chance_sql(alike: str, history: str, book_rate: str) -> str:
    """As `chance_sql`, but one or two other cases do not yet make a habit."""
    return chance_sql(f"CASE WHEN {alike} >= {HABIT} THEN {alike} ELSE 0 END", history, book_rate)


def both_sql(first: str, second: str) -> str:
    """One chance from two views of the same fact, leaning to the one that it surprises more."""
    return f"pow(least({first}, {second}), 0.75) * pow(greatest({first}, {second}), 0.25)"


def entry_hits(book: Book, criteria: Criteria, sql: str, describe: Callable[[Row], Hit]) -> Result:
    """One hit for all of a query's entries that share a `cause`.

    The query yields the columns of `entries`, `cause`, `chance` and `exposure`. It may name the
    `telling` row, and a `related` entry whose rows belong with it. `describe` gets the most
    striking entry of each cause, with the `entry_count` and total `exposure` of them all.
    """
    grouped = f"""
        WITH noticed AS MATERIALIZED (
            SELECT *, round({SCORE_SQL}, 6) AS points
            FROM (SELECT NULL::BIGINT AS telling, NULL::BIGINT AS related WHERE false
                  UNION ALL BY NAME ({sql})) AS candidate
            QUALIFY row_number() OVER (PARTITION BY entry_no
                                       ORDER BY points DESC, telling, candidate::TEXT) = 1
        ), gathered AS (
            SELECT *, count(DISTINCT cause) OVER (PARTITION BY sitting) >= {SITTING}
                          AND "user" IS NOT NULL AND posted_at IS NOT NULL AS one_sitting,
                   hash(currency, IF(one_sitting, sitting, cause)) AS shared
            FROM (SELECT *, hash("user", posted_at::DATE, chance < {STRIKING}) AS sitting
                  FROM noticed)
        ), caused AS (
            SELECT *, count(*) OVER alike > {ROWS_READ}
                          AND chance * {STANDS_OUT} < median(chance) OVER alike
                      OR rank() OVER (fellows ORDER BY points DESC, entry_no) > {ROWS_READ}
                          AND chance * {STANDS_OUT} < median(chance) OVER fellows AS stands_out,
                   hash(shared, IF(stands_out, entry_no, NULL)) AS hit_key
            FROM gathered
            WINDOW fellows AS (PARTITION BY shared), alike AS (PARTITION BY shared, cause)
        ), placed AS MATERIALIZED (
            SELECT *, rank() OVER (PARTITION BY hit_key ORDER BY points DESC, entry_no) AS turn
            FROM caused
        ), members AS (
            SELECT hit_key, entry_no, any_value(telling) AS telling, min(turn) AS turn
            FROM (SELECT hit_key, entry_no, telling, 2 * turn AS turn FROM placed UNION ALL
                  SELECT hit_key, related, NULL, 2 * turn + 1 FROM placed WHERE related NOT NULL)
            GROUP BY ALL
        ), member_rows AS (
            -- One row of every entry comes before the rest, so that ten rows show ten entries.
            SELECT hit_key, row_id, turn, row_number() OVER (
                PARTITION BY hit_key, entry_no
                ORDER BY row_id IS DISTINCT FROM telling, abs(amount) DESC, amount DESC, row_id
            ) AS nth
            FROM members JOIN {postings(book)} USING (entry_no)
        ), listed AS (
            SELECT hit_key, list(row_id ORDER BY nth > 1, turn, nth) AS rows
            FROM member_rows GROUP BY hit_key
        ), totals AS (
            SELECT hit_key, count(*) AS entry_count, sum(exposure) AS exposure,
                   min(date) AS first_date, max(date) AS last_date
            FROM placed GROUP BY hit_key
        )
        SELECT * EXCLUDE (placed.exposure) FROM placed
        JOIN totals USING (hit_key) JOIN listed USING (hit_key) WHERE turn = 1"""
    return best_hits(book, criteria, grouped, describe)


def in_cents(amount: Decimal) -> Decimal:
    """A cost times a quantity has many decimals, which only a sum under one unit needs."""
    return round(amount, 2) if abs(amount) >= 1 or amount == round(amount, 2) else amount


def entry_summary(entry: Row) -> str:
    """Such as `The entry of 2024-03-01 for 900.00 (no. 17) debits Rent and credits Bank.`"""
    labels = [
        entry.entry and f"no. {entry.entry}",
        entry.party,
        entry.description and f'"{entry.description[:80]}"',
    ]
    known_as = ", ".join(filter(None, labels))
    moves = [
        f"{verb} {account}"
        for verb, account in (("debits", entry.debit_account), ("credits", entry.credit_account))
        if account
    ]
    return (
        f"The entry of {entry.date} for {money(entry.size, entry.size_currency)}"
        f"{f' ({known_as})' if known_as else ''} {' and '.join(moves)}."
    )


def entry_hit(entry: Row, title: str, *reasons: str, subject: str | None = None) -> Hit:
    """The hit for a row of `entry_hits`. It opens with the entry, and closes with the others."""
    told = [entry_summary(entry), *filter(None, reasons)]
    if entry.entry_count > 1:
        title += f" ({entry.entry_count:,} such entries)"
        first, last = entry.first_date, entry.last_date
        keyed = f" keyed by {entry.user} on {entry.posted_at:%Y-%m-%d}" if entry.one_sitting else ""
        told.append(
            f"It is one of {entry.entry_count:,} such entries{keyed}, dated "
            f"{first if first == last else f'{first} to {last}'}, with "
            f"{money(entry.exposure, entry.currency)} at stake in all."
        )
    return Hit(
        rows=tuple(entry.rows),
        chance=entry.chance,
        title=title,
        reasons=tuple(told),
        exposure=in_cents(entry.exposure),
        currency=entry.currency,
        subject=subject,
    )
