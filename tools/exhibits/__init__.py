"""Add to an audit everything that the report shows but must not work out for itself."""

from ...findings import Audit, Criteria, Exhibit, Finding
from ...ledger import Book
from ..registry import all_tools
from .overview import overview
from .stake import Stakes
from .timeline import timelines


def illustrate(audit: Audit, book: Book, criteria: Criteria) -> Audit:
    """Call this after decisions are applied, and again whenever the findings change."""
    bare = [finding for finding in audit.shown if finding.exhibit is None]
    pictures, failures = _own_pictures(bare, book, criteria)
    usual = [finding for finding in bare if finding.id not in pictures]
    pictures |= timelines(book, usual, criteria.approval_limits)
    findings = [
        finding.model_copy(update={"exhibit": pictures[finding.id]})
        if finding.id in pictures
        else finding
        for finding in audit.findings
    ]
    whole_book = book.once("overview", lambda: overview(book))
    titles = {exhibit.title for exhibit in whole_book}
    stakes = Stakes(book, audit.open_findings)
    return audit.model_copy(
        update={
            "findings": findings,
            "overview": whole_book + [old for old in audit.overview if old.title not in titles],
            "at_stake": stakes.total(),
            "at_stake_high": stakes.total("high"),
            "notes": list(dict.fromkeys(audit.notes + failures)),
        }
    )


def _own_pictures(
    findings: list[Finding], book: Book, criteria: Criteria
) -> tuple[dict[str, Exhibit], list[str]]:
    """The leading check's own picture of each finding, and a note for each check that failed."""
    draw = {tool.name: tool.picture for tool in all_tools() if tool.picture}
    pictures: dict[str, Exhibit] = {}
    failures: list[str] = []
    for finding in findings:
        check = finding.checks[0] if finding.checks else ""
        try:
            if check in draw and (picture := draw[check](book, finding.row_ids, criteria)):
                pictures[finding.id] = picture
        except Exception as error:  # a picture must not cost the user the report
            del draw[check]
            cause = str(error).partition("\n")[0]
            failures.append(f"The pictures for {check} could not be drawn: {cause}")
    return pictures, failures
