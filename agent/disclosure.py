"""What an audit will send to its model, said before it starts."""

import math

from ..findings.wording import count
from ..ledger import Book
from .llm.model import Model
from .overview.sweep import BATCH, MOST_LINES

REQUESTS_IN_A_CASE = 4  # two rounds of tools, a closing thought and the conclusion
SURVEY_AND_SUMMARY = 6


def disclosure(book: Book, model: Model, review: int, sweep: bool) -> str:
    """With no cases and no sweep, it is a chat's, which sends only what its questions need."""
    sent = ["the book's column names"]
    if review or sweep:
        sent.append("its largest totals")
    if review:
        sent.append(f"the rows of up to {count(review, 'finding')}")
    lines = min(book.size, MOST_LINES) if sweep else 0
    if lines:
        sent.append(f"a line for each of up to {lines:,} rare merchants or entries")
    if book.documents:
        sent.append("passages of your documents")
    tables = f" ({', '.join(book.tables)})" if book.references else ""
    said = (
        f"Ledger rows will be sent to {model.host} (model {model.name}): {', '.join(sent)}, "
        f"and any rows that it looks up{tables}."
    )
    if not (review or sweep):
        return said
    requests = SURVEY_AND_SUMMARY + REQUESTS_IN_A_CASE * review + math.ceil(lines / BATCH)
    return f"{said} Expect about {requests:,} requests, or fewer where saved answers hold."
