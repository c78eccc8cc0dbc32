"""Standing exceptions: which findings they keep cleared."""

from collections.abc import Sequence
from datetime import date

from ...ledger import Book
from ..models.finding import Finding
from ..models.review import StandingException
from .decision_file import StoredException
from .parties import subjects


def spellings(book: Book, subject: str) -> list[str]:
    rows = book.query("SELECT DISTINCT vendor FROM lines WHERE party = $name", {"name": subject})
    return sorted({name.casefold() for name in (subject, *(row.vendor for row in rows)) if name})


def excepted(
    book: Book, findings: Sequence[Finding], exceptions: Sequence[StoredException]
) -> dict[str, StandingException]:
    """By finding id. A finding that any other check has raised too is another matter."""
    alike = [
        (finding, exception)
        for exception in exceptions
        if not exception.terms.withdrawn_at
        for finding in findings
        if set(finding.checks) <= set(exception.terms.checks)
        and finding.currency == exception.terms.currency
    ]
    about = subjects(book, [finding for finding, _ in alike])
    pairs = [(f, each.terms) for f, each in alike if (about[f.id] or "").casefold() in each.names]
    row_ids = sorted({row for finding, _ in pairs for row in finding.row_ids})
    rows = {row.row_id: row for row in book.rows(row_ids, "row_id, date, amount")} if pairs else {}
    covered: dict[str, StandingException] = {}
    for finding, terms in pairs:
        own = [rows[row] for row in finding.row_ids]
        size = finding.exposure or max((abs(row.amount or 0) for row in own), default=0)
        # By the rows' dates, so that last year's audit comes out the same when it is run again.
        last_day = max((row.date for row in own if row.date), default=date.today())
        if abs(size) <= terms.up_to and last_day <= terms.until:
            covered.setdefault(finding.id, terms)
    return covered
