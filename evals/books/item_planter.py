"""Plant private purchases, and delivery charges as decoys, in a copy of a book with memos."""

import csv
from pathlib import Path
from random import Random

from ...ledger import Book, ReadOptions
from .draft import Draft, NoRoom, Payment, cents
from .scheme import Scheme

PRIVATE, DECOY = "private purchase", "delivery charge"
DECOYS = (
    "Delivery charge", "Next day delivery", "Freight", "Carriage and packing", "Shipping cost",
    "Pallet freight to depot", "Courier fee", "Sales tax on order", "Fuel surcharge", "P&P",
    "Import duty", "Handling and insurance in transit",
)  # fmt: skip
SETTLED = 10  # rows that a vendor needs to be planted in


def plant_items(
    book: Book, target: Path, seed: int, each: int = 20
) -> tuple[list[Scheme], ReadOptions]:
    """Each plant is one of a vendor's own rows, with another description and a like amount."""
    roles = [r for r in ("date", "vendor", "description", "account", "currency") if book.has(r)]
    columns = [*roles, "amount"]
    rows = book.query(f"SELECT party, {', '.join(roles)}, spend FROM lines ORDER BY row_id")
    random = Random(seed)
    payments = [dict(zip(["party", *columns], row, strict=True)) for row in rows]
    draft = Draft(payments, cents(0), random)
    private = Path(__file__).with_name("private_purchases.txt").read_text("utf-8").splitlines()
    wordings = zip(random.sample(private, each), random.choices(DECOYS, k=each), strict=True)

    def settled(row: Payment) -> bool:
        return len(draft.history(row)) >= SETTLED

    for pair in wordings:
        try:
            model = draft.pick(settled, "description")
        except NoRoom:
            break
        for name, wording in zip((PRIVATE, DECOY), pair, strict=True):
            like = random.choice(draft.history(model))
            written = wording.upper() if model["description"].isupper() else wording
            amount = cents(float(like["amount"]) * random.uniform(0.8, 1.25))
            row = draft.add(model, description=written, amount=amount, date=like["date"])
            draft.marks.append((name, wording, [row]))
    with target.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerow(columns)
        planted = draft.write(file, columns)
    return planted, ReadOptions(roles={column: [column] for column in columns})
