"""Whom a finding's money went to. Its subject may be a card or a user instead, or nobody."""

from collections.abc import Sequence

from ...ledger import Book
from ..models.finding import Finding


def sole_parties(book: Book, findings: Sequence[Finding]) -> dict[str, str | None]:
    """By finding id: the one party that its title's rows name, or else its subject."""
    known = book.once("sole parties", dict[str, str | None])
    fresh = {f.id: f.row_ids[: f.title_rows] for f in findings if f.id not in known}
    row_ids = sorted({row for rows in fresh.values() for row in rows})
    parties: dict[int, str | None] = dict(book.rows(row_ids, "row_id, party") if row_ids else [])
    for key, rows in fresh.items():
        names = {parties.get(row) for row in rows} - {None}
        known[key] = names.pop() if len(names) == 1 else None
    return {finding.id: known[finding.id] or finding.subject for finding in findings}


def subjects(book: Book, findings: Sequence[Finding]) -> dict[str, str | None]:
    """The same, but with the subject first."""
    parties = sole_parties(book, [finding for finding in findings if not finding.subject])
    return {finding.id: finding.subject or parties[finding.id] for finding in findings}
