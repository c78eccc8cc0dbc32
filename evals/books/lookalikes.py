"""Honest rows that resemble schemes. The book itself holds what explains each."""

from contextlib import suppress

from .draft import Draft, NoRoom, Payment, cents

INNOCENT = "innocent look-alike"


def add_lookalikes(draft: Draft) -> int:
    """Add and mark them, and return how many there are."""
    for add in (_refunded, _reissued, _shared_invoice, _two_halves, _annual_order):
        with suppress(NoRoom):
            row = draft.pick(
                lambda row: (
                    row["amount"] > draft.median
                    and row["date"].month < 11
                    and "," not in row["description"]
                    and len(draft.history(row)) >= 6
                ),
                "invoice",
            )
            draft.marks.append((INNOCENT, *add(draft, row)))
    return len(draft.marks)


def _later(draft: Draft, row: Payment, days: int, **changes: object) -> Payment:
    return draft.add(row, date=draft.days_after(row["date"], days, 365)[0], **changes)


def _refunded(draft: Draft, row: Payment) -> tuple[str, list[Payment]]:
    _later(draft, row, 20, amount=-row["amount"], description="Refund of duplicate payment")
    return "duplicate already refunded", [_later(draft, row, 4), row]


def _reissued(draft: Draft, row: Payment) -> tuple[str, list[Payment]]:
    _later(draft, row, 6, amount=-row["amount"], description="Void: payment returned by bank")
    return "void and reissue", [_later(draft, row, 8), row]


def _shared_invoice(draft: Draft, row: Payment) -> tuple[str, list[Payment]]:
    row["description"] += ", half share"
    return "one invoice on two cost centres", [draft.add(row, unit="Showroom"), row]


def _two_halves(draft: Draft, row: Payment) -> tuple[str, list[Payment]]:
    goods = row["description"]
    row["description"] = f"{goods}, 50% deposit"
    balance = _later(draft, row, 12, description=f"{goods}, 50% balance on completion")
    return "deposit and balance", [balance, row]


def _annual_order(draft: Draft, row: Payment) -> tuple[str, list[Payment]]:
    amount = cents(4.3 * float(max(other["amount"] for other in draft.history(row))))
    description = f"{row['description']}, twelve months prepaid under contract"
    invoice = draft.next_number(row["invoice"])
    return "a year prepaid", [
        _later(draft, row, 9, amount=amount, description=description, invoice=invoice)
    ]
