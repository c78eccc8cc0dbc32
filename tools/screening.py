"""Run the checks of an audit, and record each one's outcome whatever happens."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from ..findings import CheckRun, Criteria, Hit
from ..ledger import Book
from ..ledger.store import SHARING_LIMIT
from .contract import NotApplicable, Result, Tool, ToolError
from .preloading import ONE_AT_A_TIME, wait_for_libraries

ONE_CORE_A_QUERY = 120_000  # rows; DuckDB shares out only the scans of larger tables


def run_checks(
    checks: Sequence[Tool], book: Book, criteria: Criteria, progress: Callable[[str], None]
) -> list[tuple[CheckRun, Result]]:
    """The queries run aside, while this thread, which Ctrl-C reaches, runs the heavy checks.

    Those take turns, since two threads cannot safely import one library.
    """

    def run(check: Tool) -> tuple[CheckRun, Result]:
        progress(f"Checking {check.name}")
        if check.heavy:
            wait_for_libraries()
        return run_check(check, book, criteria)

    light, heavy = ([c for c in checks if c.heavy == which] for which in (False, True))
    if book.store and book.size >= ONE_AT_A_TIME:
        queried = list(map(run, light))
        with book.store.held_to(SHARING_LIMIT):
            return [*queried, *map(run, heavy)]
    aside = ThreadPoolExecutor(2 if book.size < ONE_CORE_A_QUERY else 1)
    try:
        queried = aside.map(run, light)
        computed = list(map(run, heavy))
        return [*queried, *computed]
    finally:
        aside.shutdown(cancel_futures=True)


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
