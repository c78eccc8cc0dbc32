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
    passed_over: list[str] = field(default_factory=list[str])  # clauses that got neither
    problems: list[str] = field(default_factory=list[str])
