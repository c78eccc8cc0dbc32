"""One thing that one check noticed, and the scorecard on which it is weighed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from .finding import Priority


@dataclass(frozen=True)
class Scorecard:
    """What a check measures about one kind of hit.

    Each number is a prior, in points: where the fit starts, and what holds with no examples.
    The fit never changes a prior's sign. Factors of one name share evidence across scorecards.
    """

    name: str  # its table in the weights file
    base: float  # the score when every factor is 0
    factors: Mapping[str, tuple[float, str]] = field(  # name -> prior, and words for the reader
        default_factory=dict[str, tuple[float, str]]
    )
    money: float = 0.5  # for ten times the money
    crowding: float = -1  # for ten times as many better findings of this kind
    matter: str = ""  # overlapping hits are one finding when they agree in this


@dataclass(frozen=True, kw_only=True)
class Hit:
    rows: tuple[int, ...]  # row ids, most telling first; not their context
    title: str
    reasons: tuple[str, ...]  # what happened, with the numbers, and what is normal
    scorecard: Scorecard | None = None
    factors: Mapping[str, float] = field(default_factory=dict[str, float])  # 0 where left out
    chance: float = 1  # of seeing this in honest business, for a hit with no scorecard
    probability: float | None = None  # from a classifier, whose hits are ranked by it alone
    exposure: Decimal | None = None
    currency: str | None = None
    subject: str | None = None  # the vendor, account or user concerned
    limit: Decimal | None = None  # the ceiling that the title names
    variety: str = ""  # where one scorecard covers several schemes, so that each gets its turn
    pattern: bool = False  # the pattern is the point, so a trivial sum does not lower it
    at_most: Priority = "high"
    at_least: Priority = "low"
    # `Tool.run` fills in the rest, where they are left empty.
    check: str = ""
    innocent_explanation: str = ""
    next_step: str = ""
    weights: Mapping[str, float] = field(default_factory=dict[str, float])
