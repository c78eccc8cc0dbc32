"""The sums that change with every decision."""

from collections.abc import Iterable
from decimal import Decimal

from ...findings import Audit, Finding
from ...findings.decisions.parties import sole_parties
from ...findings.models.audit import EarlierDecision
from ...findings.models.review import Overpayment, ReviewEvent, deciding
from ...ledger import Book
from .stake import Stakes


def with_totals(audit: Audit, book: Book) -> Audit:
    whole = Stakes(book, audit.open_findings + audit.beyond_cap).total()
    return with_shown_totals(audit, book).model_copy(update={"at_stake": whole})


def with_shown_totals(audit: Audit, book: Book) -> Audit:
    """Those that a page shows. They leave out the low priorities, which are most of the work."""
    counted = Stakes(
        book, [f for f in audit.open_findings + audit.beyond_cap if f.priority != "low"]
    )
    changes = {
        "at_stake_high": counted.total("high"),
        "at_stake_above_low": counted.total(),
        "overpayments": overpayments(book, audit.findings, audit.earlier_decisions),
    }
    return audit.model_copy(update=changes)


def overpayments(
    book: Book, findings: Iterable[Finding], earlier: Iterable[EarlierDecision]
) -> list[Overpayment]:
    """By vendor. Unless the reviewer states it, the amount is the exposure, no row twice."""
    confirmed = [f for f in findings if f.decision and f.decision.status == "confirmed"]
    shares = Stakes(book, confirmed).shares()
    parties = sole_parties(book, confirmed)
    items: list[tuple[Finding | EarlierDecision, ReviewEvent, Decimal | None]] = [
        *((finding, finding.standing, shares.get(finding.id)) for finding in confirmed),
        *((old, old.history[-1], old.exposure) for old in earlier if old.status == "confirmed"),
    ]
    found: list[Overpayment] = []
    for matter, last, exposure in items:
        # A journal's finding is about how money was booked, and seldom that too much was paid.
        usual = abs(exposure or Decimal(0)) if book.kind != "journal" else Decimal(0)
        amount = usual if last.overpaid is None else last.overpaid
        if amount or last.recovered:
            found.append(
                Overpayment(
                    id=matter.id,
                    vendor=parties.get(matter.id, matter.subject) or "(not named)",
                    title=matter.title,
                    currency=matter.currency,
                    amount=amount,
                    recovered=last.recovered or Decimal(0),
                    note=last.note,
                    by=deciding(matter.history).by,
                    at=deciding(matter.history).at,
                )
            )
    return sorted(found, key=lambda each: (each.vendor.casefold(), each.currency or ""))
