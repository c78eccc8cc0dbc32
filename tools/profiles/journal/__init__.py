"""What is known of a journal before any check runs: postings, accounts, entries, settlement."""

from .accounts import RESULT, SETTLING, accounts
from .entries import SERIES, cancelling, entries
from .items import journal_items
from .postings import has_written_ids, is_beancount, postings
from .settlement import settlement, settling_entries

__all__ = [
    "RESULT",
    "SERIES",
    "SETTLING",
    "accounts",
    "cancelling",
    "entries",
    "has_written_ids",
    "is_beancount",
    "journal_items",
    "postings",
    "settlement",
    "settling_entries",
]
