"""What a payment or receipt that matches no bill is exactly related to."""

from .....ledger import Book
from ....profiles.journal import settlement
from .digits import anagram_sql, digits_sql, swapped_sql

WITHIN_DAYS = 120
SLIP_WITHIN_DAYS = 365  # the same digits are seldom an accident, however late the payment
MOST_ON_STATEMENT = 6


def relations(book: Book) -> str:
    """SQL for such a `row_id`, its strongest `relation`, and the `related` entries and their sum.

    It may be an open bill with digits `swapped` or the point `slipped`, a `statement` of settled
    bills, another party's open bill (`anothers`), or differ from the bill with the `same_paper`.
    """
    table = settlement(book)
    runs = ", ".join(
        f"{{'length': {size}, 'total': sum(abs(owed)) OVER (onward ROWS {size - 1} PRECEDING)}}"
        for size in range(2, MOST_ON_STATEMENT + 1)
    )
    return f"""
        WITH loose AS MATERIALIZED (
            SELECT row_id, date, ledger, nature, currency, paper, -owed AS settled,
                   trim({digits_sql("owed")}, '0') AS figures, length(figures) >= 4 AS distinctive
            FROM {table} WHERE NOT matched AND owed < 0 AND kind IN ('payment', 'receipt')
        ), open_bills AS MATERIALIZED (
            SELECT entry_no, date AS billed, ledger, nature, currency, holder, paper, owed
            FROM {table} WHERE NOT matched AND owed > 0
        ), settled AS MATERIALIZED (
            SELECT entry_no, date AS billed, hash(ledger, owed > 0) AS side, ledger,
                   row_number() OVER onward AS place, [{runs}] AS runs
            FROM {table}
            WHERE matched AND ledger IN (SELECT ledger FROM loose WHERE distinctive)
            WINDOW onward AS (PARTITION BY ledger, owed > 0 ORDER BY date, row_id)
        ), statements AS (
            SELECT row_id, side, place, length, total
            FROM loose ASOF JOIN (SELECT *, unnest(runs, recursive := true) FROM settled) AS run
                ON run.ledger = loose.ledger AND total = settled AND billed <= date
            WHERE distinctive AND date - billed <= {WITHIN_DAYS} AND place >= length
        ), found AS (
            SELECT row_id, 1 AS strength, 'swapped' AS relation, [entry_no] AS related,
                   owed AS related_sum, holder AS related_holder
            FROM loose ASOF JOIN open_bills AS bill ON bill.ledger = loose.ledger
                AND {anagram_sql("owed")} = {anagram_sql("settled")} AND billed <= date
            WHERE date - billed <= {SLIP_WITHIN_DAYS} AND {swapped_sql("owed", "settled")}
            UNION ALL
            SELECT row_id, 1.5, 'slipped', [entry_no], owed, holder
            FROM loose ASOF JOIN open_bills AS bill ON bill.ledger = loose.ledger
                AND trim({digits_sql("owed")}, '0') = figures AND billed <= date
            WHERE date - billed <= {SLIP_WITHIN_DAYS} AND length(figures) >= 3 AND owed <> settled
            UNION ALL
            SELECT row_id, 2, 'statement', list(entry_no ORDER BY entry_no), total, NULL
            FROM (SELECT * EXCLUDE (place), unnest(range(place - length + 1, place + 1)) AS place
                  FROM statements) JOIN settled USING (side, place)
            GROUP BY row_id, total
            UNION ALL
            SELECT row_id, 3, 'anothers', [entry_no], owed, holder
            FROM loose ASOF JOIN open_bills AS bill ON owed = settled AND billed <= date
                AND hash(bill.nature, bill.currency) = hash(loose.nature, loose.currency)
            WHERE distinctive AND bill.ledger <> loose.ledger AND date - billed <= {WITHIN_DAYS}
            UNION ALL
            SELECT row_id, 4, 'same_paper', related, owed, NULL
            FROM loose JOIN (SELECT ledger, paper, list(DISTINCT entry_no) AS related,
                                    sum(owed) AS owed
                             FROM open_bills GROUP BY ALL HAVING len(related) = 1)
                USING (ledger, paper)
            WHERE settled <> owed
        )
        SELECT * EXCLUDE (strength) FROM found
        QUALIFY row_number() OVER (PARTITION BY row_id ORDER BY strength) = 1"""
