from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count, money
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import entries
from ..habit import rarity_sql
from .entries import closes, entry_hit, entry_hits
from .entries.factors import CLOSE, RAISES_PROFIT

DAYS_BEFORE, DAYS_AFTER, DAYS_AFTER_YEAR = 15, 31, 62
BATCH = 5  # this many of one user's entries, reversed on one day, have one cause
LEAST_SHARE = 0.5  # of a sale, that credit notes must take back
CARD = Scorecard(
    "reversals",
    2,
    CLOSE
    | RAISES_PROFIT
    | {
        "rarity": (1, "Few entries are undone after a close"),
        "accrual": (-1.5, "It accrues a cost, and accruals do reverse"),
        "in_part": (-0.5, "Only part of it was taken back"),
    },
    money=1,
)


@check(needs=("journal", "date", "amount", "account"))
def reversals(book: Book, criteria: Criteria) -> Result:
    """Find an entry made shortly before a close and undone shortly after it, by a reversal or by
    credit notes to its customer. Accruals of a like size that reverse close after close are passed
    over.

    Innocent explanation: a one-off accrual, goods that came back, or an error that was noticed in
    the next period.

    Next step: ask what the entry recorded and why it was undone, and test the cut-off.
    """
    table = entries(book)

    def closing(relation: str) -> str:
        return f"""
            SELECT *, hash(debit_account, credit_account, currency) AS peer
            FROM {relation} ASOF JOIN {closes(book, criteria)} ON close_date >= date
            WHERE close_date - date < {DAYS_BEFORE} AND NOT carried_over"""

    days_after = f"IF(ends_year, {DAYS_AFTER_YEAR}, {DAYS_AFTER})"
    sql = f"""
        WITH opposed AS MATERIALIZED (
            FROM {table} WHERE content <> mirror AND mirror IN (SELECT content FROM {table})
        ), mirrored AS MATERIALIZED (
            SELECT candidate.*, undone, related, size AS taken_back
            FROM ({closing("opposed")}) AS candidate
            ASOF JOIN (SELECT content AS undoes, date AS undone, [min(entry_no)] AS related
                       FROM opposed GROUP BY ALL) ON undoes = mirror AND undone >= date
            ASOF LEFT JOIN (SELECT content AS made, date AS made_on FROM opposed)
                ON made = mirror AND made_on < date
            WHERE undone - close_date BETWEEN 1 AND {days_after}
              -- With its mirror just before it too, the entry is the undoing and not the undone.
              AND NOT coalesce(date - made_on <= {DAYS_AFTER}, false)
        ), notes AS MATERIALIZED (
            SELECT hash(party, credit_account, currency) AS customer, close_date,
                   sum(size) AS taken_back, max(date) AS undone,
                   list(entry_no ORDER BY entry_no) AS related
            FROM {table} JOIN {closes(book, criteria)}
                ON date > close_date AND date <= close_date + {days_after}
            WHERE debit_nature IN ('revenue', 'write_off') AND NOT carried_over
              AND entry_no NOT IN (SELECT related[1] FROM mirrored)
            GROUP BY ALL
        ), sales AS (
            FROM {table} WHERE kind = 'sale'
                AND hash(party, debit_account, currency) IN (SELECT customer FROM notes)
        ), credited AS (
            SELECT closing.*, undone, related, taken_back
            FROM ({closing("sales")}) AS closing
            JOIN notes ON customer = hash(party, debit_account, currency)
                AND notes.close_date = closing.close_date
            WHERE entry_no NOT IN (SELECT entry_no FROM mirrored)
              AND taken_back / size BETWEEN IF(party IS NULL, 0.999, {LEAST_SHARE}) AND 1.001
            QUALIFY row_number() OVER (PARTITION BY customer, closing.close_date
                                       ORDER BY size, entry_no) = 1
        ), reversed AS MATERIALIZED (
            SELECT *, false AS by_notes FROM mirrored UNION ALL SELECT *, true FROM credited
        ), habits AS (
            SELECT peer, by_notes, count(DISTINCT close_date) AS closes, median(size) AS typical,
                   closes >= 4 OR closes = 3 AND max(close_date) - min(close_date) < 70 AS routine
            FROM reversed GROUP BY peer, by_notes
        ), unusual AS (
            SELECT *, count(DISTINCT (close_date, undone)) OVER () / (total + 100) AS rate
            FROM reversed JOIN habits USING (peer, by_notes),
                 (SELECT count(*) AS total FROM {table})
            WHERE NOT routine OR size > 4 * typical
        )
        SELECT *, taken_back AS exposure, least({rarity_sql("rate")}, 3) AS rarity,
               credit_nature = 'accrual' AS accrual, taken_back / size < 0.999 AS in_part,
               hash(close_date, IF(count(*) OVER sitting >= {BATCH}, hash(undone, "user"),
                                   hash(peer, party))) AS cause
        FROM unusual WINDOW sitting AS (PARTITION BY close_date, undone, "user")"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    after = (
        f"{count((entry.undone - entry.close_date).days, 'day')} after the {entry.close_name} "
        f"of {entry.close_date}"
    )
    if entry.by_notes:
        undone = (
            f"{count(len(entry.related), 'credit note')}"
            f"{f' to {entry.party}' if entry.party else ''} took back "
            f"{money(entry.taken_back, entry.currency)} by {entry.undone}, {after}."
        )
    else:
        undone = f"It was reversed in full on {entry.undone}, {after}."
    if entry.routine:
        normal = (
            f"These accounts often reverse, but {money(entry.typical, entry.currency)} is usual."
        )
    else:
        others = count(entry.closes - 1, "other close") if entry.closes > 1 else "no other close"
        normal = f"An entry between these accounts was undone in this way after {others}."
    return entry_hit(
        entry,
        f"{money(entry.taken_back, entry.currency)} {'credited' if entry.by_notes else 'reversed'} "
        f"just after the {entry.close_name}",
        undone,
        normal,
        subject=entry.credit_account,
    )
