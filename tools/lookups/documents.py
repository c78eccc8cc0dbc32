"""Search the user's policies, contracts and invoices."""

import numpy as np
from pydantic import Field

from ...findings import Criteria
from ...ledger import Book
from ..contract import Options, Result, ToolError, tool
from ..documents.index import index_of
from ..documents.vendors import vendors_of

FOUND = 4


class DocumentSearch(Options):
    query: str = Field(min_length=1, description="A subject, or exact words")
    vendor: str | None = Field(default=None, description="Only this vendor's contracts and bills")


@tool(needs=("documents",))
def documents(book: Book, options: DocumentSearch, criteria: Criteria) -> Result:
    """Search the policies, contracts and invoices for the passages nearest to a query."""
    tied = vendors_of(book)
    wanted = [
        document
        for document in book.documents
        if not options.vendor
        or any(options.vendor.casefold() in name.casefold() for name in tied[document.file] or ())
    ]
    if not wanted:
        raise ToolError("no document is that vendor's; leave out `vendor` to search them all")
    index = index_of(book, wanted, criteria.embedding_model)
    [scores] = index.scores([options.query])
    passages = [index.passages[at] for at in np.argsort(-scores, kind="stable")[:FOUND]]
    return Result(passages=passages)
