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
    """A table of each posting, paired with the largest on the other side of its entry.

    Accounts are held as hashes, to keep it small. Tax beside other lines only follows them, and is
    left out.
    """
    return book.derive(
        "journal_legs",
        f"""SELECT entry_no, row_id, hash(account) AS coded, is_debit, date,
                   IF(is_debit, coded, debit_key) AS debited,
                   IF(is_debit, credit_key, coded) AS credited
        FROM {postings(book)}
        JOIN (SELECT entry_no, date, line_count, hash(debit_account) AS debit_key,
                     hash(credit_account) AS credit_key
              FROM {entries(book)} WHERE NOT carried_over) USING (entry_no)
        WHERE line_count = 2
           OR coded NOT IN (SELECT hash(account) FROM {accounts(book)} WHERE nature = 'tax')""",
    )


def burst_sql(book: Book) -> str:
    """An aggregate over legs: whether they all fall within one month of a long book."""
    days = book.value(f"SELECT coalesce(max(date) - min(date), 0) FROM {entries(book)}")
    return f"(max(date) - min(date) <= {BURST_DAYS} AND {days >= LONG_BOOK_DAYS})"


def usage(book: Book) -> str:
    """A table of each account's `history` in entries, and whether that is `yearly` or a `burst`."""
    return book.derive(
        "journal_usage",
        f"""SELECT account, own_account, used.* FROM {accounts(book)} JOIN (
            SELECT coded, count(DISTINCT entry_no) AS history, avg(is_debit::INT) AS debit_share,
                   history > 1 AND year(max(date)) - year(min(date)) = history - 1
                       AND min(month(date)) = max(month(date)) AS yearly,
                   {burst_sql(book)} AS burst
            FROM {legs(book)} GROUP BY coded) AS used ON coded = hash(account)""",
    )
