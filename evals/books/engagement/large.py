"""A large company's payments, vendors and staff, for timing the match between them."""

import csv
from pathlib import Path
from random import Random

from .. import names
from ..company import write_company
from .client import FIRST_NAMES, Client


def write_large(folder: Path, payments: int, vendors: int, staff: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_company(folder / "payments.csv", size=payments)
    client = Client(Random("large"))
    with (folder / "payments.csv").open(encoding="utf-8", newline="") as file:
        paid = {row["Vendor ID"]: row for row in csv.DictReader(file) if row["Vendor ID"]}
    for number, row in paid.items():
        details = {"bank_account": row["Bank Account"], "address": row["Vendor Address"]}
        client.add_vendor("", vendor_id=number, vendor=row["Vendor"], **details)
    for number in range(len(paid), vendors):
        client.add_vendor("Trading", vendor_id=f"W{number}")
    people = [
        {
            "employee_id": f"E{number}",
            "name": f"{client.random.choice(FIRST_NAMES.split())} "
            + names.business_name(client.random, "").split()[0],
            "bank_account": names.bank_account(client.random),
            "address": names.address(client.random),
            "phone": client.phone(),
        }
        for number in range(staff)
    ]
    for name, rows in (("vendors", client.tables["vendors"]), ("staff", people)):
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            fields = [field for field in rows[0] if field != "bills"]
            writer = csv.DictWriter(file, fields, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
