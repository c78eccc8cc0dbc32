"""What an audit produces, and how hits become a ranked list of findings."""

from .audit import Audit, CheckRun, ModelUse
from .criteria import Criteria
from .exhibit import Bars, Exhibit, Links, Point, Points, Series, Table
from .finding import Decision, Finding, Priority, RowRef, Step, Verdict
from .hit import Hit

__all__ = [
    "Audit",
    "Bars",
    "CheckRun",
    "Criteria",
    "Decision",
    "Exhibit",
    "Finding",
    "Hit",
    "Links",
    "ModelUse",
    "Point",
    "Points",
    "Priority",
    "RowRef",
    "Series",
    "Step",
    "Table",
    "Verdict",
]
