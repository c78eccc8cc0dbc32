"""The audit's findings as a chat model may use them. It can read and add, but never decide."""

from collections.abc import Sequence
from typing import Any, Protocol

from pydantic import BaseModel, Field

from ...findings import Finding, Hit, Table
from ...findings.wording import count, money
from ...ledger import Book
from ...tools import Result, ToolError
from ...tools.lookups.row_table import row_table
from ..llm.messages import Call
from ..llm.schemas import argument_schema, tool_spec
from ..toolbox.rendering import quoted

LISTED = 10


class Desk(Protocol):
    book: Book

    @property
    def findings(self) -> list[Finding]: ...

    def finding(self, id_prefix: str) -> Finding: ...

    def add_to_report(self, hits: Sequence[Hit]) -> list[Finding]: ...


class WhichFinding(BaseModel):
    id: str = Field(default="", description="Such as F-3fa9c1")


TOOLS: dict[str, tuple[str, dict[str, Any]]] = {
    "findings": ("List the audit's top findings, or show one.", argument_schema(WhichFinding)),
    "add_to_report": (
        "Add the hits of the last check to the report, if the auditor asked for that.",
        {"type": "object", "properties": {}},
    ),
}
SPECS = [tool_spec(name, purpose, schema) for name, (purpose, schema) in TOOLS.items()]


def use_desk(desk: Desk, call: Call, last_hits: Sequence[Hit]) -> Result:
    if call.name == "add_to_report":
        return add(desk, last_hits)
    if wanted := (call.arguments or {}).get("id"):
        return describe(desk.book, desk.finding(str(wanted)))
    return listing(desk.findings)


def add(desk: Desk, hits: Sequence[Hit]) -> Result:
    if not hits:
        raise ToolError("there are no hits to add; run a check first")
    added = desk.add_to_report(hits)
    if not added:
        return Result(notes=["Wrote the report. Its findings held all these rows already."])
    note = f"Wrote the report, with {count(len(added), 'new finding')}."
    return Result(notes=[note], table=listing(added, len(added)).table)


def listing(findings: list[Finding], most: int = LISTED) -> Result:
    rows: list[list[object]] = [
        [f.id, f.priority, f.title, f.exposure, f.currency, f.decision and f.decision.status]
        for f in findings[:most]
    ]
    columns = ["id", "priority", "title", "at_stake", "currency", "decision"]
    return Result(
        notes=[f"The audit has {count(len(findings), 'finding')}."],
        table=Table(columns=columns, rows=rows, truncated=len(findings) > most),
    )


def describe(book: Book, finding: Finding) -> Result:
    stake = f", {money(finding.exposure, finding.currency)} at stake" if finding.exposure else ""
    decided = f" The auditor {finding.decision.status} it." if finding.decision else ""
    table = row_table(book, finding.row_ids[:LISTED], most_columns=12)
    table.truncated = len(finding.rows) > LISTED
    notes = [
        f"{finding.id}, {finding.priority} priority{stake}: {quoted(finding.title, 200)}.{decided}",
        *(quoted(reason, 300) for reason in finding.reasons[:4]),
        f"Could be: {finding.innocent_explanation}",
        f"Next step: {finding.next_step}",
    ]
    return Result(notes=notes, table=table if table.rows else None)
