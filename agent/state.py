"""What changes while a model works on an audit."""

import operator
from dataclasses import dataclass, field
from typing import Annotated

from ..findings import Finding
from .case.investigation import Review


@dataclass
class State:
    findings: list[Finding]  # in the checks' order, and then the model's own
    notes: list[str] = field(default_factory=list[str])  # the survey's
    plan: Annotated[list[str], operator.add] = field(default_factory=list[str])
    leads: Annotated[list[Finding], operator.add] = field(default_factory=list[Finding])
    leads_listed: int = 0  # how many of them are among the findings
    reviews: Annotated[dict[str, Review], operator.or_] = field(default_factory=dict[str, Review])
    sweep_faults: Annotated[list[str], operator.add] = field(default_factory=list[str])
    summary: str = ""
    problems: Annotated[list[str], operator.add] = field(default_factory=list[str])
