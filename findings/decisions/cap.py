"""Shorten an audit's list without changing what it counts."""

from collections.abc import Collection

from ..models.audit import Audit


def capped(audit: Audit, most: int, decided_rows: Collection[int]) -> Audit:
    """Findings on rows that the reviewer has decided on stay listed, however low they rank."""
    lower = audit.findings[most:]
    kept = {finding.id for finding in lower if any(row in decided_rows for row in finding.row_ids)}
    beyond = [finding for finding in lower if finding.id not in kept]
    changes = {
        "findings": audit.findings[:most] + [finding for finding in lower if finding.id in kept],
        "beyond_cap": beyond,
        "left_out": audit.left_out + len(beyond),
    }
    return audit.model_copy(update=changes)
