"""What changes while an audit runs."""

import operator
from dataclasses import dataclass, field
from typing import Annotated

from ..findings import CheckRun, Exhibit, Finding, Hit
from ..ledger import Book


@dataclass
class State:
    book: Book
    profile: str = ""
    plan: list[str] = field(default_factory=list[str])
    checks: list[CheckRun] = field(default_factory=list[CheckRun])
    hits: list[Hit] = field(default_factory=list[Hit])
    overview: list[Exhibit] = field(default_factory=list[Exhibit])
    findings: list[Finding] = field(default_factory=list[Finding])
    left_out: int = 0
    summary: str = ""
    problems: Annotated[list[str], operator.add] = field(default_factory=list[str])
