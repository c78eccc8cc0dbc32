"""What the journal checks share: tables of entries, the closes, and how entries become hits."""

from .closes import closes
from .hits import both_sql, entry_hit, entry_hits, entry_summary, settled_chance_sql
from .numbering import numbered
from .tables import cancelling, entries, postings

__all__ = [
    "both_sql",
    "cancelling",
    "closes",
    "entries",
    "entry_hit",
    "entry_hits",
    "entry_summary",
    "numbered",
    "postings",
    "settled_chance_sql",
]
