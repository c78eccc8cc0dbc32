from dataclasses import replace

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book, Row
from ...contract import Result, check
from ..habit import rarity_sql
from .entries import entry_hit, entry_hits, records
from .entries.factors import RARITY
from .entries.records import nouns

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
    judged = f"""
        SELECT *, coalesce(lower("user") = lower(approver), false) AS own,
               count(*) OVER person AS history,
               count(*) OVER (PARTITION BY lower("user"), own, approver IS NULL) AS times
        FROM {records(book)} WHERE "user" IS NOT NULL WINDOW person AS (PARTITION BY lower("user"))
        QUALIFY NOT (regexp_matches(lower("user"), '{AUTOMATIC}') AND times > 0.9 * history)"""
    [found] = book.query(f"SELECT count(*) AS total, count(*) FILTER (own) AS own FROM ({judged})")
    mostly = found.total >= 10 and found.own > found.total / 2
    sql = f"""
        SELECT *, size AS exposure, hash(lower("user"), own) AS cause,
               least({rarity_sql("times / (history + 10)")}, 2) AS rarity
        FROM ({judged})
        WHERE own AND NOT {mostly} OR approver IS NULL AND times <= 0.05 * history"""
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
