"""`report.html`: one file, with its style, script and charts inside."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import accumulate

from markupsafe import Markup

from ...findings import Audit, Finding
from ...findings.models.audit import cleared
from ...ledger import Book
from ..source_rows import USUAL_COLUMNS, SourceRows
from .search_index import SearchIndex
from .templating import render

LARGEST_PAGE = 4_900_000  # bytes
ROOM_FOR_BRIEFS = 3_000_000
MOST_LISTED = 5000
DETAIL = [(10, 300), (5, 100), (2, 40)]  # rows and characters a cell: the first that fits
SEARCHED_ROWS = 10
END_OF_CARD = "</details>"


def render_page(audit: Audit, book: Book, now: datetime) -> str:
    """The best findings have their rows and pictures. The others are listed in brief."""
    full = {finding.id for finding in audit.shown}
    others = [finding for finding in audit.findings if finding.id not in full][:MOST_LISTED]
    index = SearchIndex(book, audit.shown + others, SEARCHED_ROWS)
    context = {"audit": audit, "now": now, "index": index, "ranks": ranks(audit)}
    cards: dict[str, str] = {}
    for with_reasons in (True, False):
        cards = _cards(others, context, source_rows=None, with_reasons=with_reasons)
        sizes = list(accumulate(len(card.encode()) for card in cards.values()))
        cards = dict(list(cards.items())[: bisect_right(sizes, ROOM_FOR_BRIEFS)])
        if len(cards) == len(others):
            break
    page = ""
    for rows_each, longest_cell in DETAIL:
        source_rows = SourceRows(book, audit.shown, rows_each, USUAL_COLUMNS)
        cards |= _cards(audit.shown, context, source_rows=source_rows, longest_cell=longest_cell)
        listed = [finding for finding in sorted(audit.findings, key=cleared) if finding.id in cards]
        queue = Markup("".join(cards[finding.id] for finding in listed))
        page = render("report.html", **context, listed=listed, queue=queue)
        if len(page.encode()) <= LARGEST_PAGE:
            break
    return page


def ranks(audit: Audit) -> dict[str, int]:
    return {finding.id: rank for rank, finding in enumerate(audit.findings, 1)}


def _cards(
    findings: Sequence[Finding], context: Mapping[str, object], **detail: object
) -> dict[str, str]:
    """By finding id. They are drawn together, which is far quicker than one at a time."""
    html = str(render("queue.html", **context, **detail, findings=findings))
    return {
        f.id: card + END_OF_CARD for f, card in zip(findings, html.split(END_OF_CARD), strict=False)
    }
