"""The page of `crossfoot review`, and the parts of it that are fetched one at a time."""

import hashlib
from base64 import b64encode
from datetime import datetime

from ...findings import Audit, Finding
from ...findings.models.audit import cleared
from ...ledger import Book
from ..source_rows import USUAL_COLUMNS, SourceRows
from ..wording import statements
from .search_index import SearchIndex
from .static_page import ranks
from .templating import asset, render

SCRIPTS = ("report.js", "review.js")
SEARCHED_ROWS = 200
SHOWN_ROWS = 50


def script_sources() -> str:
    """For a Content-Security-Policy under which no other script runs."""
    digests = (hashlib.sha256(asset(name).encode()).digest() for name in SCRIPTS)
    return " ".join(f"'sha256-{b64encode(digest).decode()}'" for digest in digests)


def render_live_page(audit: Audit, book: Book, reviewer: str) -> str:
    listed = sorted(audit.findings, key=cleared)
    index = book.once(
        ("search index", len(listed)), lambda: SearchIndex(book, listed, SEARCHED_ROWS)
    )
    context = {"audit": audit, "index": index, "ranks": ranks(audit), "live": True}
    queue = render("queue.html", **context, findings=listed)
    now = datetime.now().astimezone()
    return render("report.html", **context, listed=listed, queue=queue, now=now, reviewer=reviewer)


def render_pane(finding: Finding, audit: Audit, book: Book, can_ask: bool) -> str:
    return render(
        "pane.html",
        finding=finding,
        audit=audit,
        ranks=ranks(audit),
        source_rows=SourceRows(book, [finding], SHOWN_ROWS, USUAL_COLUMNS),
        can_ask=can_ask,
        live=True,
    )


def states(audit: Audit) -> dict[str, list[str]]:
    """The status, its label and the note of each finding that a reviewer has touched."""
    return {
        f.id: [f.decision.status if f.decision else "open", statements.status(f), f.note]
        for f in audit.findings
        if f.history or f.decision
    }
