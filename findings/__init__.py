"""What an audit produces, and how hits become a ranked list of findings."""

from .models.audit import Audit, CheckRun, ModelUse
from .models.criteria import Criteria
from .models.exhibit import Bars, Exhibit, Links, Point, Points, Series, Table
from .models.finding import Decision, Factor, Finding, Passage, Priority, RowRef, Step, Verdict
from .models.hit import Hit

__all__ = [
    "Audit",
    "Bars",
    "CheckRun",
    "Criteria",
    "Decision",
    "Exhibit",
    "Factor",
    "Finding",
    "Hit",
    "Links",
    "ModelUse",
    "Passage",
    "Point",
    "Points",
    "Priority",
    "RowRef",
    "Series",
    "Step",
    "Table",
    "Verdict",
]
