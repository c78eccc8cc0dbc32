"""Run a rule's SQL, and gather its rows into the cases that become findings."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from ...findings import Criteria, Rule, Table
from ...ledger import Book
from ..contract import NotApplicable, ToolError
from ..sandbox.query import USER_CAPS, run_select

EXAMPLES = 3  # rows
# A $ within quotes or a comment is not a setting.
_SETTING = re.compile(
    r"""'[^']*'|"[^"]*"|--.*|\$(materiality|approval_limit|period_end)\b""",
)


@dataclass(frozen=True)
class Match:
    rows: list[int]
    details: dict[str, object]  # the query's other columns, for the first row


def settled_sql(rule: Rule, criteria: Criteria) -> str:
    """The SQL with the audit's settings written in, just as it is run."""
    limit = min(criteria.approval_limits, default=None)
    values = {
        "materiality": criteria.materiality and f"{criteria.materiality:f}",
        "approval_limit": limit and f"{limit:f}",
        "period_end": criteria.period_end and f"DATE '{criteria.period_end}'",
    }

    def written(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        if not values[found[1]]:
            raise NotApplicable(f"needs --{found[1].replace('_', '-')}")
        return str(values[found[1]])

    return _SETTING.sub(written, rule.sql).strip()


def matches(book: Book, rule: Rule, criteria: Criteria) -> list[Match]:
    sql = settled_sql(rule, criteria)
    return book.once(("rule", sql), lambda: _run(book, sql))


def example_rows(book: Book, found: list[Match]) -> Table:
    columns = ["file", "line", "date", "vendor", "account", "amount", "description"]
    ids = [row for match in found[:EXAMPLES] for row in match.rows][:EXAMPLES]
    rows = [[PurePath(file).name, *rest] for file, *rest in book.rows(ids, ", ".join(columns))]
    kept = [at for at in range(len(columns)) if any(row[at] is not None for row in rows)]
    return Table(columns=[columns[at] for at in kept], rows=[[r[at] for at in kept] for r in rows])


def _run(book: Book, sql: str) -> list[Match]:
    table = run_select(book, sql)
    names = [name.lower() for name in table.columns]
    if "row_id" not in names:
        raise ToolError("the query must return a column called row_id")
    if table.truncated:
        raise ToolError(f"the query returns more than the limit of {USER_CAPS.rows:,} rows")
    at = names.index("row_id")
    size = book.whole.size + sum(len(reference.ids) for reference in book.references.values())
    cases: dict[object, Match] = {}
    for row in table.rows:
        row_id = row[at]
        if type(row_id) is not int or not 0 <= row_id < size:
            raise ToolError(f"the query returned {str(row_id)[:40]} as a row_id, which no row has")
        group = row[names.index("finding")] if "finding" in names else None
        key = row_id if group is None else str(group)
        if key not in cases:
            details = {table.columns[n]: cell for n, cell in enumerate(row) if n != at}
            cases[key] = Match([], details)
        cases[key].rows.append(row_id)
    return [Match(list(dict.fromkeys(case.rows)), case.details) for case in cases.values()]
