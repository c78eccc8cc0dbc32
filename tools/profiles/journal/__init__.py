"""What is known of a journal before any check runs: postings, accounts, entries, settlement."""

from .accounts import RESULT, SETTLING, accounts
from .entries import SERIES, entries, opposites
from .items import journal_items
from .postings import has_written_ids, is_beancount, postings
from .settlement import settlement, settling_entries

__all__ = [
    "RESULT",
    "SERIES",
    "SETTLING",
    "accounts",
    "entries",
    "has_written_ids",
    "is_beancount",
    "journal_items",
    "opposites",
    "postings",
    "settlement",
    "settling_entries",
]
