"""Everything that one audit found, and how. `findings.json` is this model."""

from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field

from ..ledger import Kind, Source
from .exhibit import Exhibit, Table
from .finding import Finding


class CheckRun(BaseModel):
    name: str
    status: Literal["ran", "skipped", "failed"]
    hits: int = 0
    reason: str | None = Field(default=None, exclude_if=lambda reason: reason is None)
    purpose: str = ""
    parameters: dict[str, object] = {}
    population: int = 0
    notes: list[str] = []  # remarks about the book, such as a trait that most entries share


class ModelUse(BaseModel):
    name: str
    host: str
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Audit(BaseModel):
    schema_version: Literal[1] = 1
    version: str = ""
    kind: Kind
    settings: dict[str, object] = {}
    sources: list[Source]
    unread: dict[str, str] = {}  # file -> why it could not be read
    notes: list[str] = []
    model: ModelUse | None = None
    plan: list[str] = []
    summary: str = ""
    checks: list[CheckRun]
    problems: list[str] = []  # whatever failed on the way; any makes the audit incomplete
    at_stake: dict[str, Decimal] = {}  # by currency ("" when unnamed), no row counted twice
    left_out: int = 0  # by `max_findings`
    findings: list[Finding]  # best first
    overview: list[Exhibit | Table] = Field(default=[], exclude=True)
