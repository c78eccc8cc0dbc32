"""Schemes that show only when two tables are compared. Each returns the rows that give it away."""

from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal

from .. import names
from .client import YEAR_START, Client, Record
from .ledgers import bank

Plant = Callable[[Client], list[Record]]


def plant(client: Client, schemes: dict[str, Plant], each: int) -> None:
    for _ in range(each):
        for name, scheme in schemes.items():
            if rows := scheme(client):
                client.marks.append((name, rows))


def _sum(client: Client) -> Decimal:
    return Decimal(client.random.randint(90_000, 480_000)).scaleb(-2)


def _weekday(day: date) -> date:
    return day - timedelta(max(day.weekday() - 4, 0))


def _pay(client: Client, vendor: Record, times: int = 3, **changes: object) -> list[Record]:
    model = client.random.choice(
        [r for r in client.tables["lines"] if r["vendor_id"] and not r["quantity"]]
    )
    first = YEAR_START + client.days(40, 200)
    rows = [
        {name: model[name] for name in ("account", "unit", "currency", "approver")}
        | {"user": client.tables["staff"][0]["user"]}
        | {name: vendor[name] for name in ("vendor_id", "vendor", "bank_account", "address")}
        | {
            "date": _weekday(first + month * client.days(25, 35)),
            "amount": _sum(client),
            "quantity": "",
        }
        | {"invoice": str(client.random.randint(10_000, 99_999)), "description": "Site services"}
        | changes
        for month in range(times)
    ]
    client.tables["lines"] += rows
    client.taken.add(vendor["vendor_id"])
    return rows


def _employee(client: Client) -> Record:
    person = client.random.choice(
        [
            p
            for p in client.tables["staff"][24:]
            if p["staff_id"] not in client.taken and not p["left"]
        ]
    )
    client.taken.add(person["staff_id"])
    return person


def _retyped(person: Record, detail: str) -> str:
    value: str = person[detail]
    if detail == "bank_account":
        return f"{value[:2]}-{value[2:4]}-{value[4:6]} {value[7:]}"
    if detail == "phone":
        return f"+44 {value[1:].replace(' ', '')}"
    return value.upper().replace("ROAD", "RD.").replace("STREET", "ST").replace("LANE", "LN")


def unlisted_vendor(client: Client) -> list[Record]:
    vendor = client.add_vendor("Logistics")
    client.tables["vendors"].pop()
    return _pay(client, vendor | {"vendor_id": f"V8{client.random.randint(10_000, 99_999)}"})


def blocked_vendor(client: Client) -> list[Record]:
    vendor = client.add_vendor("Haulage", status="Blocked")
    return [*_pay(client, vendor, 2), vendor]


def just_created(client: Client) -> list[Record]:
    vendor = client.add_vendor("Contracts")
    rows = _pay(client, vendor, 1)
    vendor["created"] = rows[0]["date"] - client.days(0, 2)
    return [*rows, vendor]


def twin_records(detail: str) -> Plant:
    def twins(client: Client) -> list[Record]:
        first = client.pick_vendor()
        written = first[detail][2:] if detail == "tax_id" else _retyped(first, detail)
        second = client.add_vendor("Supplies", **{detail: written})
        return [*_pay(client, second), *first["bills"], second]

    return twins


def diverted_payment(client: Client) -> list[Record]:
    vendor = client.pick_vendor(4)
    row = client.bills_of(vendor)[-2]
    row["bank_account"] = names.bank_account(client.random)
    return [row, vendor]


def employee_vendor(detail: str) -> Plant:
    def owned(client: Client) -> list[Record]:
        person = _employee(client)
        shared = (
            {"vendor": f"{person['name']} Consulting"}
            if detail == "name"
            else {detail: _retyped(person, detail)}
        )
        vendor = client.add_vendor("Associates", **shared)
        handled = {"approver": person["user"]} if detail in ("name", "bank_account") else {}
        return [*_pay(client, vendor, 3, **handled), vendor, person]

    return owned


def two_steps(client: Client) -> list[Record]:
    person = _employee(client)
    near = client.add_vendor("Holdings", address=_retyped(person, "address"))
    far = client.add_vendor("Projects", bank_account=near["bank_account"])
    return [*_pay(client, far), far, person]


def after_leaving(client: Client) -> list[Record]:
    person = _employee(client)
    person["left"] = date(2025, 2, 14)
    rows = client.bills_of(client.pick_vendor(6))[-2:]
    for row in rows:
        row["approver"] = person["user"]
    return [*rows, person]


def _ordered_bill(client: Client) -> Record:
    bills = client.bills_of(client.pick_vendor(5, with_goods=True))
    return max(bills[:-1], key=lambda row: row["amount"])


def no_order(client: Client) -> list[Record]:
    row = _ordered_bill(client)
    row["order_number"] = client.random.choice(["", f"PO-9{client.random.randint(1000, 9999)}"])
    return [row]


def late_order(client: Client) -> list[Record]:
    row = _ordered_bill(client)
    row["order"]["date"] = row["date"] + client.days(3, 20)
    return [row, row["order"]]


def over_ordered(client: Client) -> list[Record]:
    row = _ordered_bill(client)
    row["order"]["quantity"] = row["quantity"] * 7 // 10
    return [row, row["order"]]


def over_received(client: Client) -> list[Record]:
    row = _ordered_bill(client)
    row["deliveries"][-1]["quantity"] -= row["quantity"] // 4 + 1
    return [row, *row["deliveries"]]


def overpriced(client: Client) -> list[Record]:
    """The order was raised at the higher price too, so only the price list shows it."""
    row = _ordered_bill(client)
    row["order"]["unit_price"] = row["unit_price"] = round(row["unit_price"] * Decimal("1.15"), 2)
    row["amount"] = row["unit_price"] * row["quantity"]
    return [row, row["price"]]


def unrecorded_withdrawal(client: Client) -> list[Record]:
    payee = names.business_name(client.random, "").upper()
    return [bank(client, YEAR_START + client.days(20, 330), f"TRANSFER {payee}", -_sum(client))]


def _banked_singly(client: Client) -> Record:
    rows = client.tables["journal"][1::2] or client.tables["lines"]
    rows = [
        r for r in rows if r.get("banked") and 1 < r["date"].month < 11 and abs(r["amount"]) > 900
    ]
    row = client.random.choice([r for r in rows if r.get("vendor_id") not in {None, *client.taken}])
    client.taken.add(row["vendor_id"])
    return row


def never_banked(client: Client) -> list[Record]:
    row = _banked_singly(client)
    client.tables["bank"] = [line for line in client.tables["bank"] if line is not row["banked"]]
    return [row]


def missing_entry(client: Client) -> list[Record]:
    if not client.tables["journal"]:
        return []
    entry = _banked_singly(client)["entry"]
    accounts = [line["account"] for line in client.tables["journal"] if line["entry"] == entry]
    client.tables["journal"] = [line for line in client.tables["journal"] if line["entry"] != entry]
    return [row for row in client.tables["trial_balance"] if row["account"] == accounts[0]]


RECORD_SCHEMES: dict[str, Plant] = {
    "unlisted vendor": unlisted_vendor,
    "blocked vendor": blocked_vendor,
    "vendor created just before": just_created,
    "two records, one bank account": twin_records("bank_account"),
    "two records, one tax id": twin_records("tax_id"),
    "two records, one address": twin_records("address"),
    "account not on the list": diverted_payment,
    "employee's bank account": employee_vendor("bank_account"),
    "employee's address": employee_vendor("address"),
    "employee's phone": employee_vendor("phone"),
    "employee's name": employee_vendor("name"),
    "employee at two steps": two_steps,
    "approved after leaving": after_leaving,
    "no order": no_order,
    "order after its invoice": late_order,
    "more than ordered": over_ordered,
    "more than received": over_received,
    "above the agreed price": overpriced,
}
LEDGER_SCHEMES: dict[str, Plant] = {
    "unrecorded withdrawal": unrecorded_withdrawal,
    "never left the bank": never_banked,
    "missing entry": missing_entry,
}
