"""Schemes that show in who was paid, and where."""

from collections import Counter

from . import names
from .draft import Draft, NoRoom, Payment, cents
from .repeat_schemes import Planted, unused_vendor_number

_MERCHANTS = ["Electronics", "Takeaway", "Cinema", "Fashion", "Games", "Travel", "Sports"]
_PRIVATE = [("Casino", "7995"), ("Jewellers", "5944"), ("Day Spa", "7298"), ("Liquor", "5921")]


def shell_vendor(draft: Draft) -> Planted:
    random, limit = draft.random, float(draft.limit)
    model = draft.pick(lambda row: row["amount"] >= draft.median)
    vendor = new_vendor(draft, random.choice(["Consulting", "Solutions", "Supply", "Partners"]))
    form = random.choice(["round sums", "near the limit", "round and near the limit"])
    step = 10 ** (len(str(int(limit))) - 2)
    late = draft.days[int(len(draft.days) * random.uniform(0.4, 0.7)) :]
    first = random.choice([1, 101, 1001, random.randint(200, 9000)])
    rows: list[Payment] = []
    for number, day in enumerate(sorted(random.choices(late, k=random.randint(4, 9))), first):
        amount = limit * (
            random.uniform(0.85, 0.995) if "limit" in form else random.uniform(0.3, 2)
        )
        if "round" in form:
            amount = amount // step * step
        invoice = f"{number:04}" if "invoice" in draft.roles else None
        rows.append(draft.add(model | vendor, date=day, amount=cents(amount), invoice=invoice))
    return form, rows


def shared_details(draft: Draft) -> Planted:
    role = draft.random.choice(["bank_account", "address"])
    other, model = draft.pick(bool, role), draft.pick(bool, role)
    vendor = new_vendor(draft, "Trading") | {role: other[role]}
    return role.replace("_", " "), [
        draft.add(
            model | vendor,
            date=draft.random.choice(draft.days),
            amount=cents(float(draft.median) * draft.random.uniform(1, 6)),
            invoice=draft.next_number(model.get("invoice")),
        )
        for _ in range(draft.random.randint(1, 3))
    ]


def diverted_payment(draft: Draft) -> Planted:
    row = _settled(draft, "bank_account")
    row["bank_account"] = names.bank_account(draft.random)
    return "one payment", [row]


def miscoded_payment(draft: Draft) -> Planted:
    row = _settled(draft, "account")
    others = [other["account"] for other in draft.charges if other["account"] != row["account"]]
    if not any(others):
        raise NoRoom
    row["account"] = draft.random.choice([account for account in others if account])
    return "one payment", [row]


def card_burst(draft: Draft) -> Planted:
    random = draft.random
    uses = Counter(row.get("unit") for row in draft.charges)
    card = draft.pick(lambda row: uses[row["unit"]] >= 10, "unit", "category")
    days = draft.days_after(card["date"], 0, random.choice([1, 3, 6]))
    form = random.choice(["unknown merchants", "other cards' merchants"])
    known = {row["party"] for row in draft.charges if row["unit"] == card["unit"]}
    elsewhere = [row for row in draft.charges if row["party"] not in known and row["category"]]
    rows: list[Payment] = []
    for _ in range(random.randint(5, 9)):
        model = random.choice(elsewhere or [card])
        if form == "unknown merchants":
            model = model | new_vendor(draft, random.choice(_MERCHANTS))
        holder = {role: value for role, value in card.items() if role.startswith(("unit", "user"))}
        holder.pop("unit_price", None)
        amount = cents(float(draft.median) * random.uniform(0.5, 5))
        rows.append(draft.add(model | holder, date=random.choice(days), amount=amount))
    return form, rows


def private_merchant(draft: Draft) -> Planted:
    card = draft.pick(bool, "category", "vendor")
    trade, code = draft.random.choice(_PRIVATE)
    category = code if card["category"].isdigit() else trade
    amount = cents(float(draft.median) * draft.random.uniform(1, 8))
    model = card | new_vendor(draft, trade)
    return trade.lower(), [draft.add(model, category=category, amount=amount)]


def new_vendor(draft: Draft, trade: str) -> Payment:
    name = names.business_name(draft.random, trade)
    details = {
        "vendor": name.upper() if (draft.charges[0].get("vendor") or "").isupper() else name,
        "vendor_id": unused_vendor_number(draft),
        "bank_account": names.bank_account(draft.random),
        "address": names.address(draft.random),
    }
    return {role: value for role, value in details.items() if role in draft.roles}


def _settled(draft: Draft, role: str) -> Payment:
    def is_settled(row: Payment) -> bool:
        history = draft.history(row)
        same = len(history) >= 8 and all(other[role] == row[role] for other in history)
        return same and row["amount"] >= draft.median

    return draft.pick(is_settled, role)
