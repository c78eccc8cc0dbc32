"""A rule as a check, so that it is run, listed, ranked and decided like any other."""

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from ...findings import Criteria, Hit, Rule
from ...findings.wording import count, money, quoted
from ...ledger import Book, Row
from ..contract import Options, Result, Tool
from ..registry import all_checks, all_tools
from .matches import Match, matches, settled_sql

MOST_DETAILS = 8
_SHOWN_ANYWAY = ("finding", "file", "sheet", "line")


@dataclass(frozen=True, kw_only=True)
class RuleCheck(Tool):
    rule: Rule

    @property
    def name(self) -> str:
        """A later release may add a check with the rule's name, and both must still run."""
        taken = self.rule.name in ("model", *(tool.name for tool in all_tools()))
        return f"rule_{self.rule.name}" if taken else self.rule.name

    @property
    def options(self) -> type[Options]:
        return Options

    @property
    def purpose(self) -> str:
        return f"Your rule: {self.rule.title}"

    @property
    def innocent_explanation(self) -> str:
        return "An exception that was approved, or a case that the rule was not meant to cover."

    @property
    def next_step(self) -> str:
        return "Ask for the supporting documents, and for who approved it."

    @property
    def parameters(self) -> dict[str, object]:
        return self.rule.model_dump(include={"sql", "priority", "source"}, exclude_defaults=True)


def rule_check(rule: Rule) -> Tool:
    return RuleCheck(partial(_find, rule), rule.needs, True, None, heavy=True, rule=rule)


def checks_for(criteria: Criteria) -> list[Tool]:
    """The standard checks, and then the user's rules."""
    return all_checks() + [rule_check(rule) for rule in criteria.rules]


def planned_checks(criteria: Criteria, only: Collection[str]) -> list[Tool]:
    """Those that an audit runs."""
    checks = checks_for(criteria)
    return [each for each in checks if (each.name in only if only else not each.on_request)]


def _find(rule: Rule, book: Book, criteria: Criteria) -> Result:
    found = matches(book, rule, criteria)
    ids = sorted({row for match in found for row in match.rows})
    columns = "row_id, date, amount, spend, currency, party, account"
    rows = {row.row_id: row for row in book.rows(ids, columns)}
    priced = [(_exposure(book, [rows[row] for row in match.rows]), match) for match in found]
    priced.sort(key=lambda each: (-(each[0] or 0), each[1].rows))
    kept = [
        _hit(rule, book, match, [rows[row] for row in match.rows], exposure)
        for place, (exposure, match) in enumerate(priced)
        if place < criteria.max_findings or not criteria.decided_rows.isdisjoint(match.rows)
    ]
    sql = settled_sql(rule, criteria)
    notes = [] if sql == rule.sql.strip() else [f"Run as: {sql}"]
    return Result(hits=kept, left_out=len(found) - len(kept), notes=notes)


def _exposure(book: Book, rows: list[Row]) -> Decimal | None:
    """The larger side, so that an entry's debits and credits are not added together."""
    priced = [row for row in rows if row.amount is not None and not book.is_reference(row.row_id)]
    if len({row.currency for row in priced}) != 1:
        return None
    debits = sum((row.amount for row in priced if row.amount > 0), Decimal(0))
    return max(debits, debits - sum(row.amount for row in priced))


def _hit(rule: Rule, book: Book, match: Match, rows: list[Row], exposure: Decimal | None) -> Hit:
    subjects = {row.party or row.account for row in rows}
    subject = subjects.pop() if len(subjects) == 1 else None
    currency = next((row.currency for row in rows if row.amount is not None), None)
    what = [
        money(exposure, currency) if exposure is not None else None,
        subject,
        count(len(rows), "row") if len(rows) > 1 else rows[0].date,
    ]
    source = f", from {rule.source}" if rule.source else ""
    reasons = [f"This meets the rule “{rule.title}”{source}."]
    details = [
        f"{name} {_written(value)}"
        for name, value in match.details.items()
        if value is not None and name.lower() not in _SHOWN_ANYWAY
    ]
    if details:
        whose = "The first row has" if len(rows) > 1 else "It has"
        reasons.append(f"{whose} {', '.join(details[:MOST_DETAILS])}.")
    return Hit(
        rows=tuple(match.rows),
        title=": ".join(filter(None, [rule.title, ", ".join(str(each) for each in what if each)])),
        reasons=tuple(reasons),
        exposure=exposure,
        currency=currency if exposure is not None else None,
        subject=subject,
        at_least=rule.priority,
        at_most=rule.priority,
    )


def _written(value: object) -> str:
    if isinstance(value, Decimal | float):
        return money(value)
    return quoted(value) if isinstance(value, str) else str(value)[:60]
