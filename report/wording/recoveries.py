"""Confirmed overpayments as tables, for the page, the workbook and the export."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby

from ...findings import Table
from ...findings.models.review import Overpayment
from .review_wording import moment

SUMS = ["Overpaid", "Recovered", "Outstanding"]


def by_vendor(overpayments: Sequence[Overpayment]) -> Table:
    rows: list[list[object]] = []
    for key, group in groupby(overpayments, lambda each: (each.vendor, each.currency)):
        sums = [_sums(each) for each in group]
        rows.append([*key, len(sums), *map(sum, zip(*sums, strict=True))])
    return Table(columns=["Vendor", "Currency", "Findings", *SUMS], rows=rows)


def itemised(overpayments: Sequence[Overpayment]) -> Table:
    return Table(
        columns=["Vendor", "Currency", "ID", *SUMS, "Finding", "Note", "Decided by", "Decided at"],
        rows=[
            [o.vendor, o.currency, o.id, *_sums(o), o.title, o.note, o.by, moment(o.at)]
            for o in overpayments
        ],
    )


def _sums(overpayment: Overpayment) -> list[Decimal]:
    return [overpayment.amount, overpayment.recovered, overpayment.outstanding]
