"""The sheets that record the review: exceptions, overpayments, and who decided what."""

from typing import Any

from ...findings import Audit
from ...findings.models.review import ReviewEvent
from ..wording import recoveries, review_wording
from ..wording.text import label
from .sheets import MOST_ROWS, Sheet, SheetColumn


def write_review_sheets(workbook: Any, audit: Audit) -> None:
    """Each only if it has anything to say."""
    if audit.exceptions:
        _write_exceptions(Sheet(workbook, "Exceptions"), audit)
    if audit.overpayments:
        _write_overpayments(Sheet(workbook, "Overpayments"), audit)
    history = [
        [each.id, each.title, label(step.status or "open"), step.note, *_money_and_name(step)]
        for each in [*audit.findings, *audit.earlier_decisions]
        for step in each.history
    ]
    if history:
        columns = _columns(ID=17, Finding=60, Decision=13, Note=40, Overpaid=15, Recovered=15)
        Sheet(workbook, "History").listing(columns + _columns(By=24, At=18), history[:MOST_ROWS])


def _money_and_name(step: ReviewEvent) -> list[object]:
    return [step.overpaid, step.recovered, step.by, review_wording.moment(step.at)]


def _write_exceptions(sheet: Sheet, audit: Audit) -> None:
    columns = _columns(Exception=12, Subject=30, Reason=44, Checks=24, Up_to=15, Currency=11)
    columns += _columns(Until=13, Findings_cleared=18, By=20, At=18, Withdrawn=30)
    rows = (
        [
            terms.id,
            terms.subject,
            terms.reason,
            ", ".join(terms.checks),
            terms.up_to,
            terms.currency,
            terms.until,
            sum(finding.exception == terms.id for finding in audit.findings),
            terms.by,
            review_wording.moment(terms.at),
            f"{review_wording.moment(terms.withdrawn_at)} {terms.withdrawn_by}".strip(),
        ]
        for terms in audit.exceptions
    )
    sheet.listing(columns, rows)


def _write_overpayments(sheet: Sheet, audit: Audit) -> None:
    items = recoveries.itemised(audit.overpayments)
    widths = (34, 11, 17, 16, 16, 16, 60, 36, 20, 18)
    columns = [SheetColumn(*each, "wrap") for each in zip(items.columns, widths, strict=True)]
    sheet.listing(columns, items.rows)
    sheet.next_row += 1
    totals = recoveries.by_vendor(audit.overpayments)
    sheet.table([SheetColumn(name, look="wrap") for name in totals.columns], totals.rows)


def _columns(**widths: int) -> list[SheetColumn]:
    return [SheetColumn(name.replace("_", " "), width, "wrap") for name, width in widths.items()]
