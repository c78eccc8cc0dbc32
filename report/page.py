"""`report.html`: one file, with its style, script and charts inside."""

from datetime import date, datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..findings import Audit
from ..findings.models.audit import SHOWN
from ..findings.wording import count
from ..ledger import Book
from . import reading, statements, text
from .charts import chart
from .source_rows import USUAL_COLUMNS, SourceRows

LARGEST_PAGE = 4_900_000  # bytes
DETAIL = [(10, 300), (5, 100), (2, 40)]  # rows and characters a cell: the first that fits
LONGEST_TEXT = 2000


def render_page(audit: Audit, book: Book, now: datetime) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = {"chart": chart, "count": count, "reading": reading, "say": statements, "text": text}
    environment.globals.update(helpers)  # pyright: ignore[reportArgumentType, reportCallIssue]
    environment.tests["figure"] = text.is_number
    environment.tests["date"] = lambda value: isinstance(value, date)  # pyright: ignore
    shown = audit.shown
    ranks = {finding.id: rank for rank, finding in enumerate(audit.findings, 1)}
    context = {"audit": audit, "shown": shown, "SHOWN": SHOWN, "ranks": ranks, "now": now}
    page = ""
    for rows_each, longest_cell in DETAIL:
        page = environment.get_template("report.html").render(
            context,
            source_rows=SourceRows(book, shown, rows_each, USUAL_COLUMNS),
            longest_cell=longest_cell,
        )
        if len(page.encode()) <= LARGEST_PAGE:
            break
    return page


def _shown(value: object) -> str:
    """Every value that the page prints passes through here, before it is escaped."""
    if isinstance(value, Markup):
        return value
    return text.clip(text.inert(text.display(value)), LONGEST_TEXT)
