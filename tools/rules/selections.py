"""Every selected entry against the rules that it meets, which ISA 240 has an auditor show."""

from collections import defaultdict
from contextlib import suppress

from ...findings import Criteria, Table
from ...ledger import Book
from ..contract import ToolError
from .checks import rule_check
from .matches import matches

_IDS = """(SELECT unnest(from_json($ids, '["BIGINT"]')))"""
_ENTRIES = f"""
    SELECT list(row_id) AS ids, first(file ORDER BY row_id) AS "File", min(line) AS "Line",
           min(entry) AS "Entry", min(date) AS "Date", min("user") AS "User",
           first(description ORDER BY row_id) AS "Description",
           sum(greatest(amount, 0)) AS "Debits", currency AS "Currency"
    FROM lines WHERE row_id IN {_IDS} OR entry IN (SELECT entry FROM lines WHERE row_id IN {_IDS})
    GROUP BY coalesce(entry, '#' || row_id), currency ORDER BY min(row_id)"""
_PAYMENTS = f"""
    SELECT [row_id] AS ids, file AS "File", line AS "Line", date AS "Date", vendor AS "Vendor",
           description AS "Description", amount AS "Amount", currency AS "Currency"
    FROM lines WHERE row_id IN {_IDS} ORDER BY row_id"""


def rule_matches(book: Book, criteria: Criteria, ran: set[str]) -> Table | None:
    """Those that meet the most rules come first. `--max-findings` cuts none of them."""
    rules = [rule for rule in criteria.rules if rule_check(rule).name in ran]
    met: defaultdict[int, set[str]] = defaultdict(set)
    for rule in rules:
        with suppress(ToolError):  # its failure is in the audit's problems
            for row in (row for match in matches(book, rule, criteria) for row in match.rows):
                met[row].add(rule.name)
    sql = _ENTRIES if book.kind == "journal" else _PAYMENTS
    selected = book.query(sql, {"ids": str(list(met))}) if met else []
    if not selected:
        return None
    tested = [(set[str]().union(*(met[row] for row in each.ids)), each) for each in selected]
    tested.sort(key=lambda each: -len(each[0]))
    return Table(
        title="Rules met",
        columns=[*selected[0]._fields[1:], "Rules met", *(rule.title for rule in rules)],
        rows=[
            [*each[1:], len(names), *("Yes" if rule.name in names else None for rule in rules)]
            for names, each in tested
        ],
    )
