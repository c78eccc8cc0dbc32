from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count, money
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import entries, settlement
from ..habit import chance_sql, rarity_sql
from .entries import entry_hit, entry_hits
from .entries.records import need_whole_book
from .entries.relations import relations

RARE = 1.3  # where fewer than one in twenty fail to match, even a part payment stands out
ON_ACCOUNT = 0.5  # with this share unmatched, paying on account is the habit
OPENING_DAYS = 75  # so early in a book, the bill may be from before it
CARD = Scorecard(
    "unmatched_settlements",
    2,
    {
        "rarity": (1, "Nearly all others match a bill"),
        "unexplained": (1.5, "It exceeds the bills that were open"),
        "never_billed": (1, "The party has no bill in the book"),
        "swapped": (3, "It is an open bill with two digits swapped"),
        "slipped": (3, "It is an open bill with the decimal point moved"),
        "statement": (3, "It is the sum of bills that were already paid"),
        "anothers": (2.5, "It is the sum of another party's open bill"),
        "same_paper": (1, "It quotes a bill for another sum"),
        "opens_book": (-2.5, "Its bill may be from before the book begins"),
        "receipt": (-1, "It is money received"),
    },
    money=1,
    matter="repeat",
)


@check(needs=("journal", "date", "amount", "account"))
def unmatched_settlements(book: Book, criteria: Criteria) -> Result:
    """Find payments and receipts that no bill accounts for: a payee who never billed, a bill
    overpaid or keyed with swapped digits, a statement paid on top of its bills, and one customer's
    money credited to another, which is how lapping shows.

    Innocent explanation: a deposit, a payment on account, or a bill that is not booked yet.

    Next step: ask for the remittance advice, and agree the account to the party's own statement.
    """
    need_whole_book(book)
    table = settlement(book)
    habit = chance_sql("IF(never_billed, 0, loose - 1)", "history - loose", "rate")
    sql = f"""
        WITH ledgers AS MATERIALIZED (
            SELECT ledger, nature, count_if(owed > 0) AS bills,
                   count_if(kind IN ('payment', 'receipt')) AS history,
                   count_if(kind IN ('payment', 'receipt') AND NOT matched) AS loose
            FROM {table} GROUP BY ALL
        ), rates AS (
            -- Each party counts once, so that one bad account does not excuse itself.
            SELECT nature, (sum(loose / history) + 0.5) / (count(*) + 1) AS by_party,
                   (sum(loose) + 0.5) / (sum(history) + 1) AS by_entry,
                   least(by_party, by_entry) AS rate
            FROM ledgers WHERE history > 0 GROUP BY nature HAVING sum(bills) > 0
        ), open_items AS (
            SELECT *, sum(owed) OVER (PARTITION BY ledger ORDER BY date, owed < 0, row_id) - owed
                       AS was_open
            FROM {table} WHERE NOT matched
        ), loose AS (
            SELECT entry_no, row_id AS telling, holder, personal, -owed AS settled, was_open, bills,
                   history, loose, relation, related, related_sum, related_holder,
                   settled > greatest(was_open, 0) AS unexplained, bills = 0 AS never_billed,
                   CASE WHEN relation IN ('swapped', 'slipped', 'same_paper')
                            THEN abs(settled - related_sum)
                        WHEN relation IS NULL AND unexplained THEN settled - greatest(was_open, 0)
                        ELSE settled END AS exposure,
                   hash(ledger, IF(relation IS NULL, NULL, row_id)) AS cause,
                   least({rarity_sql(habit)}, 2.5) AS rarity,
                   date - (SELECT min(date) FROM lines) < {OPENING_DAYS} AND relation IS NULL
                       AS opens_book
            FROM open_items JOIN ledgers USING (ledger, nature) JOIN rates USING (nature)
            LEFT JOIN ({relations(book)}) USING (row_id)
            WHERE kind IN ('payment', 'receipt') AND owed < 0 AND NOT carried_over
              AND (relation IS NOT NULL OR NOT has_equal AND rate < {ON_ACCOUNT}
                   AND (never_billed OR unexplained AND loose - 1 <= {ON_ACCOUNT} * history
                        OR rarity > {RARE}))
        )
        SELECT *, relation = 'swapped' AS swapped, relation = 'slipped' AS slipped,
               relation = 'statement' AS statement,
               relation = 'anothers' AS anothers, relation = 'same_paper' AS same_paper,
               kind = 'receipt' AS receipt
        FROM loose JOIN {entries(book)} USING (entry_no)"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    verb = "received" if entry.receipt else "paid"
    link = ("from" if entry.receipt else "to") if entry.personal else "on"
    title, reason = _relation_in_words(entry, "invoice" if entry.receipt else "bill")
    habit = ""
    if entry.history > 1 and entry.bills:
        habit = (
            f"Of {count(entry.history - 1, 'other ' + entry.kind)} {link} {entry.holder}, "
            f"{entry.history - entry.loose:,} matched."
        )
    return entry_hit(
        entry,
        f"{money(entry.settled, entry.currency)} {verb} {link} {entry.holder} {title}",
        reason,
        habit,
        subject=entry.holder,
    )


def _relation_in_words(entry: Row, bill: str) -> tuple[str, str]:
    """The end of the title, and a sentence."""
    billed = money(entry.related_sum or 0, entry.currency)
    if entry.swapped or entry.slipped:
        slip = "two digits swapped" if entry.swapped else "the decimal point moved"
        return f"for {billed} billed", f"An open {bill} is for {billed}: this sum with {slip}."
    if entry.statement:
        bills = count(len(entry.related), "item")
        return (
            f"is the sum of {bills} already settled",
            f"It matches no open {bill}. The {bills} shown with it add up to it exactly, and were "
            "each settled apart from it.",
        )
    if entry.anothers:
        return (
            f"is the sum billed {'to' if entry.receipt else 'by'} {entry.related_holder}",
            f"No open {bill} of {entry.holder} is for this sum, and one of "
            f"{entry.related_holder} is.",
        )
    if entry.same_paper:
        return f"for {billed} billed", f"The {bill} with its document number is for {billed}."
    if entry.never_billed:
        return f"with no {bill}", f"The book has no {bill} for {entry.holder}."
    was_open = money(entry.was_open, entry.currency) if entry.was_open > 0 else "nothing"
    return (
        f"matches no {bill}",
        f"No {bill} of {entry.holder} is for this sum, and {was_open} was open before it.",
    )
