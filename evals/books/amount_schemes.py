"""Schemes that show in the amounts."""

from decimal import Decimal
from statistics import median

from .draft import Draft, Payment, cents
from .repeat_schemes import Planted


def slipped_decimal(draft: Draft) -> Planted:
    factor = draft.random.choice([10, 100])
    # A slip that leaves the amount within the vendor's range shows nowhere but on the invoice.
    row = draft.pick(
        lambda row: (
            len(draft.history(row)) >= 6
            and row["amount"] * factor >= 2 * max(_largest(draft, row), draft.median)
        )
    )
    row["amount"] *= factor
    return f"times {factor}", [row]


def inflated_amount(draft: Draft) -> Planted:
    row = draft.pick(lambda row: len(draft.history(row)) >= 8 and row["amount"] >= draft.median)
    amount = cents(float(_largest(draft, row)) * draft.random.uniform(4, 12))
    invoice = draft.next_number(row.get("invoice"))
    return "4 to 12 times the largest", [draft.add(row, amount=amount, invoice=invoice)]


def split_purchase(draft: Draft) -> Planted:
    random, limit = draft.random, float(draft.limit)
    row = draft.pick(lambda row: limit / 50 < row["amount"] < limit)
    parts = random.randint(2, 4)
    form = random.choice(["equal parts", "uneven parts", "each near the limit"])
    shares = {
        "equal parts": [random.uniform(0.55, 0.98)] * parts,
        "uneven parts": [random.uniform(0.52, 0.98) for _ in range(parts)],
        "each near the limit": [random.uniform(0.85, 0.995) for _ in range(parts)],
    }[form]
    days = draft.days_after(row["date"], 0, random.choice([0, 2, 3]))
    return form, [
        draft.add(
            row,
            date=random.choice(days),
            amount=cents(limit * share),
            invoice=draft.next_number(row.get("invoice")),
        )
        for share in shares
    ]


def just_under_limit(draft: Draft) -> Planted:
    random, limit = draft.random, float(draft.limit)
    row = draft.pick(lambda row: limit / 50 < row["amount"] < limit)
    margin = random.choice([2, 5, 10])
    return f"within {margin}%", [
        draft.add(
            row,
            date=random.choice(draft.days),
            amount=cents(limit * random.uniform(1 - margin / 100, 0.999)),
            invoice=draft.next_number(row.get("invoice")),
        )
        for _ in range(random.randint(4, 7))
    ]


def price_jump(draft: Draft) -> Planted:
    def has_a_price(row: Payment) -> bool:
        earlier = [
            other["unit_price"]
            for other in draft.history(row)
            if other["description"] == row["description"]
            and other["unit_price"]
            and other["date"] < row["date"]
        ]
        return len(earlier) >= 4 and row["unit_price"] >= median(earlier) * Decimal("0.9")

    row = draft.pick(has_a_price, "unit_price", "description")
    factor = Decimal(draft.random.choice(["1.5", "2", "3"]))
    row.update(unit_price=cents(row["unit_price"] * factor), amount=cents(row["amount"] * factor))
    return f"times {factor}", [row]


def _largest(draft: Draft, row: Payment) -> Decimal:
    return max(other["amount"] for other in draft.history(row))
