from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import entries, opposites, postings
from .entries import both_sql, entry_hit, entry_hits, habit_rarity_sql
from .entries.factors import EVERYDAY, RARITY
from .entries.usage import burst_sql, legs, seldom_in, usage

ROAMS = 8  # rare partners that make meeting new ones an account's habit
CARD = Scorecard(
    "rare_pairs",
    2.5,
    RARITY
    | EVERYDAY
    | {
        "repeated": (-1, "The pair has several entries"),
        "against_habit": (0.5, "One account is seldom on this side"),
        "refund": (-2, "The accounts often meet the other way round"),
        "minor_line": (-1.5, "It is a small part of its entry"),
        "many_lines": (-1, "The entry has many lines, which may not belong together"),
    },
    money=1,
    matter="coding",
)


@check(needs=("journal", "date", "amount", "account"))
def rare_pairs(book: Book, criteria: Criteria) -> Result:
    """Find entries between two accounts that are both in regular use but otherwise never meet.

    Innocent explanation: a correction, a refund, or a transaction that is rare by nature.

    Next step: ask for the voucher, and why these accounts were chosen.
    """
    seldom, total = seldom_in(book)
    used = usage(book)
    for_debit, for_credit = (
        habit_rarity_sql(f"{side}.novelties - 1", f"{side}_history", "rate")
        for side in ("debit", "credit")
    )
    sql = f"""
        WITH pairs AS MATERIALIZED (
            SELECT debited, credited, count(DISTINCT entry_no) AS times,
                   min(entry_no) AS first_entry, {burst_sql(book)} AS burst
            FROM {legs(book)} WHERE debited <> credited GROUP BY ALL
        ), seldom AS (
            SELECT pairs.*, d.account AS debit_name, c.account AS credit_name,
                   d.history AS debit_history, c.history AS credit_history,
                   d.debit_share AS debit_usual, 1 - c.debit_share AS credit_usual,
                   hash(credited, debited) IN (SELECT hash(debited, credited) FROM pairs
                                               WHERE times > {seldom}) AS refund,
                   count(*) OVER (PARTITION BY debited) AS debit_partners,
                   count(*) OVER (PARTITION BY credited) AS credit_partners
            FROM pairs JOIN {used} AS d ON d.coded = debited
            JOIN {used} AS c ON c.coded = credited
            WHERE least(d.history, c.history) > {seldom}
              AND (times <= least({seldom}, d.history / 2, c.history / 2)
                       AND times <= greatest(1, 0.15 * d.history, 0.15 * c.history)
                   OR pairs.burst AND times > {seldom} AND NOT d.burst AND NOT c.burst)
        ), rare AS MATERIALIZED (
            -- A bank pays many kinds of cost only once or twice, and one more is no news.
            FROM seldom
            WHERE (credit_partners < greatest({ROAMS}, credit_history / 100) OR debit_usual <= 0.5)
              AND (debit_partners < greatest({ROAMS}, debit_history / 100) OR credit_usual <= 0.5)
        ), habits AS (
            SELECT account,
                   count(DISTINCT first_entry) FILTER (NOT refund AND times <= 2) AS novelties
            FROM (SELECT *, unnest([debited, credited]) AS account FROM rare) GROUP BY ALL
        ), rare_legs AS MATERIALIZED (
            SELECT entry_no, row_id, debited, credited FROM {legs(book)}
            WHERE hash(debited, credited) IN (SELECT hash(debited, credited) FROM rare)
        ), noticed AS MATERIALIZED (
            SELECT entry_no, row_id, amount, p.currency, rare.*,
                   {both_sql(for_debit, for_credit)} AS rarity,
                   IF(burst, least(log2(times), 1), log2(times)) AS repeated,
                   least(debit_usual, credit_usual) < 0.2 AS against_habit
            FROM rare_legs JOIN rare USING (debited, credited)
            JOIN (SELECT row_id, amount, currency FROM {postings(book)}) AS p USING (row_id)
            JOIN habits AS debit ON debit.account = debited
            JOIN habits AS credit ON credit.account = credited,
                 (SELECT greatest(1, count(DISTINCT first_entry) FILTER (NOT refund)) / {total}
                      AS rate FROM rare)
            WHERE NOT (refund AND entry_no IN (SELECT entry_no FROM {opposites(book)}))
            -- Of the two lines that make a pair, the smaller is what passed between them.
            QUALIFY row_number() OVER (PARTITION BY entry_no, debited, credited
                                       ORDER BY abs(amount), row_id) = 1
        )
        SELECT e.* EXCLUDE (currency), noticed.* EXCLUDE (entry_no), row_id AS telling,
               abs(amount) AS exposure, hash(debited, credited) AS cause,
               line_count > 4 AS many_lines, abs(amount) < size / 4 AS minor_line
        FROM noticed JOIN {entries(book)} AS e USING (entry_no)"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    others = count(entry.times - 1, "other entry debits", "other entries debit")
    others = f"only {others}" if entry.times > 1 else "no other debits"
    return entry_hit(
        entry,
        f"Unusual pairing: debit {entry.debit_name}, credit {entry.credit_name}",
        f"{entry.debit_name} appears in {entry.debit_history:,} entries and {entry.credit_name} in "
        f"{entry.credit_history:,}, but {others} the first against the second.",
        subject=entry.debit_name,
    )
