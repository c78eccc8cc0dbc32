from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count, money
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import accounts, entries, postings
from .entries import entry_hit, entry_hits
from .entries.records import need_whole_book

CARD = Scorecard(
    "suspense",
    4.5,
    {
        "is_debit": (0.5, "Money or a cost was put there"),
        "months_open": (1, "It has been left for months"),
    },
    money=1,
    matter="coding",
)


@check(needs=("journal", "date", "amount", "account"))
def suspense(book: Book, criteria: Criteria) -> Result:
    """Find sums put in a suspense or uncategorised account and left there. One that an equal
    posting took out again, or that came before a balance of nil, is passed over.

    Innocent explanation: a document is still awaited, and the sum will be coded when it comes.

    Next step: ask what each sum is and where it belongs, oldest first.
    """
    need_whole_book(book)
    sql = f"""
        WITH parked AS (
            SELECT entry_no, row_id, date, account, amount, is_debit, p.currency,
                   hash(account, p.currency) AS ledger,
                   sum(amount) OVER (PARTITION BY ledger ORDER BY date) AS balance
            FROM {postings(book)} AS p JOIN {entries(book)} USING (entry_no)
            WHERE account IN (SELECT account FROM {accounts(book)} WHERE nature = 'suspense')
        ), left_over AS (
            SELECT *, last(balance) OVER (PARTITION BY ledger ORDER BY date
                ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS final_balance
            FROM parked WINDOW equal AS (PARTITION BY ledger, abs(amount))
            QUALIFY coalesce(date > max(date) FILTER (balance = 0) OVER (PARTITION BY ledger), true)
                AND row_number() OVER (PARTITION BY ledger, amount ORDER BY date, row_id)
                    > least(count_if(is_debit) OVER equal, count_if(NOT is_debit) OVER equal)
        )
        SELECT e.* REPLACE (left_over.currency AS currency), account, is_debit, final_balance,
               row_id AS telling, abs(amount) AS exposure, ledger AS cause,
               last_day - e.date AS days_open,
               least(log10(1 + days_open / 30), 1) AS months_open
        FROM left_over JOIN {entries(book)} AS e USING (entry_no),
             (SELECT max(date) AS last_day FROM lines)
        WHERE sign(amount) = sign(final_balance)"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    return entry_hit(
        entry,
        f"{money(abs(entry.final_balance), entry.currency)} left in {entry.account}",
        f"No equal posting clears it in the {count(entry.days_open, 'day')} that remain of the "
        f"book. The account's postings come to a {'debit' if entry.is_debit else 'credit'} of "
        f"{money(abs(entry.final_balance), entry.currency)}.",
        subject=entry.account,
    )
