from decimal import Decimal

import pytest
from review_fixtures import browser, edit, folder, sheet_rows

from crossfoot.findings import Audit, CheckRun, Criteria, Hit
from crossfoot.findings.decisions.matching import Decisions
from crossfoot.findings.decisions.store import DecisionStore
from crossfoot.findings.ranking.rank import rank
from crossfoot.ledger import read
from crossfoot.report.outputs import write_outputs
from crossfoot.tools.exhibits import illustrate

__all__ = ["browser", "edit", "folder", "sheet_rows"]

PAYMENTS = """date,vendor,invoice,description,amount
2025-01-06,Alder Printing,A-100,Letterheads,120.00
2025-03-03,Alder Printing,A-131,Brochures,4842.10
2025-03-06,Alder Printing,A-131,Brochures,4842.10
2025-02-01,Quay Lettings,Q-17,Rent,1900.00
2025-02-04,Quay Lettings,Q-17,Rent,1900.00
2025-03-20,Birch Couriers,00412,Parcels,35.50"""


@pytest.fixture
def payments():
    return PAYMENTS


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    path = tmp_path_factory.mktemp("books") / "book.csv"
    path.write_text(PAYMENTS + "\n")
    with read([path]) as book:
        yield book


@pytest.fixture
def audit_of():
    """An audit with one finding for each invoice number that repeats, whatever the checks do."""

    def build(book):
        repeats = book.query(
            """SELECT list(row_id ORDER BY row_id DESC) AS ids, min(vendor) AS vendor,
                      min(amount) AS amount
            FROM lines GROUP BY invoice HAVING count(*) > 1"""
        )
        hits = [
            Hit(
                rows=tuple(ids),
                chance=1e-6,
                title=f"{vendor} was paid again",
                reasons=(f"The same invoice from {vendor} appears {len(ids)} times.",),
                exposure=Decimal(amount) * (len(ids) - 1),
                subject=vendor,
                check="duplicates",
                innocent_explanation="Two real orders.",
                next_step="Ask for both invoices.",
            )
            for ids, vendor, amount in repeats
        ]
        findings, left_out = rank(book, hits, Criteria())
        checks = [
            CheckRun(
                name="duplicates",
                status="ran",
                hits=len(hits),
                purpose="Find repeats.",
                parameters={"within_days": 7},
                population=book.size,
            ),
            CheckRun(name="self_approval", status="skipped", reason="needs approver"),
            CheckRun(name="reversals", status="skipped", reason="suits only journals"),
        ]
        return Audit(
            version="1.2.3",
            kind=book.kind,
            sources=book.sources,
            checks=checks,
            findings=findings,
            left_out=left_out,
        )

    return build


@pytest.fixture
def run(audit_of, folder):
    """Audit into `folder` as the command does. Returns the audit and all the notices."""

    def run(book, **changes):
        decisions = Decisions(DecisionStore(folder), book)
        audit = decisions.apply(audit_of(book).model_copy(update=changes))
        audit = illustrate(audit, book, Criteria())
        return audit, decisions.save() + write_outputs(audit, book, folder)

    return run
