"""Contracts for a generated company: some explain what looks wrong, and some show what is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from .draft import Draft, Payment, cents

USUAL_CLAUSES = [
    "This agreement runs for two years, and renews unless either party gives 90 days' notice.",
    "Invoices are payable within 30 days of receipt, by transfer to the Supplier's bank account.",
    "Late payments bear interest at two per cent above the base rate.",
    "Prices exclude sales tax, which is added at the rate in force on the day of supply.",
    "The Supplier shall keep public liability insurance of at least 2,000,000.",
    "Each party shall keep the other's business information confidential.",
    "Defective goods or work shall be made good at the Supplier's cost within 14 days.",
    "The Supplier shall keep records of all charges for six years, and allow them to be audited.",
    "Neither party may assign this agreement without the other's written consent.",
    "A disputed invoice shall be notified within ten days, and the undisputed part paid.",
    "Risk in goods passes to the Customer when they are signed for.",
    "The Supplier's staff shall follow the Customer's safety rules while on its premises.",
]


@dataclass(frozen=True)
class Contracted:
    form: str
    innocent: bool
    clause: str  # the one that decides it
    rows: list[Payment]


def _two_halves(draft: Draft, row: Payment) -> Contracted:
    clause = "Each order is billed in two equal halves under one number, the second on completion."
    second = draft.add(row, date=draft.days_after(row["date"], 6, 365)[0])
    return Contracted("billed in two halves", True, clause, [second, row])


def _set_up_fee(draft: Draft, row: Payment) -> Contracted:
    fee = cents(round(8 * float(max(each["amount"] for each in draft.history(row))), -2))
    clause = f"A single tooling and set-up fee of {fee:,} is due in {row['date']:%B %Y}."
    invoice = draft.next_number(row["invoice"])
    paid = draft.add(row, amount=fee, invoice=invoice, description="Set-up", unit_price=None)
    return Contracted("a set-up fee", True, clause, [paid])


def _above_the_rate(draft: Draft, row: Payment) -> Contracted:
    rate = cents(row["unit_price"] * Decimal("0.85"))
    clause = f"{row['description']} is supplied at {rate:,} each, fixed for the whole term."
    return Contracted("above the agreed rate", False, clause, [row])


def _delivery_charged(draft: Draft, row: Payment) -> Contracted:
    clause = "Carriage to the Customer's workshop is included, and is never charged separately."
    amount, invoice = cents(row["amount"] / 5), draft.next_number(row["invoice"])
    changes = {"description": "Delivery charge", "quantity": None, "unit_price": None}
    paid = draft.add(row | changes, amount=amount, invoice=invoice)
    return Contracted("a charge that is included", False, clause, [paid])


FORMS: list[Callable[[Draft, Payment], Contracted]] = [
    _two_halves,
    _above_the_rate,
    _set_up_fee,
    _delivery_charged,
]


def add_contracts(draft: Draft, folder: Path) -> list[Contracted]:
    """Change the book in each of the forms, and write each vendor's contract into the folder."""
    folder.mkdir(exist_ok=True)
    contracted: list[Contracted] = []
    for number, form in enumerate(FORMS, 1):
        row = draft.pick(
            lambda row: row["amount"] > draft.median and row["date"].month < 11,
            "invoice",
            "unit_price",
        )
        contracted.append(case := form(draft, row))
        draft.marks.append(("contract", case.form, case.rows))
        clauses = draft.random.sample([case.clause, *USUAL_CLAUSES], len(USUAL_CLAUSES) + 1)
        write_contract(folder / f"agreement-{number}.md", row["vendor"], clauses)
    return contracted


def write_contract(path: Path, vendor: str, clauses: Sequence[str]) -> None:
    paragraphs = [
        "# Supply agreement",
        f"Between the Customer and {vendor} (the Supplier), from 1 January 2025.",
        *(f"{place}. {clause}" for place, clause in enumerate(clauses, 1)),
    ]
    path.write_text("\n\n".join(paragraphs), encoding="utf-8")
