"""A made-up furniture maker's year of payments, with a few schemes planted in it."""

import csv
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from . import names
from .contracts import Contracted, add_contracts
from .draft import Draft, Payment, cents
from .lookalikes import add_lookalikes
from .planter import plant
from .scheme import Scheme
from .trades import CONTRACTS, MERCHANTS, SERVICES, SUPPLIERS

APPROVAL_LIMIT = Decimal(5000)
HEADERS = {
    "date": "Date",
    "vendor": "Vendor",
    "vendor_id": "Vendor ID",
    "invoice": "Invoice Number",
    "description": "Description",
    "account": "GL Account",
    "unit": "Cost Centre",
    "category": "Merchant Category",
    "quantity": "Quantity",
    "unit_price": "Unit Price",
    "amount": "Amount",
    "currency": "Currency",
    "bank_account": "Bank Account",
    "address": "Vendor Address",
}
_YEAR = [date(2025, 1, 1) + timedelta(days) for days in range(365)]
_WORKDAYS = [day for day in _YEAR[1:] if day.weekday() < 5]
_DEPARTMENTS = ["Workshop", "Assembly", "Finishing", "Dispatch", "Sales", "Office"]
_SITE_SIZE = 50_000  # a larger company is several sites, so that memory stays flat


def write_company(
    path: Path, seed: int = 0, size: int = 3000, each: int = 1, lookalikes: bool = False
) -> list[Scheme]:
    """Write about `size` payments as CSV, with `each` of every scheme, and return the schemes.

    The book always holds innocent look-alikes; `lookalikes` adds them to what is returned.
    """
    random = Random(seed)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerow(HEADERS.values())
        draft = Draft(_site(random, 0, min(size, _SITE_SIZE)), APPROVAL_LIMIT, random)
        innocent = add_lookalikes(draft)
        plant(draft, each)
        marked = draft.write(file, list(HEADERS))
        for site, done in enumerate(range(_SITE_SIZE, size, _SITE_SIZE), start=1):
            payments = _site(random, site, min(size - done, _SITE_SIZE))
            csv.writer(file).writerows([row.get(role) for role in HEADERS] for row in payments)
    return marked if lookalikes else marked[innocent:]


def write_company_with_contracts(
    path: Path, folder: Path, seed: int
) -> list[tuple[Contracted, Scheme]]:
    """An honest book, but for a few payments that their vendors' contracts decide."""
    random = Random(seed)
    draft = Draft(_site(random, 0, 800), APPROVAL_LIMIT, random)
    contracted = add_contracts(draft, folder)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerow(HEADERS.values())
        return list(zip(contracted, draft.write(file, list(HEADERS)), strict=True))


def _site(random: Random, site: int, size: int) -> list[Payment]:
    vendors = _vendors(random, site, words=1 if size <= 5000 and not site else 2)
    payments: list[Payment] = []
    for contract in CONTRACTS * (1 + size // 10_000):
        payments += _monthly_bills(random, next(vendors), *contract)
    while len(payments) < size * 0.75:
        payments += _invoices(random, next(vendors), most=max(size // 25, 12))
    cards = [f"Card {site}{number:03}" for number in range(101, 104 + size // 600)]
    merchants = [(next(vendors), *kind) for kind in MERCHANTS * len(cards)]
    haunts = {card: random.sample(merchants, 7) for card in cards}
    while len(payments) < size:
        card = random.choice(cards)
        choice = haunts[card] if random.random() < 0.96 else merchants
        vendor, trade, account, category, description, typical = random.choice(choice)
        payments.append(
            _named(vendor, trade)
            | {"date": random.choice(_WORKDAYS), "unit": card, "category": category}
            | {"account": account, "description": description, "invoice": None}
            | {"amount": cents(typical * random.lognormvariate(0, 0.4))}
            | {"vendor_id": None, "bank_account": None, "address": None}
        )
    return payments


def _vendors(random: Random, site: int, words: int) -> Iterator[Payment]:
    taken: set[str] = set()
    while True:
        name = names.business_name(random, "{}", words)
        if (place := name.partition(" {}")[0]) not in taken:
            taken.add(place)
            yield dict.fromkeys(HEADERS) | {
                "vendor": name,
                "vendor_id": f"V{site + 1}{len(taken) * 7:05}",
                "bank_account": names.bank_account(random),
                "address": names.address(random),
                "currency": "USD",
                "unit": random.choice(_DEPARTMENTS),
            }


def _named(vendor: Payment, trade: str) -> Payment:
    name = vendor["vendor"].format(trade)
    return vendor | {"vendor": name, "party": name}


def _invoice_numbers(random: Random) -> Iterator[str]:
    prefix, number = random.choice(["", "", "INV-", "SI", "25/"]), random.randint(1000, 800_000)
    while True:
        number += random.randint(4, 160)
        yield f"{prefix}{number}"


def _monthly_bills(
    random: Random,
    vendor: Payment,
    trade: str,
    account: str,
    description: str,
    amount: float,
    spread: float,
) -> Iterator[Payment]:
    numbers, due = _invoice_numbers(random), random.randint(1, 25)
    for month in range(1, 13):
        day = next(day for day in _WORKDAYS if day >= date(2025, month, due))
        yield _named(vendor, trade) | {
            "date": day,
            "invoice": next(numbers),
            "account": account,
            "description": f"{description}, {day:%B}",
            "amount": cents(amount * random.lognormvariate(0, spread)),
        }


def _invoices(random: Random, vendor: Payment, most: int) -> Iterator[Payment]:
    trade, (account, goods) = random.choice([*SUPPLIERS.items(), *SERVICES.items()])
    vendor, numbers = _named(vendor, trade) | {"account": account}, _invoice_numbers(random)
    level, order = random.uniform(0.8, 1.25), random.uniform(8, 45)
    count = min(int(random.lognormvariate(2.4, 1.1)) + 1, most)
    for day in sorted(random.choices(_WORKDAYS, k=count)):
        description, price = random.choice(list(goods.items()))
        row: Payment = vendor | {"date": day, "invoice": next(numbers), "description": description}
        if trade in SUPPLIERS:
            quantity = round(order * random.lognormvariate(0, 0.55)) + 1
            unit_price = cents(price * level * (1.04 if day.month > 6 else 1))
            row |= {"quantity": quantity, "unit_price": unit_price, "amount": quantity * unit_price}
        else:
            row["amount"] = cents(price * level * random.lognormvariate(0, 0.5))
        yield row
        if random.random() < 0.015:
            yield row | {
                "date": min(day + timedelta(7), _WORKDAYS[-1]),
                "invoice": f"CN{random.randint(1000, 9999)}",
                "description": f"Credit note for {row['invoice']}",
                "amount": -cents(float(row["amount"]) * random.uniform(0.05, 0.4)),
                "quantity": None,
                "unit_price": None,
            }
