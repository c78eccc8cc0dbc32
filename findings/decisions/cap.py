"""Shorten an audit's list without changing what it counts."""

from collections.abc import Set

from ..models.audit import Audit
from ..models.finding import Finding


def within_cap(findings: list[Finding], most: int, decided_rows: Set[int]) -> list[Finding]:
    """Findings on rows that the reviewer has decided on stay listed, however low they rank."""
    return findings[:most] + [f for f in findings[most:] if not decided_rows.isdisjoint(f.row_ids)]


def capped(audit: Audit, most: int, decided_rows: Set[int]) -> Audit:
    listed = within_cap(audit.findings, most, decided_rows)
    kept = {finding.id for finding in listed[most:]}
    beyond = [finding for finding in audit.findings[most:] if finding.id not in kept]
    changes = {
        "findings": listed,
        "beyond_cap": beyond,
        "left_out": audit.left_out + len(beyond),
    }
    return audit.model_copy(update=changes)
