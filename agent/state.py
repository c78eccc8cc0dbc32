"""What changes while an audit runs."""

import operator
from dataclasses import dataclass, field
from typing import Annotated

from ..findings import CheckRun, Exhibit, Finding
from .case.review import Review
from .overview.planning import Look


@dataclass
class State:
    profile: str = ""
    looks: list[Look] = field(default_factory=list[Look])  # planned, beyond the standard checks
    plan: Annotated[list[str], operator.add] = field(default_factory=list[str])
    checks: list[CheckRun] = field(default_factory=list[CheckRun])
    overview: list[Exhibit] = field(default_factory=list[Exhibit])
    findings: list[Finding] = field(default_factory=list[Finding])
    left_out: int = 0
    reviews: dict[str, Review] = field(default_factory=dict[str, Review])  # by finding id
    summary: str = ""
    problems: Annotated[list[str], operator.add] = field(default_factory=list[str])
