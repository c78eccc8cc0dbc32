"""Schemes that show as a change in what a vendor is paid, or as a vendor that should not be."""

from datetime import date
from statistics import median

from .draft import Draft, NoRoom, Payment, cents
from .party_schemes import new_vendor
from .repeat_schemes import VARIANT_NAMES, Planted

_TRADES = ["Services", "Maintenance", "Logistics", "Associates", "Contracting"]
_LOOKALIKE_FORMS = ["word added", "letter dropped", "letters swapped"]


def escalating_vendor(draft: Draft) -> Planted:
    random = draft.random
    model = draft.pick() | new_vendor(draft, random.choice(_TRADES))
    days = sorted(random.choices(_later_days(draft, 0.25, 0.6), k=random.randint(5, 10)))
    first, rise = float(draft.median) * random.uniform(0.5, 3), random.uniform(5, 25)
    amounts = [
        first * rise ** (n / (len(days) - 1)) * random.uniform(0.9, 1.1) for n in range(len(days))
    ]
    return "5 to 25 times", _bills(draft, model, days, amounts)


def dormant_vendor(draft: Draft) -> Planted:
    random, late = draft.random, _later_days(draft, 0.75, 0.9)

    def is_dormant(row: Payment) -> bool:
        history = draft.history(row)
        return len(history) >= 2 and all((late[0] - old["date"]).days >= 120 for old in history)

    model = draft.pick(is_dormant)
    usual = max(_usual(draft, model), float(draft.median))
    days = sorted(random.choices(late, k=random.randint(2, 5)))
    amounts = [usual * random.uniform(1.5, 6) for _ in days]
    return "larger bills", _bills(draft, model, days, amounts)


def raised_level(draft: Draft) -> Planted:
    start = _later_days(draft, 0.55, 0.8)[0]

    def since(row: Payment) -> list[Payment]:
        return [other for other in draft.history(row) if other["date"] >= start]

    def is_steady(row: Payment) -> bool:
        amounts = sorted(other["amount"] for other in draft.history(row))
        steady = amounts[len(amounts) * 3 // 4] <= 2 * amounts[len(amounts) // 4]
        sizeable = _usual(draft, row) >= draft.median
        return steady and sizeable and 3 <= len(since(row)) <= len(amounts) - 5

    rows = since(draft.pick(lambda row: len(draft.history(row)) <= 80 and is_steady(row)))
    factor = draft.random.uniform(1.6, 4)
    for row in rows:
        row["amount"] = cents(float(row["amount"]) * factor)
    return "1.6 to 4 times", rows


def quickened_pace(draft: Draft) -> Planted:
    random, late = draft.random, _later_days(draft, 0.8, 0.9)
    model = draft.pick(
        lambda row: 5 <= len(draft.history(row)) <= 30 and _usual(draft, row) >= draft.median
    )
    days = sorted(random.choices(late, k=max(len(draft.history(model)), 8)))
    amounts = [_usual(draft, model) * random.uniform(0.7, 1.4) for _ in days]
    return "ordinary bills", _bills(draft, model, days, amounts)


def lookalike_vendor(draft: Draft) -> Planted:
    random = draft.random
    real = draft.pick(
        lambda row: (
            len(draft.history(row)) >= 6
            and len(row["vendor"]) >= 10
            and _usual(draft, row) >= draft.median
        ),
        "vendor",
    )
    form = random.choice(_LOOKALIKE_FORMS)
    model = real | new_vendor(draft, "") | {"vendor": VARIANT_NAMES[form](real["vendor"])}
    days = sorted(random.choices(_later_days(draft, 0.3, 0.8), k=random.randint(1, 4)))
    amounts = [_usual(draft, real) * random.uniform(0.8, 3) for _ in days]
    return form, _bills(draft, model, days, amounts)


def under_unknown_ceiling(draft: Draft) -> Planted:
    random, limit = draft.random, float(draft.limit)
    ceilings = [step * 10**power for power in range(2, 10) for step in (1, 2, 2.5, 5)]
    ceiling = random.choice([each for each in ceilings if limit < each <= 20 * limit])
    model = draft.pick(lambda row: row["amount"] >= draft.median)
    form = random.choice(["new vendor", "known vendor"])
    if form == "new vendor":
        model = model | new_vendor(draft, random.choice(_TRADES))
    days = sorted(random.choices(_later_days(draft, 0, 0.7), k=random.randint(5, 14)))
    least = random.choice([0.8, 0.9, 0.97])
    return form, _bills(draft, model, days, [ceiling * random.uniform(least, 0.999) for _ in days])


def large_stranger(draft: Draft) -> Planted:
    random = draft.random
    model = draft.pick() | new_vendor(draft, random.choice(_TRADES))
    amounts = sorted(row["amount"] for row in draft.charges)
    large = float(amounts[int(len(amounts) * random.uniform(0.995, 0.9995))])
    day = random.choice(_later_days(draft, 0.3, 0.8))
    return "one payment", _bills(draft, model, [day], [large * random.uniform(1, 2)])


def _usual(draft: Draft, row: Payment) -> float:
    return float(median(other["amount"] for other in draft.history(row)))


def _later_days(draft: Draft, least: float, most: float) -> list[date]:
    """The book's days from a point between these shares of its payments."""
    if not draft.charges:
        raise NoRoom
    dates = sorted(row["date"] for row in draft.charges)
    start = dates[int(len(dates) * draft.random.uniform(least, most))]
    return [day for day in draft.days if day >= start]


def _bills(draft: Draft, model: Payment, days: list[date], amounts: list[float]) -> list[Payment]:
    rows: list[Payment] = []
    invoice = model.get("invoice")
    for day, amount in zip(days, amounts, strict=True):
        invoice = draft.next_number(invoice)
        rows.append(draft.add(model, date=day, amount=cents(amount), invoice=invoice))
    return rows
