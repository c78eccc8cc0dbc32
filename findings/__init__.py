"""What an audit produces, and how hits become a ranked list of findings."""

from .models.audit import Audit, CheckRun, ModelUse
from .models.criteria import Criteria
from .models.exhibit import Bars, Exhibit, Links, Point, Points, Series, Table
from .models.finding import Decision, Finding, Priority, RowRef, Step, Verdict
from .models.hit import Hit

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
