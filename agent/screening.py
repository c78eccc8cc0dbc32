"""The part of an audit that needs no model: run every check, and rank what they find."""

from collections import Counter
from collections.abc import Sequence

from ..findings import Audit, CheckRun, Exhibit, Finding, Hit
from ..findings.ranking.rank import rank
from ..findings.wording import count
from ..ledger import Book
from ..tools import Tool
from ..tools.detectors.pyod_factors import with_pyod_factors
from ..tools.rules.checks import planned_checks
from ..tools.screening import run_checks
from .context import Context


def screen(book: Book, context: Context, checks: Sequence[Tool] | None = None) -> Audit:
    criteria = context.criteria
    checks = planned_checks(criteria, context.only) if checks is None else checks
    runs: list[CheckRun] = []
    hits: list[Hit] = []
    overview: list[Exhibit] = []
    cut = 0
    for run, result in run_checks(checks, book, criteria, context.progress):
        runs.append(run)
        hits += result.hits
        overview += result.exhibits
        cut += result.left_out
    findings, left_out = rank(book, with_pyod_factors(book, hits, criteria), criteria)
    if book.documents:
        from ..tools.documents.relevance import with_passages

        findings = with_passages(findings, book, criteria)
    names = ", ".join(check.name for check in checks if not check.unmet(book)) or "none"
    plan = [f"Run the standard checks that this book allows: {names}."]
    if context.model is None and context.focus:
        plan.append("The focus was not followed, since that takes a model.")
    failed = [f"The check {r.name} failed: {r.reason}" for r in runs if r.status == "failed"]
    return Audit(
        kind=book.kind,
        sources=book.sources,
        unread=book.failures,
        notes=book.notes,
        plan=plan,
        summary=tally(book, findings, cut + left_out),
        checks=sorted(runs, key=lambda run: run.name),
        problems=_rejected_entries(book) + failed,
        left_out=cut + left_out,
        findings=findings,
        overview=[*overview],
    )


def tally(book: Book, findings: list[Finding], left_out: int) -> str:
    rows = count(book.size - book.history_size, "row")
    if not findings:
        return f"No findings in {rows}."
    high = sum(finding.priority == "high" for finding in findings)
    found = f"{count(len(findings) + left_out, 'finding')} in {rows}"
    verdicts = Counter(f.verdict for f in findings if f.verdict != "not_reviewed")
    words = ", ".join(f"{number} {word}" for word, number in verdicts.most_common())
    reviewed = f"A model reviewed {verdicts.total()}: {words}." if verdicts else ""
    return f"{found}, {high:,} of high priority. {reviewed or 'No model reviewed them.'}"


def _rejected_entries(book: Book) -> list[str]:
    return [
        f"{source.file} has {count(source.rejected, 'error')}, so cannot be audited as it stands."
        for source in book.sources
        if source.rejected
    ]
