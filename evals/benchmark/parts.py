"""Each reader, tool and report format, timed inside one process."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from ...api import Session, Settings
from ...ledger import read
from ...report.json_output import as_json
from ...report.page.static_page import render_page
from ...report.workbook.workpaper import render_workbook
from ...tools import ToolError, all_tools
from ..books.journal_files import entries_of, write_entries
from . import books
from .commands import Bench, Line
from .statements import FORMS, write_statement

SMALL = 3_000
ARGUMENTS: dict[str, dict[str, object]] = {
    "history": {"row": 5},
    "neighbourhood": {"row": 5},
    "rows": {"ids": [5]},
    "sql": {"query": "SELECT count(DISTINCT date) FROM lines"},
}


def readers(bench: Bench) -> Iterator[Line]:
    yield ["format", "rows", "seconds"]
    read([bench.payments(100)]).close()  # so that the first reader does not pay for imports
    for size in (SMALL, bench.rows):
        paths = [bench.payments(size, suffix) for suffix in (".csv", ".parquet", ".jsonl")]
        paths.append(_workbook(bench.payments(max(size // 10, SMALL))))
        paths.append(_beancount(_journal(bench, max(size // 30, SMALL))))
        paths += [
            write_statement(bench.fresh() / f"bank{s}", max(size // 30, SMALL)) for s in FORMS
        ]
        for path in paths:
            began = time.perf_counter()
            with read([path]) as book:
                yield [path.suffix[1:], f"{book.size:,}", time.perf_counter() - began]


def tools_and_reports(bench: Bench) -> Iterator[Line]:
    """Each tool's slowest kind of book. Shared statistics count towards the first to need them."""
    sizes = (SMALL, bench.rows)
    yield ["part", *(f"seconds, {size:,} rows" for size in sizes)]
    slowest: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(sizes))
    for at, size in enumerate(sizes):
        linked = books.write_rows(bench.fresh() / "linked.parquet", books.LINKED, size)
        for path in (bench.company(size), _journal(bench, size), linked):
            for name, seconds in _parts_of(path):
                slowest[name][at] = max(slowest[name][at], seconds)
    for name, seconds in sorted(slowest.items(), key=lambda item: -item[1][-1]):
        yield [name, *seconds]


def _parts_of(path: Path) -> Iterator[tuple[str, float]]:
    with Session(path, Settings()) as session:
        book, criteria, now = session.book, session.criteria, datetime.now().astimezone()
        for tool in (tool for tool in all_tools() if not tool.on_request):
            run = partial(tool.run, book, criteria, ARGUMENTS.get(tool.name))
            with suppress(ToolError):
                yield tool.name, _seconds(run)
                if not tool.is_check:
                    yield f"{tool.name}, a later call", _seconds(run)
        _ = session.audit
        yield "pictures and totals", _seconds(session.finish)
        audit = session.finish()
        yield "findings.json", _seconds(lambda: as_json(audit))
        yield "report.html", _seconds(lambda: render_page(audit, book, now))
        yield "workpaper.xlsx", _seconds(lambda: render_workbook(audit, book, now))


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _journal(bench: Bench, lines: int) -> Path:
    return books.write_rows(bench.fresh() / "journal.csv", books.JOURNAL, lines // 2 * 2)


def _beancount(journal: Path) -> Path:
    path = journal.with_suffix(".beancount")
    with read([journal]) as book:
        entries = entries_of(book)
    for entry in entries:
        for posting in entry.postings:
            posting.account, posting.currency = f"Expenses:A{posting.account}", "USD"
    write_entries(entries, path)
    return path


def _workbook(csv: Path) -> Path:
    import pandas as pd

    path = csv.with_suffix(".xlsx")
    pd.read_csv(csv, parse_dates=["date"]).to_excel(path, index=False, engine="xlsxwriter")
    return path
