from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import money
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import SERIES, entries
from .entries import entry_hit, entry_hits
from .entries.digits import anagram_sql, swapped_sql

LEAST_TIMES = 3
CARD = Scorecard(
    "transposed_digits",
    4,
    {
        "fixed_share": (3, "Most like entries are for the usual sum"),
        "other_sums": (-1, "The like entries have many different sums"),
    },
    money=0.25,
    matter="size",
)


@check(needs=("journal", "date", "amount", "account"))
def transposed_digits(book: Book, criteria: Criteria) -> Result:
    """Find an entry for a fixed charge, such as rent, with two neighbouring digits swapped, or
    with a digit or two dropped from its end.

    Innocent explanation: the charge really was different this time.

    Next step: agree the amount to the invoice or contract, and to the bank statement.
    """
    sql = f"""
        WITH sums AS MATERIALIZED (
            SELECT peer, size, count(*) AS times, min(entry_no) AS entry_no
            FROM (SELECT entry_no, size, unnest({SERIES}) AS peer FROM {entries(book)}
                  WHERE NOT carried_over)
            GROUP BY ALL
        ), peers AS (
            SELECT peer, sum(times) AS history, count(*) AS different FROM sums GROUP BY peer
        ), fixed AS MATERIALIZED (
            SELECT peer, size AS usual, times AS usual_times, [entry_no] AS related, history,
                   different, {anagram_sql("size")} AS digits
            FROM sums JOIN peers USING (peer)
            WHERE times >= {LEAST_TIMES} AND times * 100 >= history
        ), single AS NOT MATERIALIZED (
            FROM sums SEMI JOIN fixed USING (peer) WHERE times = 1
        ), slips AS (
            SELECT entry_no, fixed.*, true AS swapped
            FROM single JOIN fixed ON fixed.peer = single.peer AND digits = {anagram_sql("size")}
            WHERE {swapped_sql("size", "usual")}
            UNION ALL
            SELECT entry_no, fixed.*, false
            FROM (SELECT *, size * unnest([10, 100]) AS usual FROM single)
            JOIN fixed USING (peer, usual) WHERE usual_times > history / 2
        )
        SELECT *, abs(size - usual) AS exposure, hash(entry_no) AS cause,
               usual_times / history AS fixed_share, log10(different - 1) AS other_sums
        FROM slips JOIN {entries(book)} USING (entry_no)"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    usual = money(entry.usual, entry.currency)
    subject = entry.party or entry.debit_account
    return entry_hit(
        entry,
        f"{money(entry.size, entry.currency)} for {subject} is the usual {usual} with "
        + ("two digits swapped" if entry.swapped else "the decimal point moved"),
        f"Of {entry.history:,} like entries, {entry.usual_times:,} are for {usual} and only this "
        "one for this sum.",
        subject=subject,
    )
