from ...findings import Criteria, Hit
from ...findings.wording import count
from ...ledger import Book, Row
from ..contract import NotApplicable, Result, check
from ..journal import (
    both_sql,
    cancelling,
    entries,
    entry_hit,
    entry_hits,
    postings,
    settled_chance_sql,
)

SELDOM = {30: 1, 100: 2, 500: 3, 1000: 4, 2000: 6}  # a book of this many entries -> how few are few
ROAMS = 8  # rare partners that make meeting new ones an account's habit
HOLDING = "suspense|miscellaneous|uncategori[sz]ed|ask my accountant|write.?off|attente"


@check(needs=("journal", "date", "amount", "account"))
def rare_accounts(book: Book, criteria: Criteria) -> Result:
    """Find entries to accounts that are seldom used, and entries between two accounts that
    otherwise never meet. Opening balances are passed over.

    Innocent explanation: a transaction that is rare by nature, such as a loan, a disposal or a
    correction.

    Next step: ask for the voucher, and why these accounts were chosen.
    """
    total = book.value(f"SELECT count(*) FROM {entries(book)}")
    if total < min(SELDOM):
        raise NotApplicable(f"needs {min(SELDOM)} entries to tell what is rare")
    seldom = max(few for size, few in SELDOM.items() if size <= total)

    def new_partner(account: str) -> str:
        history = f"coalesce({account}.history, 0)"
        return settled_chance_sql(f"{account}.novelties - 1", history, "pair_rate")

    sql = f"""
        WITH legs AS MATERIALIZED (
            SELECT entry_no, row_id, account, is_debit, amount, p.currency, date,
                   abs(amount) < size / 4 AS minor,
                   IF(is_debit, account, debit_account) AS debited,
                   IF(is_debit, credit_account, account) AS credited
            FROM {postings(book)} AS p JOIN {entries(book)} USING (entry_no) WHERE NOT carried_over
        ), accounts AS MATERIALIZED (
            SELECT account, count(DISTINCT entry_no) AS history, avg(is_debit::INT) AS debit_share,
                   history > 1 AND count(DISTINCT year(date)) = history
                       AND count(DISTINCT month(date)) = 1 AS yearly
            FROM legs GROUP BY account
        ), pairs AS MATERIALIZED (
            SELECT debited, credited, count(DISTINCT entry_no) AS times, min(entry_no) AS first_entry
            FROM legs WHERE debited <> credited GROUP BY ALL
        ), rare_pairs AS MATERIALIZED (
            SELECT pairs.*, d.history AS debit_history, c.history AS credit_history,
                   d.debit_share AS debit_usual, 1 - c.debit_share AS credit_usual,
                   coalesce(back.times, 0) > {seldom} AS refund
            FROM pairs JOIN accounts AS d ON d.account = pairs.debited
            JOIN accounts AS c ON c.account = pairs.credited
            LEFT JOIN pairs AS back ON (back.debited, back.credited) = (pairs.credited, pairs.debited)
            WHERE pairs.times <= {seldom} AND least(d.history, c.history) > {seldom}
              AND pairs.times <= 0.25 * least(d.history, c.history)
            -- A bank pays many kinds of cost only once or twice, and one more is no news.
            QUALIFY NOT (count(*) OVER (PARTITION BY pairs.credited) >= greatest({ROAMS}, c.history / 100)
                         AND debit_usual > 0.5
                         OR count(*) OVER (PARTITION BY pairs.debited) >= greatest({ROAMS}, d.history / 100)
                         AND credit_usual > 0.5)
        ), habits AS (
            SELECT account, history, count(DISTINCT first_entry) FILTER (NOT refund AND times <= 2) AS novelties
            FROM (SELECT unnest([debited, credited]) AS account, first_entry, refund, times FROM rare_pairs)
            JOIN accounts USING (account) GROUP BY ALL
        ), rates AS (
            SELECT (SELECT count(DISTINCT first_entry) FROM rare_pairs) / {total} AS pair_rate,
                   (SELECT count(*) FROM accounts WHERE history <= {seldom}) / {total} AS account_rate
        ), noticed AS (
            SELECT legs.*, true AS paired, times, debit_history, credit_history,
                   hash(debited, credited) AS cause,
                   {both_sql(new_partner("d"), new_partner("c"))} * times
                       * IF(least(debit_usual, credit_usual) < 0.2, 0.3, 1)
                       * IF(refund, 100, 1) * IF(minor, 30, 1)
                       AS chance
            FROM legs JOIN rare_pairs USING (debited, credited)
            JOIN habits AS d ON d.account = debited JOIN habits AS c ON c.account = credited, rates
            WHERE NOT (refund AND entry_no IN ({cancelling(book)}))
            -- Of the two lines that make a pair, the smaller is what passed between them.
            QUALIFY row_number() OVER (PARTITION BY entry_no, debited, credited
                                       ORDER BY abs(amount), row_id) = 1
            UNION ALL BY NAME
            SELECT legs.*, false AS paired, own.history AS times, hash(own.account) AS cause,
                   count(DISTINCT own.account) OVER (PARTITION BY partner.account) - 1 AS alike,
                   sqrt(account_rate * own.history
                        * {settled_chance_sql("alike", "coalesce(partner.history, 0)", "account_rate")})
                       * IF(regexp_matches(lower(own.account), '{HOLDING}'), 0.1, 1) AS chance
            FROM legs JOIN accounts AS own USING (account)
            LEFT JOIN accounts AS partner ON partner.account = IF(is_debit, credited, debited), rates
            WHERE own.history <= {seldom} AND NOT own.yearly
        )
        SELECT e.* REPLACE (noticed.currency AS currency), noticed.* EXCLUDE (entry_no, currency, date),
               row_id AS telling, abs(amount) AS exposure
        FROM noticed JOIN {entries(book)} AS e USING (entry_no)"""
    return entry_hits(book, criteria, sql, lambda entry: _describe(entry, total))


def _describe(entry: Row, total: int) -> Hit:
    others = count(entry.times - 1, "other entry", "other entries")
    if entry.paired:
        return entry_hit(
            entry,
            f"Unusual pairing: debit {entry.debited}, credit {entry.credited}",
            f"{entry.debited} appears in {entry.debit_history:,} entries and {entry.credited} in "
            f"{entry.credit_history:,}, but {f'only {others}' if entry.times > 1 else 'no other'} "
            f"{'debit' if entry.times > 2 else 'debits'} the first against the second.",
            subject=entry.debited,
        )
    return entry_hit(
        entry,
        f"Seldom-used account {entry.account}",
        f"{entry.account} appears in only {entry.times} of the book's {total:,} entries.",
        subject=entry.account,
    )
