"""A year of a small wholesaler's journal, with nothing wrong in it.

It holds the innocent look-alikes: rent, a fixed-price service, accruals that reverse every month,
opening balances, voided and reissued bills, a night batch, and a shop that opens at weekends.
"""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from .draft import cents
from .journal_files import Entry, Posting, write_entries
from .names import business_name

YEAR = 2024
BANK, DEBTORS, CREDITORS = "Assets:Bank", "Assets:Receivables", "Liabilities:Payables"
ACCRUALS, TAX = "Liabilities:Accruals", "Liabilities:SalesTax"
KEYED_BY = {
    "Purchases": ["amara", "jonas"],
    "Sales": ["mei"],
    "Bank": ["tomas"],
    "Manual": ["ruth"],
    "Till": ["BATCH"],
    "Payroll": ["BATCH"],
}
SUPPLIERS = [  # trade, account, what a bill is for, its median, how many suppliers
    ("Foods", "Expenses:Goods", "Goods for resale", 2600, 8),
    ("Packaging", "Expenses:Packaging", "Cartons and wrap", 520, 2),
    ("Haulage", "Expenses:Freight", "Deliveries", 780, 3),
    ("Stationers", "Expenses:Office", "Office supplies", 110, 2),
    ("Engineering", "Expenses:Repairs", "Repairs and servicing", 640, 2),
    ("Media", "Expenses:Advertising", "Advertising", 900, 1),
]
MONTHLY_BILLS = [  # trade, account, what it is for, amount, how much that varies, day
    ("Estates", "Expenses:Rent", "Warehouse rent", 6500, 0, 1),
    ("Assurance", "Expenses:Insurance", "Insurance instalment", 812.4, 0, 5),
    ("Energy", "Expenses:Power", "Electricity", 1450, 0.15, 12),
    ("Telecom", "Expenses:Telephone", "Telephone and internet", 286, 0.05, 18),
]


def write_journal(path: Path, seed: int) -> None:
    """Write the journal as Beancount when the path ends in `.beancount`, and else as CSV."""
    business = _Business(Random(seed))
    business.open_books()
    business.buy()
    business.sell()
    for month in range(1, 13):
        business.close_month(month)
    entries = sorted(business.entries, key=lambda entry: entry.posted_at or datetime.min)
    for number, entry in enumerate(entries, start=10001):
        entry.number = number
    write_entries(entries, path)


def weekday_from(day: date) -> date:
    return day + timedelta(days=7 - day.weekday()) if day.weekday() > 4 else day


def month_end(day: date) -> date:
    return (day.replace(day=28) + timedelta(days=4)).replace(day=1) - timedelta(days=1)


class _Business:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.entries: list[Entry] = []
        self.days = [date(YEAR, 1, 1) + timedelta(days=count) for count in range(366)]
        self.weekdays = [day for day in self.days if day.weekday() < 5]
        self.providers = {bill[0]: business_name(random, bill[0]) for bill in MONTHLY_BILLS}

    def post(
        self,
        day: date,
        source: str,
        text: str,
        lines: dict[str, Decimal],
        against: str,
        vendor: str | None = None,
        invoice: str | None = None,
    ) -> None:
        if day > date(YEAR + 1, 1, 20):
            return
        user = self.random.choice(KEYED_BY[source])
        if user == "BATCH":
            keyed = datetime.combine(day + timedelta(days=1), time(2, self.random.randrange(9)))
        else:
            delay = timedelta(days=self.random.choice([0, 0, 0, 0, 1, 1, 2, 4]))
            clock = timedelta(seconds=int(self.random.triangular(7.5, 18.5, 11) * 3600))
            keyed = datetime.combine(weekday_from(day + delay), time()) + clock
        approver = {"BATCH": "BATCH", "ruth": "daniel"}.get(user, "ruth")
        lines = lines | {against: -sum(lines.values(), Decimal(0))}
        postings = [Posting(account, amount, text, "USD") for account, amount in lines.items()]
        self.entries.append(Entry(day, postings, vendor, source, invoice, user, approver, keyed))

    def about(self, median: float, spread: float) -> Decimal:
        return cents(median * self.random.lognormvariate(0, spread))

    def later(self, day: date, least: int, most: int) -> date:
        return weekday_from(day + timedelta(days=self.random.randint(least, most)))

    def open_books(self) -> None:
        balances = {BANK: self.about(180_000, 0.2), "Assets:Equipment": self.about(240_000, 0.2)}
        self.post(self.days[0], "Manual", "Opening balances", balances, "Equity:Capital")
        for text, account, median in [
            ("Forklift, order 5521", "Assets:Equipment", 18_000),
            ("Annual accounts fee", "Expenses:Professional", 7_400),
            ("Corporation tax for last year", "Expenses:Tax", 21_000),
        ]:
            day = self.random.choice(self.weekdays)
            self.post(day, "Bank", text, {account: self.about(median, 0.2)}, BANK)

    def buy(self) -> None:
        for trade, account, text, median, suppliers in SUPPLIERS:
            for _ in range(suppliers):
                name, number = business_name(self.random, trade), self.random.randrange(1000, 80000)
                for day in sorted(self.random.sample(self.weekdays, self.random.randint(8, 45))):
                    number += self.random.randint(5, 90)
                    amount, bill = self.about(median, 0.55), (name, f"INV-{number}")
                    self.post(day, "Purchases", text, {account: amount}, CREDITORS, *bill)
                    if self.random.random() < 0.01:
                        self.post(day, "Purchases", "Void", {account: -amount}, CREDITORS, *bill)
                        self.post(day, "Purchases", text, {account: amount}, CREDITORS, *bill)
                    paid = self.later(day, 14, 35)
                    self.post(paid, "Bank", "Supplier payment", {CREDITORS: amount}, BANK, *bill)

    def sell(self) -> None:
        customers = [business_name(self.random, "Stores") for _ in range(25)]
        for number, day in enumerate(sorted(self.random.choices(self.weekdays, k=480)), start=7001):
            sale = (self.random.choice(customers), f"S{number}")
            text, account, net = "Wholesale order", "Income:Wholesale", self.about(2900, 0.7)
            if self.random.random() < 0.15:
                text, account, net = "Cold store, one week", "Income:Storage", Decimal(250)
            tax = cents(net * Decimal("0.08"))
            self.post(day, "Sales", text, {account: -net, TAX: -tax}, DEBTORS, *sale)
            paid = self.later(day, 10, 50)
            self.post(paid, "Bank", "Customer receipt", {BANK: net + tax}, DEBTORS, *sale)
        for day in self.days:
            self.post(day, "Till", "Shop takings", {BANK: self.about(640, 0.3)}, "Income:Shop")

    def close_month(self, month: int) -> None:
        first = date(YEAR, month, 1)
        last = month_end(first)
        for trade, account, text, amount, spread, day in MONTHLY_BILLS:
            name, charge = self.providers[trade], {account: self.about(amount, spread)}
            self.post(weekday_from(first.replace(day=day)), "Bank", text, charge, BANK, name)
        pay = {
            "Expenses:Wages": self.about(41_000, 0.03),
            "Expenses:Pension": self.about(2000, 0.03),
        }
        self.post(first.replace(day=25), "Payroll", f"Payroll {first:%B}", pay, BANK)
        self.post(
            self.later(first, 15, 18), "Bank", "Sales tax", {TAX: self.about(9500, 0.1)}, BANK
        )
        wear = {"Expenses:Depreciation": cents(3166.67)}
        self.post(last, "Manual", "Depreciation of equipment", wear, "Assets:Depreciation")
        estimate, text = Decimal(self.random.randint(4, 9) * 500), "Freight not yet billed"
        self.post(last, "Manual", text, {"Expenses:Freight": estimate}, ACCRUALS)
        self.post(
            last + timedelta(days=1), "Manual", text, {"Expenses:Freight": -estimate}, ACCRUALS
        )
