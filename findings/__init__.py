"""What an audit produces, and how hits become a ranked list of findings."""

from ..ledger.documents.document import Passage
from .models.audit import Audit, CheckRun, ModelUse
from .models.criteria import Criteria
from .models.exhibit import Bars, Exhibit, Links, Point, Points, Series, Table
from .models.finding import Decision, Factor, Finding, Priority, RowRef, Step, Verdict
from .models.hit import Hit, Scorecard
from .models.rule import Rule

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
    "Rule",
    "Scorecard",
    "Series",
    "Step",
    "Table",
    "Verdict",
]
