"""The honest records of the made-up company, with the look-alikes that real ones have."""

import csv
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from .. import names
from ..company import HEADERS, write_company

Record = dict[str, Any]
YEAR_START, YEAR_END = date(2025, 1, 1), date(2025, 12, 31)
FIRST_NAMES = "Ada Ben Cora Dev Elin Femi Gwen Hugo Ines Jon Kira Liam Mei Noor Owen Pia Ravi Sara"
SURNAMES = """Abbott Baptiste Castillo Dunmore Eriksen Fournier Gallagher Hosseini Iwasaki Jansen
Kowalski Lindqvist Mensah Novak Okafor Petrov Quinlan Rahman Sandoval Tierney Varga Whitlock"""


@dataclass
class Client:
    random: Random
    tables: defaultdict[str, list[Record]] = field(default_factory=lambda: defaultdict(list))
    marks: list[tuple[str, list[Record]]] = field(default_factory=lambda: [])
    taken: set[str] = field(default_factory=set[str])  # vendors that a scheme or look-alike uses

    def days(self, least: int, most: int) -> timedelta:
        return timedelta(self.random.randint(least, most))

    def phone(self) -> str:
        return f"0{self.random.randint(1130, 1999)} {self.random.randint(100_000, 999_999)}"

    def bills_of(self, vendor: Record) -> list[Record]:
        return [row for row in vendor["bills"] if row["amount"] > 0]

    def pick_vendor(self, fewest: int = 2, with_goods: bool = False) -> Record:
        """One that nothing else uses."""
        vendor = self.random.choice(
            [
                vendor
                for vendor in self.tables["vendors"]
                if vendor["vendor_id"] not in self.taken and len(self.bills_of(vendor)) >= fewest
                if not with_goods or all(row.get("order") for row in self.bills_of(vendor))
            ]
        )
        self.taken.add(vendor["vendor_id"])
        return vendor

    def add_vendor(self, trade: str, **details: object) -> Record:
        vendor: Record = {
            "vendor_id": f"V9{len(self.tables['vendors']):05}",
            "vendor": names.business_name(self.random, trade, 2),
            "bank_account": names.bank_account(self.random),
            "address": names.address(self.random),
            "phone": self.phone(),
            "tax_id": f"GB{self.random.randrange(10**8, 10**9)}",
            "status": "Active",
            "created": YEAR_START - self.days(400, 3000),
            "bills": [],
        } | details
        self.tables["vendors"].append(vendor)
        return vendor


def honest_client(random: Random, seed: int, size: int, each: int) -> Client:
    """Its payments hold `each` of the schemes that need no other table."""
    client = Client(random)
    _add_payments(client, seed, size, each)
    _add_staff(client)
    _add_vendors(client)
    _add_orders(client)
    _add_lookalikes(client)
    _add_last_year(client, seed, size)
    return client


def _company(
    seed: int, size: int, each: int
) -> tuple[list[Record], list[tuple[str, list[Record]]]]:
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "book.csv")
        schemes = write_company(path, seed, size, each)
        with path.open(encoding="utf-8", newline="") as file:
            rows: list[Record] = list(csv.DictReader(file, list(HEADERS)))[1:]
    for row in rows:
        row["date"] = date.fromisoformat(row["date"])
        row |= {
            name: Decimal(row[name]) for name in ("amount", "quantity", "unit_price") if row[name]
        }
    return rows, [(scheme.name, [rows[line - 2] for line in scheme.lines]) for scheme in schemes]


def _add_payments(client: Client, seed: int, size: int, each: int) -> None:
    client.tables["lines"], client.marks = _company(seed, size, each)
    client.taken = {row["vendor_id"] for _, rows in client.marks for row in rows}


def _add_staff(client: Client) -> None:
    random = client.random
    people = [(first, last) for first in FIRST_NAMES.split() for last in SURNAMES.split()]
    for number, (first, last) in enumerate(random.sample(people, 60), 1):
        client.tables["staff"].append(
            {
                "staff_id": f"E{number:03}",
                "name": f"{first} {last}",
                "user": f"{first}.{last}".lower(),
                "bank_account": names.bank_account(random),
                "address": names.address(random),
                "phone": client.phone(),
                "joined": YEAR_START - client.days(100, 4000),
                "left": YEAR_START + client.days(60, 240) if number % 12 == 0 else None,
            }
        )
    staff = client.tables["staff"]
    for row in client.tables["lines"]:
        clerks = [c for c in (*staff[:4], staff[11]) if not c["left"] or c["left"] > row["date"]]
        row["user"], row["approver"] = (
            random.choice(clerks)["user"],
            random.choice(staff[4:8])["user"],
        )


def _add_vendors(client: Client) -> None:
    vendors: dict[str, Record] = {}
    for row in client.tables["lines"]:
        if row["vendor_id"]:
            if row["vendor_id"] not in vendors:
                known = {
                    name: row[name] for name in ("vendor_id", "vendor", "bank_account", "address")
                }
                vendors[row["vendor_id"]] = client.add_vendor("", **known)
            vendors[row["vendor_id"]]["bills"].append(row)


def _add_orders(client: Client) -> None:
    """Goods are ordered and received, often in two deliveries. Services are neither."""
    for vendor in client.tables["vendors"]:
        prices: dict[tuple[str, bool], Record] = {}
        for row in client.bills_of(vendor):
            if not row["quantity"]:
                continue
            goods = {
                name: row[name] for name in ("vendor_id", "vendor", "description", "unit_price")
            }
            later = row["date"].month > 6
            valid = {"valid_from": date(2025, 7, 1) if later else YEAR_START}
            price = prices.setdefault((row["description"], later), goods | valid)
            row["order_number"] = f"PO-{len(client.tables['orders']) + 40_001}"
            order: Record = goods | {
                "order_number": row["order_number"],
                "quantity": row["quantity"],
            }
            order |= {"date": row["date"] - client.days(12, 30), "unit_price": price["unit_price"]}
            first = row["quantity"] // 2 if client.random.random() < 0.3 else 0
            deliveries = [
                order | {"quantity": part, "date": order["date"] + client.days(2, 11)}
                for part in (first, row["quantity"] - first)
                if part
            ]
            for delivery in deliveries:
                delivery["receipt"] = f"GRN{len(client.tables['receipts']) + 7001}"
                client.tables["receipts"].append(delivery)
            client.tables["orders"].append(order)
            row |= {"order": order, "deliveries": deliveries, "price": price}
        client.tables["prices"] += prices.values()


def _add_lookalikes(client: Client) -> None:
    random, staff = client.random, client.tables["staff"]
    block = names.address(random)
    for _ in range(8):  # an office block, and old records that are blocked and left alone
        client.add_vendor("Partners", address=block)
        client.add_vendor("Trading", status="Blocked")
    staff[20]["address"] = staff[21]["address"]  # a couple
    street = staff[22]["address"].partition(",")[0]
    client.add_vendor("Joinery", address=f"{street}, Farborough")
    client.add_vendor("Glass", address=f"1{staff[23]['address']}")
    moved = client.pick_vendor(8)  # to another bank, early in the year
    old = names.bank_account(random)
    for row in moved["bills"][:3]:
        row["bank_account"] = old
    new = client.pick_vendor()
    new["created"] = new["bills"][0]["date"] - client.days(35, 60)


def _add_last_year(client: Client, seed: int, size: int) -> None:
    """The same business a year earlier, at other amounts and without the schemes."""
    accounts = {
        v["vendor_id"]: v["bills"][0]["bank_account"]
        for v in client.tables["vendors"]
        if v["bills"]
    }
    opened = {v["vendor_id"] for v in client.tables["vendors"] if v["created"].year > 2023}
    for row in _company(seed, size, 0)[0]:
        if row["vendor_id"] in opened:
            continue
        row["date"] -= timedelta(364) if row["date"] < YEAR_END else timedelta(365)
        row["invoice"] = row["invoice"][::-1]
        row["bank_account"] = accounts.get(row["vendor_id"], row["bank_account"])
        if row["quantity"]:
            row["quantity"] = round(row["quantity"] * Decimal(client.random.uniform(0.6, 1.3))) + 1
            row["unit_price"] = round(row["unit_price"] * Decimal("0.96"), 2)
            row["amount"] = row["quantity"] * row["unit_price"]
        else:
            row["amount"] = round(row["amount"] * Decimal("0.95"), 2)
        client.tables["history"].append(row)
