"""Rules that a model drafted from documents, for a person to read before any applies."""

from dataclasses import dataclass, field

from .exhibit import Table
from .rule import Rule


@dataclass(frozen=True)
class TriedRule:
    rule: Rule
    quotation: str
    findings: int
    rows: int
    examples: Table


@dataclass(frozen=True)
class UntestedClause:
    source: str
    quotation: str
    why: str


@dataclass
class RuleDraft:
    rules: list[TriedRule] = field(default_factory=list[TriedRule])
    untested: list[UntestedClause] = field(default_factory=list[UntestedClause])
    # By document, the numbers of the clauses that got neither.
    passed_over: dict[str, list[str]] = field(default_factory=dict[str, list[str]])
    problems: list[str] = field(default_factory=list[str])
