"""One thing that one check noticed."""

from dataclasses import dataclass
from decimal import Decimal

from .finding import Priority


@dataclass(frozen=True, kw_only=True)
class Hit:
    rows: tuple[int, ...]  # row ids, most telling first; not their context
    chance: float  # of seeing this in honest business, given the subject's habits
    title: str
    reasons: tuple[str, ...]  # what happened, with the numbers, and what is normal
    exposure: Decimal | None = None
    currency: str | None = None
    subject: str | None = None  # the vendor, account or user concerned
    variety: str = ""  # where one check finds several schemes, so that each gets its turn
    probability: float | None = None  # from a classifier, whose hits are ranked by it alone
    pattern: bool = False  # the pattern is the point, so a trivial sum does not lower it
    at_most: Priority = "high"
    at_least: Priority = "low"
    # `Tool.run` fills in these three from the check's declaration, where they are left empty.
    check: str = ""
    innocent_explanation: str = ""
    next_step: str = ""
