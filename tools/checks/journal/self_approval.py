from dataclasses import replace

from ....findings import Criteria, Hit
from ....findings.wording import count
from ....ledger import Book, Row
from ...contract import Result, check
from .entries import entries, entry_hit, entry_hits

AUTOMATIC = "batch|system|auto|interface|^(sys|svc|job|api)([^a-z]|$)"


@check(needs=("journal", "date", "amount", "user", "approver"))
def self_approval(book: Book, criteria: Criteria) -> Result:
    """Find entries approved by the user who made them, and entries with no approver from a user
    whose work is nearly always approved. Batch users that always approve themselves are passed
    over.

    Innocent explanation: the approver was away, or signed outside the system.

    Next step: ask for evidence of an independent review, and why the system allowed this.
    """
    judged = f"""
        SELECT *, coalesce(lower("user") = lower(approver), false) AS own,
               count(*) OVER person AS history,
               count(*) OVER (PARTITION BY lower("user"), own, approver IS NULL) AS times
        FROM {entries(book)} WHERE "user" IS NOT NULL WINDOW person AS (PARTITION BY lower("user"))
        QUALIFY NOT (regexp_matches(lower("user"), '{AUTOMATIC}') AND times > 0.9 * history)"""
    [found] = book.query(f"SELECT count(*) AS total, count(*) FILTER (own) AS own FROM ({judged})")
    mostly = found.total >= 10 and found.own > found.total / 2
    sql = f"""
        SELECT *, size AS exposure, hash(lower("user"), own) AS cause,
               IF(own, 0.01, 1) * times / (history + 10) / IF(own, 10, 1) AS chance
        FROM ({judged})
        WHERE own AND NOT {mostly} OR approver IS NULL AND times <= 0.05 * history"""
    note = f"{found.own:,} of {found.total:,} entries were approved by the user who made them."
    return replace(entry_hits(book, criteria, sql, _describe), notes=[note] if mostly else [])


def _describe(entry: Row) -> Hit:
    made = count(entry.history, "entry", "entries")
    if entry.own:
        title = f"Made and approved by {entry.user}"
        reason = f"{entry.user} made {made} and is also the approver of {entry.times:,}."
    else:
        title = f"Made by {entry.user} and approved by nobody"
        reason = f"{entry.user} made {made}, and all but {entry.times:,} name an approver."
    return entry_hit(entry, title, reason, subject=entry.user)
