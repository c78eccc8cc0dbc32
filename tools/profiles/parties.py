"""What is usual for each party: its size, its first and last activity, and its pay days."""

from ...ledger import Book
from .bills import bills, round_sql

_BREAK_IN_COVER = 35  # days without payments, after which every vendor may look new
_CLOSELY_READ = 200_000  # bills
NEW_AFTER_DAYS = 60  # of unbroken records without it
MOST_PAY_DAYS = 150  # a party paid more often than this is too busy for a change to stand out


def payees(book: Book) -> str:
    """Each payee's history in brief. `amounts` and `round_amounts` count a fixed fee once.

    In a very large book only the payees with the larger bills are `closely_read` for patterns.
    """
    return book.derive(
        "payees",
        f"""SELECT payee, count(*) AS payments, min(day) AS first_day, max(day) AS last_day,
                   quantile_disc(spend, 0.5) AS usual, max(spend) AS largest, sum(spend) AS total,
                   count(DISTINCT day) AS pay_days, count(DISTINCT spelling) AS spellings,
                   round(sum(1 / times))::INTEGER AS amounts, max(times) AS most_times,
                   round(sum(if({round_sql(book)}, 1 / times, 0)))::INTEGER AS round_amounts,
                   bool_and(bought) AS is_vendor,
                   sum(count(*)) OVER (ORDER BY quantile_disc(spend, 0.5) DESC, payee) - count(*)
                       < {_CLOSELY_READ} AS closely_read
            FROM {bills(book)} WHERE payee IS NOT NULL GROUP BY payee""",
    )


def calendar(book: Book) -> str:
    """For each day with a bill, how much of the book lies before it. Stragglers are not cover.

    `unbroken` counts the days since the last break in the records, `elapsed` all the days that they
    cover, and `progress` is the share of the book's business done so far.
    """
    return book.derive(
        "bill_calendar",
        f"""WITH days AS (
            SELECT day, count(DISTINCT payee) + 1 AS busy,
                   sum(count(*)) OVER (PARTITION BY day // 7) AS in_week
            FROM {bills(book)} GROUP BY day
        ), marked AS (
            SELECT *, in_week >= quantile_disc(in_week, 0.9) OVER () / 10 AS covered FROM days
        ), steps AS (
            SELECT *, day - lag(day) OVER (PARTITION BY covered ORDER BY day) AS step,
                   covered AND coalesce(step > {_BREAK_IN_COVER}, true) AS resumes
            FROM marked
        )
        SELECT day, covered,
               if(covered, day - max(day) FILTER (resumes) OVER so_far, 0) AS unbroken,
               sum(if(covered AND NOT resumes, step, 0)) OVER so_far::INTEGER AS elapsed,
               (sum(busy) OVER so_far - busy / 2) / sum(busy) OVER () AS progress
        FROM steps WINDOW so_far AS (ORDER BY day)""",
    )


def pay_days(book: Book) -> str:
    """Each vendor's days in turn, with running totals of their `level`, the mean size of a bill."""
    return book.derive(
        "payee_days",
        f"""WITH days AS (
            SELECT payee, day, pay_days AS days, round(avg(size), 9) AS level
            FROM {bills(book)} JOIN {payees(book)} USING (payee)
            WHERE is_vendor AND closely_read AND pay_days BETWEEN 2 AND {MOST_PAY_DAYS}
              AND refunds < times GROUP BY ALL
        )
        SELECT payee, day, level, elapsed, progress, row_number() OVER in_turn AS turn,
               count(*) OVER (PARTITION BY payee) AS days, sum(level) OVER in_turn AS level_so_far,
               level - lag(level) OVER in_turn AS rise, elapsed - lag(elapsed) OVER in_turn AS pause
        FROM days JOIN {calendar(book)} USING (day)
        WINDOW in_turn AS (PARTITION BY payee ORDER BY day ROWS UNBOUNDED PRECEDING)""",
    )
