"""Run one check as part of an audit, and record its outcome whatever happens."""

from dataclasses import replace

from ..findings import CheckRun, Criteria, Hit
from ..ledger import Book
from .contract import NotApplicable, Result, Tool, ToolError


def run_check(check: Tool, book: Book, criteria: Criteria) -> tuple[CheckRun, Result]:
    run = CheckRun(
        name=check.name,
        status="ran",
        purpose=check.purpose,
        parameters=check.parameters,
    )
    result = Result()
    try:
        if not book.size and not _reads_references(check, book):
            raise NotApplicable("needs payments or a journal")
        result = without_history(book, check.run(book, criteria))
        run.population, run.notes = book.size - book.history_size, result.notes
        run.hits = len(result.hits) + result.left_out
    except NotApplicable as reason:
        run.status, run.reason = "skipped", str(reason)
    except Exception as error:  # one broken check must not cost the user the others
        cause = str(error).partition("\n")[0]
        run.status = "failed"
        run.reason = cause if isinstance(error, ToolError) else f"{type(error).__name__}: {cause}"
    return run, result


def _reads_references(check: Tool, book: Book) -> bool:
    needed = {name for need in check.needs for name in need.split("|")}
    return "sql" in check.parameters or not needed.isdisjoint(book.references)


def without_history(book: Book, result: Result) -> Result:
    """Earlier periods raise no findings, though one about this period may cite them."""
    if not book.history_size:
        return result

    def is_past(hit: Hit) -> bool:
        tables = set(map(book.table_of, hit.rows))
        return "history" in tables and "lines" not in tables

    return replace(result, hits=[hit for hit in result.hits if not is_past(hit)])
