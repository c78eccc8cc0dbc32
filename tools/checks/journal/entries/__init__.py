"""What the journal checks share: tables of entries, the closes, and how entries become hits."""

from ....profiles.journal import cancelling, entries, postings
from .closes import closes
from .hits import both_sql, entry_hit, entry_hits, entry_summary, settled_chance_sql
from .numbering import numbered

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
