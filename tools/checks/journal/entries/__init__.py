"""What the journal checks share: the closes, shared factors, and how entries become hits."""

from .closes import closes, year_end_month
from .hits import both_sql, entry_hit, entry_hits, habit_rarity_sql
from .numbering import numbered
from .records import records

__all__ = [
    "both_sql",
    "closes",
    "entry_hit",
    "entry_hits",
    "habit_rarity_sql",
    "numbered",
    "records",
    "year_end_month",
]
