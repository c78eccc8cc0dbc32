"""Ways of paying one bill twice."""

from collections.abc import Callable
from itertools import pairwise
from random import Random

from .draft import Draft, Payment

Planted = tuple[str, list[Payment]]  # the form, and the rows

ALTERED_INVOICES: dict[str, Callable[[str], str]] = {
    "letter added": lambda number: number + "A",
    "suffix added": lambda number: number + "-1",
    "prefix added": lambda number: "INV" + number,
    "zero added": lambda number: "0" + number,
    "punctuation added": lambda number: f"{number[:2]}-{number[2:]}",
    "digits swapped": lambda number: number[:-3] + number[-2] + number[-3] + number[-1],
    "digit dropped": lambda number: number[:1] + number[2:],
}
VARIANT_NAMES: dict[str, Callable[[str], str]] = {
    "legal form added": lambda name: name + " Inc.",
    "word added": lambda name: name + " Services",
    "capitals": lambda name: name.swapcase().replace(" ", "  ", 1) + ".",
    "cut short": lambda name: name[: max(6, len(name) * 3 // 4)],
    "letter dropped": lambda name: name[: len(name) // 2] + name[len(name) // 2 + 1 :],
    "letters swapped": lambda name: name[:2] + name[3] + name[2] + name[4:],
}


def paid_again(draft: Draft) -> Planted:
    forms = [("same day", (0, 0)), *[("within a week", (1, 7))] * 2, ("weeks later", (8, 25))]
    if "invoice" in draft.roles:
        forms.append(("months later", (35, 150)))
    form, gap = draft.random.choice(forms)
    return form, [_copy(draft, gap)]


def altered_invoice(draft: Draft) -> Planted:
    copy = _copy(draft, (1, 60), lambda row: len(row["invoice"]) >= 4, "invoice")
    return _alter(draft.random, copy, "invoice", ALTERED_INVOICES), [copy]


def second_vendor(draft: Draft) -> Planted:
    if "vendor" not in draft.roles:
        copy = _copy(draft, (1, 30), bool, "vendor_id", "invoice")
        form = "second vendor number"
    else:
        copy = _copy(draft, (1, 20), lambda row: len(row["vendor"]) >= 8, "vendor")
        form = _alter(draft.random, copy, "vendor", VARIANT_NAMES)
    copy["vendor_id"] = unused_vendor_number(draft)
    return form, [copy]


def extra_instalment(draft: Draft) -> Planted:
    def is_instalment(row: Payment) -> bool:
        days = sorted(o["date"] for o in draft.history(row) if o["amount"] == row["amount"])
        gaps = [(later - earlier).days for earlier, later in pairwise(days)]
        monthly = len(gaps) >= 3 and all(24 <= gap <= 38 for gap in gaps)
        return monthly and bool(draft.days_after(row["date"], 2, 20))

    row = draft.pick(is_instalment)
    day = draft.random.choice(draft.days_after(row["date"], 2, 20))
    return "monthly", [draft.add(row, date=day, invoice=draft.next_number(row.get("invoice")))]


def unused_vendor_number(draft: Draft) -> str | None:
    used = {row.get("vendor_id") for row in draft.payments}
    number = draft.random.choice(draft.charges).get("vendor_id")
    while number and number in used:
        number = draft.next_number(number)
    return number


def _copy(
    draft: Draft, gap: tuple[int, int], suits: Callable[[Payment], object] = bool, *roles: str
) -> Payment:
    row = draft.pick(
        lambda row: (
            row["amount"] >= draft.median and suits(row) and draft.days_after(row["date"], *gap)
        ),
        *roles,
    )
    return draft.add(row, date=draft.random.choice(draft.days_after(row["date"], *gap)))


def _alter(random: Random, row: Payment, role: str, ways: dict[str, Callable[[str], str]]) -> str:
    form = random.choice([form for form, way in ways.items() if way(row[role]) != row[role]])
    row[role] = ways[form](row[role])
    return form
