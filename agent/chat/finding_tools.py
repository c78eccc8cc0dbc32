"""The audit's findings as a chat or an assistant uses them: to read and add, never to decide."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from pydantic import Field

from ...findings import Criteria, Finding, Hit, Rule, Table
from ...findings.wording import count, money
from ...ledger import Book
from ...tools import Options, Result, Tool, ToolError, find_tool
from ...tools.lookups.row_table import row_table
from ...tools.rules.checks import rule_check
from ...tools.rules.files import save_rule
from ..text import quoted
from ..toolbox.calls import SessionTool

LISTED = 10


class OpenAudit(Protocol):
    book: Book

    @property
    def findings(self) -> list[Finding]: ...

    def finding(self, id_prefix: str) -> Finding: ...

    def add_to_report(self, hits: Sequence[Hit]) -> list[Finding]: ...


class WhichFindings(Options):
    id: str = Field(default="", description="Such as F-3fa9c1")
    check: str = Field(default="", description="A check's name")
    vendor: str = Field(default="", description="Part of a vendor's name")
    skip: int = Field(default=0, ge=0, description="How many of the list to pass over")


class FindingTools:
    def __init__(self, session: OpenAudit, criteria: Criteria, listed: int = LISTED) -> None:
        self.session, self.criteria, self.listed = session, criteria, listed
        self.last_hits: list[Hit] = []
        self.last_query = ""  # empty when a check has run since

    @property
    def reader(self) -> SessionTool:
        purpose = "List the audit's findings, best first, or show one."
        return SessionTool("findings", purpose, WhichFindings, self._read)

    @property
    def adder(self) -> SessionTool:
        purpose = "Add the last check's hits or query's rows to the report, if asked to."
        return SessionTool("add_to_report", purpose, Options, lambda _: self.add())

    def remember(self, tool: Tool, arguments: Mapping[str, object], result: Result) -> None:
        if tool.is_check:
            self.last_hits, self.last_query = result.hits, ""
        elif tool.name == "sql":
            self.last_hits, self.last_query = [], str(arguments["query"])

    def matching(self, check: str = "", vendor: str = "") -> list[Finding]:
        findings = self.session.findings
        if check:
            findings = _of_check(findings, check)
        return _of_vendor(self.session.book, findings, vendor) if vendor else findings

    def _rule(self, title: str) -> Rule:
        """The last query, as a test that can be run again."""
        if not self.last_query:
            raise ToolError("only a query can be saved as a rule; run /sql first")
        name = "_".join(re.findall(r"[^\W_]+", title.lower())[:6]) or "query"
        return Rule(name=name, title=title or "Picked by a query", sql=self.last_query)

    def add(self, title: str = "", rules_file: Path | None = None) -> Result:
        """The last check's hits or query's rows. A query can also be saved as a rule."""
        hits, saved = self.last_hits, list[str]()
        if self.last_query or rules_file:
            rule = self._rule(title)
            hits = rule_check(rule).run(self.session.book, self.criteria).hits
            if rules_file:  # even with no rows, since next month may have some
                save_rule(rules_file, rule)
                saved = [f"Saved the rule {rule.name}. Run it again with --rules {rules_file}."]
        if not (hits or saved):
            raise ToolError("there is nothing to add; run a check or a query that finds rows")
        added = self._report(hits) if hits else Result(notes=["No rows meet it."])
        return replace(added, notes=added.notes + saved)

    def _report(self, hits: Sequence[Hit]) -> Result:
        added = self.session.add_to_report(hits)
        if not added:
            return Result(notes=["Wrote the report. Its findings held all these rows already."])
        note = f"Wrote the report, with {count(len(added), 'new finding')}."
        return Result(notes=[note], table=listing(added, len(added)).table)

    def _read(self, wanted: WhichFindings) -> Result:
        if wanted.id:
            return describe(self.session.book, self.session.finding(wanted.id))
        return listing(self.matching(wanted.check, wanted.vendor), self.listed, wanted.skip)


def _of_check(findings: list[Finding], name: str) -> list[Finding]:
    """A rule, or the model, is a check too, though only its findings name it."""
    if not any(name in finding.checks for finding in findings):
        name = find_tool(name.lower().replace("-", "_")).name
    return [finding for finding in findings if name in finding.checks]


def _of_vendor(book: Book, findings: list[Finding], name: str) -> list[Finding]:
    ids = sorted({row for finding in findings for row in finding.row_ids})
    rows = book.rows(ids, "row_id, concat_ws('|', party, vendor, vendor_id) AS names")
    own = {row.row_id for row in rows if name.casefold() in row.names.casefold()}
    return [
        finding
        for finding in findings
        if name.casefold() in (finding.subject or "").casefold() or own & set(finding.row_ids)
    ]


def listing(findings: list[Finding], most: int = LISTED, skip: int = 0) -> Result:
    rows: list[list[object]] = [
        [f.id, f.priority, f.title, f.exposure, f.currency, f.decision and f.decision.status]
        for f in findings[skip : skip + most]
    ]
    columns = ["id", "priority", "title", "at_stake", "currency", "decision"]
    note = f"{count(len(findings), 'finding')}."
    if 0 < len(rows) < len(findings):
        note += f" These are numbers {skip + 1:,} to {skip + len(rows):,}."
    return Result(notes=[note], table=Table(columns=columns, rows=rows))


def describe(book: Book, finding: Finding) -> Result:
    stake = f", {money(finding.exposure, finding.currency)} at stake" if finding.exposure else ""
    decided = f" The auditor {finding.decision.status} it." if finding.decision else ""
    table = row_table(book, finding.row_ids[:LISTED], brief=len(finding.rows) > 3)
    notes = [
        f"{finding.id}, {finding.priority} priority{stake}: {quoted(finding.title, 200)}.{decided}",
        f"Raised by {', '.join(finding.checks)}. It has {count(len(finding.rows), 'row')}.",
        *(quoted(reason, 300) for reason in finding.reasons[:6]),
        f"Could be: {finding.innocent_explanation}",
        f"Next step: {finding.next_step}",
    ]
    table.truncated = len(finding.rows) > LISTED
    return Result(notes=notes, table=table if table.rows else None, passages=finding.passages)
