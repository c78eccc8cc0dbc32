from ...findings import Criteria, Hit
from ...findings.wording import count
from ...ledger import Book, Row
from ..contract import NotApplicable, Result, check
from ..habit import chance_sql
from ..journal import entries, entry_hit, entry_hits, postings

LEAST_ENTRIES = 30  # in a shorter book everything is rare
SELDOM = 3  # entries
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
    if total < LEAST_ENTRIES:
        raise NotApplicable(f"needs {LEAST_ENTRIES} entries to tell what is rare")
    seldom = 1 if total < 100 else 2 if total < 500 else SELDOM

    def new_partner(account: str) -> str:
        history = f"coalesce({account}.history, 0)"
        return chance_sql(f"greatest({account}.novelties - 1, 0)", history, "pair_rate")

    sql = f"""
        WITH legs AS MATERIALIZED (
            SELECT entry_no, row_id, account, is_debit, amount, p.currency,
                   IF(is_debit, account, debit_account) AS debited,
                   IF(is_debit, credit_account, account) AS credited
            FROM {postings(book)} AS p JOIN {entries(book)} USING (entry_no) WHERE NOT carried_over
        ), accounts AS MATERIALIZED (
            SELECT account, count(DISTINCT entry_no) AS history FROM legs GROUP BY account
        ), pairs AS MATERIALIZED (
            SELECT debited, credited, count(DISTINCT entry_no) AS times, min(entry_no) AS first_entry
            FROM legs WHERE debited <> credited GROUP BY ALL
        ), rare_pairs AS MATERIALIZED (
            SELECT pairs.*, d.history AS debit_history, c.history AS credit_history
            FROM pairs JOIN accounts AS d ON d.account = debited
            JOIN accounts AS c ON c.account = credited
            WHERE times <= {seldom} AND least(d.history, c.history) > {seldom}
              AND times <= 0.25 * least(d.history, c.history)
        ), habits AS (
            SELECT account, history, count(DISTINCT first_entry) AS novelties
            FROM (SELECT unnest([debited, credited]) AS account, first_entry FROM rare_pairs)
            JOIN accounts USING (account) GROUP BY ALL
        ), rates AS (
            SELECT (SELECT count(DISTINCT first_entry) FROM rare_pairs) / {total} AS pair_rate,
                   (SELECT count(DISTINCT entry_no) FROM legs JOIN accounts USING (account)
                    WHERE history <= {seldom}) / {total} AS account_rate
        ), noticed AS (
            SELECT legs.*, true AS paired, times, debit_history, credit_history,
                   hash(debited, credited) AS cause,
                   sqrt({new_partner("d")} * {new_partner("c")}) * times
                       * IF(EXISTS (FROM pairs AS back WHERE back.debited = legs.credited
                                    AND back.credited = legs.debited AND back.times > {seldom}), 10, 1)
                       AS chance
            FROM legs JOIN rare_pairs USING (debited, credited)
            JOIN habits AS d ON d.account = debited JOIN habits AS c ON c.account = credited, rates
            -- Of the two lines that make a pair, the smaller is what passed between them.
            QUALIFY row_number() OVER (PARTITION BY entry_no, debited, credited
                                       ORDER BY abs(amount), row_id) = 1
            UNION ALL BY NAME
            SELECT legs.*, false AS paired, history AS times, hash(account) AS cause,
                   account_rate * sqrt(history) * IF(regexp_matches(lower(account), '{HOLDING}'), 0.05, 0.5)
                       AS chance
            FROM legs JOIN accounts USING (account), rates WHERE history <= {seldom}
        )
        SELECT e.* REPLACE (noticed.currency AS currency), noticed.* EXCLUDE (entry_no, currency),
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
            "debits the first against the second.",
            subject=entry.debited,
        )
    return entry_hit(
        entry,
        f"Seldom-used account {entry.account}",
        f"{entry.account} appears in only {entry.times} of the book's {total:,} entries.",
        subject=entry.account,
    )
