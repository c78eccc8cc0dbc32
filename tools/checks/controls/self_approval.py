from dataclasses import replace

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book, Row
from ...contract import Result, check
from ..habit import rarity_sql
from ..journal.entries import entry_hit, entry_hits, records
from ..journal.entries.factors import RARITY
from ..journal.entries.records import nouns

AUTOMATIC = "batch|system|auto|interface|^(sys|svc|job|api)([^a-z]|$)"
CARD = Scorecard("self_approval", 2.5, RARITY | {"own": (3, "Its maker approved it")})


@check(needs=("journal|payments", "date", "amount", "user", "approver"))
def self_approval(book: Book, criteria: Criteria) -> Result:
    """Find entries and payments approved by the user who made them, and those with no approver
    from a user whose work is nearly always approved. Batch users that always approve themselves
    are passed over.

    Innocent explanation: the approver was away, or signed outside the system.

    Next step: ask for evidence of an independent review, and why the system allowed this.
    """
    work = """lower("user") AS person, coalesce(lower("user") = lower(approver), false) AS own,
        approver IS NULL AS unapproved"""
    habits = f"""
        SELECT *, sum(times) OVER (PARTITION BY person) AS history
        FROM (SELECT {work}, count(*) AS times FROM {records(book)} WHERE "user" IS NOT NULL
              GROUP BY person, own, unapproved)
        QUALIFY NOT (regexp_matches(person, '{AUTOMATIC}') AND times > 0.9 * history)"""
    [found] = book.query(
        f"""SELECT coalesce(sum(times), 0) AS total, coalesce(sum(times) FILTER (own), 0) AS own
        FROM ({habits})"""
    )
    mostly = found.total >= 10 and found.own > found.total / 2
    sql = f"""
        SELECT *, size AS exposure, hash(person, own) AS cause,
               least({rarity_sql("times / (history + 10)")}, 2) AS rarity
        FROM (SELECT *, {work} FROM {records(book)})
        JOIN (FROM ({habits}) WHERE own AND NOT {mostly} OR unapproved AND times <= 0.05 * history)
            USING (person, own, unapproved)"""
    noun = nouns(book)
    note = f"{found.own:,} of {found.total:,} {noun[1]} were approved by the user who made them."
    result = entry_hits(book, criteria, CARD, sql, lambda entry: _describe(entry, noun))
    return replace(result, notes=[note] if mostly else [])


def _describe(entry: Row, noun: tuple[str, str]) -> Hit:
    made = count(entry.history, *noun)
    if entry.own:
        title = f"Made and approved by {entry.user}"
        reason = f"{entry.user} made {made} and is also the approver of {entry.times:,}."
    else:
        title = f"Made by {entry.user} and approved by nobody"
        reason = f"{entry.user} made {made}, and all but {entry.times:,} name an approver."
    return entry_hit(entry, title, reason, subject=entry.user)
