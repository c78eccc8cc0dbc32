from ....findings import Criteria, Hit
from ....findings.wording import count, money
from ....ledger import Book, Row
from ...contract import Result, check
from .entries import closes, entries, entry_hit, entry_hits

DAYS_BEFORE, DAYS_AFTER = 15, 31
BATCH = 5  # this many of one user's entries, reversed on one day, have one cause


@check(needs=("journal", "date", "amount", "account"))
def reversals(book: Book, criteria: Criteria) -> Result:
    """Find an entry made shortly before a close and reversed shortly after it. Accruals of a like
    size that reverse close after close are passed over.

    Innocent explanation: a one-off accrual, or an error that was noticed in the next period.

    Next step: ask what the entry recorded and why it was undone, and test the cut-off.
    """
    table = entries(book)
    sql = f"""
        WITH closing AS (
            SELECT * FROM {table} ASOF JOIN {closes(book, criteria)} ON close_date >= date
            WHERE close_date - date < {DAYS_BEFORE} AND NOT carried_over
              AND content <> mirror AND mirror IN (SELECT content FROM {table})
        ), undoing AS (
            SELECT content AS undoes, date AS undone, min(entry_no) AS related
            FROM {table} GROUP BY ALL
        ), reversed AS MATERIALIZED (
            SELECT *, hash(debit_account, credit_account, currency) AS peer
            FROM closing ASOF JOIN undoing ON undoes = mirror AND undone >= date
            ASOF LEFT JOIN (SELECT undoes AS made, undone AS made_on FROM undoing)
                ON made = mirror AND made_on < date
            WHERE undone - close_date BETWEEN 1 AND {DAYS_AFTER}
              -- With its mirror just before it too, the entry is the undoing and not the undone.
              AND NOT coalesce(date - made_on <= {DAYS_AFTER}, false)
        ), habits AS (
            SELECT peer, count(DISTINCT close_date) AS closes, median(size) AS typical,
                   closes >= 4 OR closes = 3 AND max(close_date) - min(close_date) < 70 AS routine
            FROM reversed GROUP BY peer
        ), unusual AS (
            FROM reversed JOIN habits USING (peer) WHERE NOT routine OR size > 4 * typical
        )
        SELECT *, size AS exposure,
               hash(close_date, IF(count(*) OVER sitting >= {BATCH}, hash(undone, "user"), peer))
                   AS cause,
               count(DISTINCT (close_date, undone)) OVER () / (SELECT count(*) + 100 FROM {table})
                   * close_share * IF(close_share > 0.05, 2, 1) AS chance
        FROM unusual WINDOW sitting AS (PARTITION BY close_date, undone, "user")"""
    return entry_hits(book, criteria, sql, _describe)


def _describe(entry: Row) -> Hit:
    if entry.routine:
        normal = (
            f"These accounts often reverse, but {money(entry.typical, entry.currency)} is usual."
        )
    else:
        others = count(entry.closes - 1, "other close") if entry.closes > 1 else "no other close"
        normal = f"An entry between these accounts was reversed after {others}."
    return entry_hit(
        entry,
        f"{money(entry.size, entry.currency)} reversed just after the {entry.close_name}",
        f"It was reversed in full on {entry.undone}, "
        f"{count((entry.undone - entry.close_date).days, 'day')} after the {entry.close_name} "
        f"of {entry.close_date}.",
        normal,
        subject=entry.credit_account,
    )
