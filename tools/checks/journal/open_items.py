from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count, money
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import entries, settlement
from ..habit import rarity_sql
from .entries import entry_hit, entry_hits
from .entries.records import need_whole_book

OLD_DAYS = 90
LEAST_OLD = 20  # invoices and bills of that age, to tell how many are usually left open
MOST_OPEN = 0.25
CARD = Scorecard(
    "open_items",
    2,
    {
        "rarity": (1, "Nearly all others of its age were settled"),
        "passed_over": (1, "The party's later ones were settled"),
        "never_settled": (1, "Nothing of this party's was ever settled"),
        "owed_by_us": (-1, "It is a supplier's bill"),
    },
    money=1,
)


@check(needs=("journal", "date", "amount", "account"))
def open_items(book: Book, criteria: Criteria) -> Result:
    """Find old invoices and bills that nothing settles, in a book where nearly all are settled. An
    invented sale is never paid, and nor is one whose money was taken on the way.

    Innocent explanation: a dispute, a slow payer, or a settlement that is booked to another name.

    Next step: confirm the balance with the party, and look for the money after the book's end.
    """
    need_whole_book(book)
    table = settlement(book)
    sql = f"""
        WITH old AS MATERIALIZED (
            SELECT entry_no, row_id, date, ledger, nature, holder, owed, matched,
                   last_day - date AS age
            FROM {table}, (SELECT max(date) AS last_day FROM lines)
            WHERE owed > 0 AND kind IN ('sale', 'purchase') AND NOT carried_over
              AND age > {OLD_DAYS}
        ), rates AS (
            SELECT nature, count(*) AS of_age, count_if(NOT matched) AS left_open FROM old
            GROUP BY nature HAVING of_age >= {LEAST_OLD} AND left_open <= {MOST_OPEN} * of_age
        ), ledgers AS (
            SELECT ledger, max(date) FILTER (matched AND owed > 0) AS last_settled,
                   coalesce(-sum(owed) FILTER (NOT matched AND owed < 0), 0) AS on_account,
                   bool_and(owed > 0) AS never_settled
            FROM {table} GROUP BY ledger
        )
        SELECT e.*, row_id AS telling, holder, age, of_age, left_open, never_settled,
               owed AS exposure, ledger AS cause, last_settled > old.date AS passed_over,
               nature = 'payable' AS owed_by_us,
               least({rarity_sql("left_open / of_age")}, 2.5) AS rarity
        FROM old JOIN rates USING (nature) JOIN ledgers USING (ledger)
        JOIN {entries(book)} AS e USING (entry_no)
        WHERE NOT matched AND on_account < owed / 2"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    bill = "bill" if entry.owed_by_us else "invoice"
    return entry_hit(
        entry,
        f"{bill.capitalize()} of {money(entry.size, entry.currency)} for {entry.holder} is open "
        f"after {count(entry.age, 'day')}",
        f"Nothing in the book settles it. Of {entry.of_age:,} {bill}s over {OLD_DAYS} days old, "
        f"{entry.of_age - entry.left_open:,} are settled.",
        f"A later {bill} for {entry.holder} was settled." if entry.passed_over else "",
        subject=entry.holder,
    )
