"""Run one check as part of an audit, and record its outcome whatever happens."""

from ..findings import CheckRun, Criteria
from ..ledger import Book
from .contract import NotApplicable, Result, Tool, ToolError


def run_check(check: Tool, book: Book, criteria: Criteria) -> tuple[CheckRun, Result]:
    run = CheckRun(
        name=check.name,
        status="ran",
        purpose=check.purpose,
        parameters=check.options().model_dump(mode="json", exclude_none=True),
    )
    result = Result()
    try:
        result = check.run(book, criteria)
        run.population, run.notes = book.size, result.notes
        run.hits = len(result.hits) + result.left_out
    except NotApplicable as reason:
        run.status, run.reason = "skipped", str(reason)
    except Exception as error:  # one broken check must not cost the user the others
        cause = str(error).partition("\n")[0]
        run.status = "failed"
        run.reason = cause if isinstance(error, ToolError) else f"{type(error).__name__}: {cause}"
    return run, result
