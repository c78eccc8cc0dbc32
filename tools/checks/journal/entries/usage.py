"""How much a journal uses each account, and each pair of accounts."""

from .....ledger import Book
from ....contract import NotApplicable
from ....profiles.journal import accounts, entries, postings

SELDOM = {30: 1, 100: 2, 500: 3, 1000: 4, 2000: 6}  # entries in the book -> how many are few
BURST_DAYS, LONG_BOOK_DAYS = 31, 150  # use that lasts one month of a long book is no routine


def seldom_in(book: Book) -> tuple[int, int]:
    """How many entries are few in this book, and how many it has."""
    total = book.value(f"SELECT count(*) FROM {entries(book)}")
    if total < min(SELDOM):
        raise NotApplicable(f"needs {min(SELDOM)} entries to tell what is rare")
    return max(few for size, few in SELDOM.items() if size <= total), total


def legs(book: Book) -> str:
    """SQL for each posting, paired with the largest on the other side of its entry.

    Tax beside other lines is left out, since it only follows them.
    """
    return f"""
        SELECT entry_no, row_id, account, is_debit, amount, p.currency, date, size,
               IF(is_debit, account, debit_account) AS debited,
               IF(is_debit, credit_account, account) AS credited
        FROM {postings(book)} AS p JOIN {entries(book)} USING (entry_no)
        WHERE NOT carried_over AND (line_count = 2 OR account NOT IN (
            SELECT account FROM {accounts(book)} WHERE nature = 'tax'))"""


def burst_sql(book: Book) -> str:
    """An aggregate over legs: whether they all fall within one month of a long book."""
    days = book.value(f"SELECT coalesce(max(date) - min(date), 0) FROM {entries(book)}")
    return f"(max(date) - min(date) <= {BURST_DAYS} AND {days >= LONG_BOOK_DAYS})"


def usage(book: Book) -> str:
    """A table of each account's `history` in entries, and whether that is `yearly` or a `burst`."""
    return book.derive(
        "journal_usage",
        f"""SELECT account, count(DISTINCT entry_no) AS history, avg(is_debit::INT) AS debit_share,
                   history > 1 AND count(DISTINCT year(date)) = history
                       AND min(month(date)) = max(month(date)) AS yearly,
                   {burst_sql(book)} AS burst
            FROM ({legs(book)}) GROUP BY account""",
    )
