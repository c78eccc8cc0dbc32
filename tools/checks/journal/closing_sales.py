from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count, money, times
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import entries, settlement
from .entries import closes, entry_hit, entry_hits
from .entries.records import need_whole_book

CLOSING_DAYS = 15
LEAST_SALES, LEAST_DAYS = 10, 90  # before them, to tell what is new and what is large
BEYOND = 1.5  # times the customer's largest
LARGE = 0.8  # the share of the earlier sales that one must exceed
CARD = Scorecard(
    "closing_sales",
    2.5,
    {
        "new_customer": (2, "The customer had no sale before"),
        "above_own": (2, "Larger than any earlier sale to this customer"),
        "settled": (-2, "It was paid"),
        "ends_period": (0.5, "At the period end"),
    },
    money=1,
)


@check(needs=("journal", "date", "amount", "account"))
def closing_sales(book: Book, criteria: Criteria) -> Result:
    """Find large sales on credit in the last days of a year, to a new customer or beyond anything
    that the customer bought before.

    Innocent explanation: a real order that happened to be delivered then.

    Next step: see the order and the proof of delivery, and confirm the terms with the customer.
    """
    need_whole_book(book)
    sql = f"""
        WITH sales AS MATERIALIZED (
            SELECT entry_no, date, ledger, hash(currency) AS money_unit, owed, matched, holder,
                   personal
            FROM {settlement(book)} WHERE kind = 'sale' AND owed > 0 AND NOT carried_over
        ), year_ends AS MATERIALIZED (
            SELECT close_date, close_name, ends_period, close_date - {CLOSING_DAYS} AS since
            FROM {closes(book, criteria)} WHERE ends_year
        ), norms AS (
            SELECT close_date, money_unit, quantile_disc(owed, {LARGE}) AS large
            FROM sales JOIN year_ends ON date <= since GROUP BY close_date, money_unit
            HAVING count(*) >= {LEAST_SALES} AND close_date - min(date) > {LEAST_DAYS}
        ), customers AS (
            SELECT close_date, ledger, max(owed) AS largest
            FROM sales JOIN year_ends ON date <= since GROUP BY ALL
        )
        SELECT e.*, close_date, close_name, ends_period, holder, owed, largest, owed AS exposure,
               matched AS settled, largest IS NULL AS new_customer,
               least(log10(owed / largest), 1) AS above_own, hash(ledger, close_date) AS cause
        FROM (FROM sales JOIN year_ends ON date > since AND date <= close_date)
        JOIN norms USING (close_date, money_unit) LEFT JOIN customers USING (close_date, ledger)
        JOIN {entries(book)} AS e USING (entry_no)
        WHERE personal AND owed > large AND coalesce(owed > {BEYOND} * largest, true)"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    if entry.new_customer:
        history = (
            f"{entry.holder} had no invoice before the last {CLOSING_DAYS} days of the period."
        )
    else:
        history = (
            f"It is {times(entry.owed / entry.largest)} the largest invoice to {entry.holder} "
            f"before the last {CLOSING_DAYS} days, {money(entry.largest, entry.currency)}."
        )
    days = (entry.close_date - entry.date).days
    return entry_hit(
        entry,
        f"Sale of {money(entry.owed, entry.currency)} to {entry.holder} at the {entry.close_name}",
        f"It is dated {count(days, 'day') + ' before' if days else 'on'} {entry.close_date}.",
        history,
        "" if entry.settled else "Nothing in the book settles it.",
        subject=entry.holder,
    )
