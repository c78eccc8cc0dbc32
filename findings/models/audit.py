"""Everything that one audit found, and how. `findings.json` is this model."""

from collections import Counter
from decimal import Decimal
from html import escape
from typing import Literal

from pydantic import BaseModel, Field

from ...ledger import Kind, Source
from ..wording import count
from .exhibit import Exhibit, Table
from .finding import Finding
from .review import Overpayment, ReviewEvent, SignOff, StandingException, Status

SHOWN = 200  # findings that get a picture and a place on the page
SHOWN_LATER = 50
IN_A_NOTEBOOK = 15


class CheckRun(BaseModel):
    name: str
    status: Literal["ran", "skipped", "failed"]
    hits: int = 0
    reason: str | None = Field(default=None, exclude_if=lambda reason: reason is None)
    purpose: str = ""
    parameters: dict[str, object] = {}
    population: int = 0
    notes: list[str] = []  # remarks about the book, such as a trait that most entries share


class EntityRun(BaseModel):
    """One entity of a group, before any decision."""

    name: str
    folder: str | None  # within the group's
    rows: int
    findings: int
    high: int


class ModelUse(BaseModel):
    name: str
    host: str
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class EarlierDecision(BaseModel):
    """What the reviewer said of a finding that this audit does not raise."""

    id: str
    title: str = ""
    status: Status | None = None
    note: str = ""
    subject: str | None = None
    exposure: Decimal | None = None
    currency: str | None = None
    history: list[ReviewEvent] = []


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
    entities: list[EntityRun] = Field(default=[], exclude_if=lambda entities: not entities)
    problems: list[str] = []  # whatever failed on the way; any makes the audit incomplete
    at_stake: dict[str, Decimal] = {}  # by currency ("" when unnamed), no row counted twice
    at_stake_high: dict[str, Decimal] = {}  # the same, for findings of high priority
    at_stake_above_low: dict[str, Decimal] = {}  # and for high and medium together
    left_out: int = 0  # by `max_findings`
    findings: list[Finding]  # best first
    earlier_decisions: list[EarlierDecision] = []
    exceptions: list[StandingException] = []
    overpayments: list[Overpayment] = []
    sign_off: SignOff = SignOff()
    beyond_cap: list[Finding] = Field(default=[], exclude=True)  # left out, but still counted
    rule_matches: Table | None = Field(default=None, exclude=True)
    overview: list[Exhibit | Table] = Field(default=[], exclude=True)

    def __repr__(self) -> str:
        priorities = Counter(finding.priority for finding in self.open_findings)
        counts = ", ".join(f"{priorities[name]:,} {name}" for name in ("high", "medium", "low"))
        rows = count(sum(source.rows for source in self.sources), "row")
        state = "; incomplete" if self.problems or self.unread else ""
        return f"<Audit of {rows}, as {self.kind}: {counts}{state}>"

    __str__ = __repr__

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        doubts = [f"{source.file}: {doubt}" for source in self.sources for doubt in source.warnings]
        unread = [f"Not read: {file}: {why}" for file, why in self.unread.items()]
        lines = [repr(self).strip("<>"), *self.problems, *unread, *doubts[:IN_A_NOTEBOOK]]
        rows = [("th", "ID", "Priority", "Finding")] + [
            ("td", finding.id, finding.priority, finding.title)
            for finding in self.open_findings[:IN_A_NOTEBOOK]
        ]
        table = "".join(
            "<tr>"
            + "".join(f"<{tag} style='text-align: left'>{escape(cell)}</{tag}>" for cell in cells)
            + "</tr>"
            for tag, *cells in rows
        )
        text = "".join(f"<p>{escape(line)}</p>" for line in lines)
        # The classes keep a notebook from taking two dollar signs for a formula.
        return f"<div class='tex2jax_ignore mathjax_ignore'>{text}<table>{table}</table></div>"

    @property
    def open_findings(self) -> list[Finding]:
        """All but those that the reviewer has cleared."""
        return [finding for finding in self.findings if not cleared(finding)]

    @property
    def shown(self) -> list[Finding]:
        """The first, and then those further down that a model or the reviewer has judged."""
        ordered = sorted(self.findings, key=cleared)
        reviewed = [f for f in ordered[SHOWN:] if f.decision or f.verdict != "not_reviewed"]
        return ordered[:SHOWN] + reviewed[:SHOWN_LATER]


def cleared(finding: Finding) -> bool:
    return finding.decision is not None and finding.decision.status == "cleared"
