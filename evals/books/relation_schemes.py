"""Overpayments that stand in an exact relation to other payments, without equalling one."""

from collections.abc import Callable
from decimal import Decimal
from random import Random

from .draft import Draft, Payment, cents
from .repeat_schemes import Planted

TAX_RATES = ("5", "7", "8.25", "10", "13", "15", "19", "20", "21", "25")


def paid_from_statement(draft: Draft) -> Planted:
    parts = draft.random.choice([2, 2, 3, 3, 4, 5])

    def bills_up_to(row: Payment) -> list[Payment]:
        earlier = [other for other in draft.history(row) if other["date"] <= row["date"]]
        return sorted(earlier, key=lambda other: other["date"])[-parts:]

    def suits(row: Payment) -> bool:
        amounts = [bill["amount"] for bill in bills_up_to(row)]
        varied = len(set(amounts)) == parts and sum(amounts) >= draft.median
        return varied and bool(draft.days_after(row["date"], 3, 40))

    row = draft.pick(lambda row: len(draft.history(row)) < 200 and suits(row))
    total = sum((bill["amount"] for bill in bills_up_to(row)), Decimal(0))
    return f"{parts} bills", [_paid_later(draft, row, total, draft.next_number(row.get("invoice")))]


def paid_net_and_gross(draft: Draft) -> Planted:
    row = _sizeable(draft)
    factor = 1 + Decimal(draft.random.choice(TAX_RATES)) / 100
    form, amount = draft.random.choice(
        [("gross after net", row["amount"] * factor), ("net after gross", row["amount"] / factor)]
    )
    return form, [_paid_later(draft, row, cents(amount), _same_or_next_invoice(draft, row))]


def _swapped(digits: str, random: Random) -> str:
    at = random.choice([n for n in range(len(digits) - 1) if digits[n] != digits[n + 1]])
    return digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :]


def _mistyped(digits: str, random: Random) -> str:
    at = random.randrange(len(digits))
    return digits[:at] + random.choice("123456789".replace(digits[at], "")) + digits[at + 1 :]


def _doubled(digits: str, random: Random) -> str:
    at = random.randrange(len(digits) - 2)
    return digits[: at + 1] + digits[at:]


KEYING_SLIPS: dict[str, Callable[[str, Random], str]] = {
    "digits swapped": _swapped,
    "digit mistyped": _mistyped,
    "digit doubled": _doubled,
}


def paid_again_miskeyed(draft: Draft) -> Planted:
    row = _sizeable(draft, lambda row: len(set(_digits(row))) >= 4)
    form = draft.random.choice(["digits swapped", *KEYING_SLIPS])
    amount = Decimal(KEYING_SLIPS[form](_digits(row), draft.random)) / 100
    return form, [_paid_later(draft, row, amount, _same_or_next_invoice(draft, row))]


def paid_to_another_vendor(draft: Draft) -> Planted:
    row = _sizeable(draft, lambda row: row["amount"] % 1)
    other = draft.pick()
    payee = {role: other[role] for role in ("vendor", "vendor_id", "bank_account") if role in other}
    return "same amount", [_paid_later(draft, row | payee, row["amount"], row.get("invoice"))]


def _digits(row: Payment) -> str:
    return str(int(row["amount"] * 100))


def _sizeable(draft: Draft, suits: Callable[[Payment], object] = bool) -> Payment:
    return draft.pick(
        lambda row: (
            row["amount"] >= draft.median and suits(row) and draft.days_after(row["date"], 3, 40)
        )
    )


def _same_or_next_invoice(draft: Draft, row: Payment) -> str | None:
    return draft.random.choice([row.get("invoice"), draft.next_number(row.get("invoice"))])


def _paid_later(draft: Draft, row: Payment, amount: Decimal, invoice: str | None) -> Payment:
    day = draft.random.choice(draft.days_after(row["date"], 3, 40))
    return draft.add(row, date=day, amount=amount, invoice=invoice)
