"""Add to an audit everything that the report shows but must not work out for itself."""

from ...findings import Audit, Criteria, Exhibit, Finding, Table
from ...findings.models.exhibit import Comparison
from ...ledger import Book
from ..registry import all_tools
from .comparison import comparisons
from .overview import overview
from .timeline import timelines
from .totals import with_totals


def illustrate(audit: Audit, book: Book, criteria: Criteria) -> Audit:
    """Call this after decisions are applied, and again whenever the findings change."""
    drawn, failures = pictures(audit.shown, book, criteria)
    findings = [
        finding.model_copy(update={"exhibit": drawn[finding.id]})
        if finding.id in drawn
        else finding
        for finding in audit.findings
    ]
    whole_book = book.once("overview", lambda: overview(book.audited) + _comparisons(book))
    whole_book = _entities(audit) + whole_book
    titles = {exhibit.title for exhibit in whole_book}
    changes = {
        "findings": findings,
        "overview": whole_book + [old for old in audit.overview if old.title not in titles],
        "notes": list(dict.fromkeys(audit.notes + failures)),
    }
    return with_totals(audit.model_copy(update=changes), book)


def _entities(audit: Audit) -> list[Exhibit | Table]:
    runs = sorted(audit.entities, key=lambda run: (-run.high, run.name))
    table = Table(
        title="The entities, before any decision",
        columns=["Entity", "High", "Findings", "Rows", "Folder"],
        rows=[[run.name, run.high, run.findings, run.rows, run.folder] for run in runs],
    )
    return [table] if runs else []


def _comparisons(book: Book) -> list[Exhibit | Table]:
    return [Comparison(**dict(table)) for table in comparisons(book)]


def pictures(
    findings: list[Finding], book: Book, criteria: Criteria
) -> tuple[dict[str, Exhibit], list[str]]:
    """By id, for the findings that have none yet; and a note for each check that failed."""
    bare = [finding for finding in findings if finding.exhibit is None]
    own, failures = _own_pictures(bare, book, criteria)
    return own | timelines(book, [finding for finding in bare if finding.id not in own]), failures


def _own_pictures(
    findings: list[Finding], book: Book, criteria: Criteria
) -> tuple[dict[str, Exhibit], list[str]]:
    """The leading check's own picture of each finding."""
    draw = {tool.name: tool.picture for tool in all_tools() if tool.picture}
    drawn: dict[str, Exhibit] = {}
    failures: list[str] = []
    for finding in findings:
        check = finding.checks[0] if finding.checks else ""
        rows = finding.row_ids[: finding.title_rows]
        try:
            if check in draw and (picture := draw[check](book, rows, criteria)):
                drawn[finding.id] = picture
        except Exception as error:  # a picture must not cost the user the report
            del draw[check]
            cause = str(error).partition("\n")[0]
            failures.append(f"The pictures for {check} could not be drawn: {cause}")
    return drawn, failures
