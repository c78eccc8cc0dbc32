from dataclasses import replace
from decimal import Decimal

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import money
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import entries, is_beancount, postings
from .entries import entry_hit, entry_hits

MANY = 20  # more unbalanced entries than this are a fault of the export or the system
ROUNDING = Decimal("0.02")
CARD = Scorecard(
    "unbalanced",
    9,
    {
        "mixed": (-4.5, "Its lines are in different currencies"),
        "rounding": (-4, "The difference may be rounding"),
    },
    money=0.25,
)


@check(needs=("journal", "date", "amount", "entry"))
def unbalanced(book: Book, criteria: Criteria) -> Result:
    """Find entries whose debits and credits differ. Each currency must balance alone. Beancount
    postings balance at cost or price, within Beancount's own tolerance.

    Innocent explanation: the export left out some of the entry's lines.

    Next step: view the entry in the system, and export it again with all its lines.
    """
    strict = is_beancount(book)
    sql = f"""
        WITH differences AS (
            SELECT entry, currency, sum(amount) AS difference,
                   sum(greatest(amount, 0)) AS debits, count(*) - count(amount) AS blanks
            FROM main.lines WHERE entry IS NOT NULL GROUP BY entry, currency
            HAVING sum(amount) <> 0
        ), judged AS (
            SELECT entry_no, d.currency, difference, debits, blanks,
                   min(difference) OVER whole < 0 AND max(difference) OVER whole > 0
                       AND NOT {strict} AS mixed,
                   abs(difference) <= {ROUNDING} AND NOT {strict} AS rounding
            FROM differences AS d
            JOIN (SELECT DISTINCT entry, entry_no FROM (SELECT row_id, entry FROM lines)
                  JOIN {postings(book)} USING (row_id)
                  SEMI JOIN differences USING (entry)) USING (entry)
            LEFT JOIN main.entry_tolerances AS t USING (entry, currency)
            WHERE abs(difference) > coalesce(tolerance, 0)
            WINDOW whole AS (PARTITION BY entry_no)
        )
        SELECT e.* EXCLUDE (currency), judged.* EXCLUDE (entry_no), abs(difference) AS exposure,
               count(*) OVER (PARTITION BY mixed, rounding) > {MANY} AS widespread,
               hash(mixed, rounding, IF(mixed OR rounding OR widespread, NULL, entry_no)) AS cause
        FROM judged JOIN {entries(book)} AS e USING (entry_no)"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    debits = money(entry.debits, entry.currency)
    credits = money(entry.debits - entry.difference, entry.currency)
    sides = f"Its debits are {debits} and its credits {credits}."
    if entry.mixed:
        question = (
            "Its lines are in different currencies, so the export cannot show if it balances."
        )
        return replace(
            entry_hit(entry, "Debits and credits in different currencies", question, sides),
            at_most="medium",
            innocent_explanation="The export gives each line in its original currency.",
            next_step="Ask for the amounts in the ledger's own currency.",
        )
    hit = entry_hit(
        entry,
        f"Debits and credits differ by {money(entry.exposure, entry.currency)}",
        sides,
        "One of its lines has no readable amount." if entry.blanks else "",
    )
    return hit if entry.rounding else replace(hit, at_least="high", pattern=True)
