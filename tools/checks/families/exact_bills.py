"""The bills exact enough that a relation with another means something."""

from ....ledger import Book
from ...profiles.bills import bills, coins_sql
from ...profiles.parties import payees

MOST_BILLS = 40_000  # the largest; among more, small coincidences would swamp any real match


def exact_bills(book: Book) -> str:
    """A table of bills that seldom recur and have three digits or more, with their `coins`."""
    return book.derive(
        "exact_bills",
        f"""SELECT *, {coins_sql(book)} AS coins FROM {bills(book)}
            SEMI JOIN (FROM {payees(book)} WHERE closely_read) USING (payee)
            WHERE times <= 12 AND refunds = 0 AND digits >= 3
            ORDER BY spend DESC, row_id LIMIT {MOST_BILLS}""",
    )
