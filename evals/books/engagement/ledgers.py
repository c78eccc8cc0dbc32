"""The bank statement, the journal and the trial balance that follow from the payments."""

from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal

from .client import YEAR_END, YEAR_START, Client, Record

BANK, RETAINED, SALES = "1200 Bank", "3200 Retained earnings", "4000 Sales"
OPENING = {BANK: 900_000, "3000 Share capital": -250_000, RETAINED: -650_000}


def add_bank(client: Client) -> None:
    """Each day's card spending is one line, and so is Friday's payment run. The rest lag."""
    runs: defaultdict[tuple[date, str], list[Record]] = defaultdict(list)
    for row in client.tables["lines"]:
        if not row["vendor_id"]:
            runs[row["date"], "CARD SETTLEMENT"].append(row)
        elif row["date"].weekday() == 4:
            runs[row["date"], "BACS PAYMENT RUN"].append(row)
        else:
            row["banked"] = bank(client, row["date"], row["vendor"].upper()[:18], -row["amount"])
    for (day, name), rows in runs.items():
        bank(client, day, name, -sum((row["amount"] for row in rows), Decimal(0)))


def bank(client: Client, day: date, text: str, amount: Decimal) -> Record:
    line: Record = {"date": day + client.days(0, 4), "description": text, "amount": amount}
    if line["date"] <= YEAR_END:
        client.tables["bank"].append(line)
    return line


def add_journal(client: Client) -> None:
    """In place of the payments. The opening balances are from before last year's close."""
    payments = client.tables["lines"]
    client.tables = defaultdict(list, {"bank": client.tables["bank"]})
    for row in payments:
        _post(client, row, row["account"], BANK)
    for week in range(52):
        takings = {"date": YEAR_START + timedelta(7 * week + 2), "description": "Customer receipts"}
        amount = Decimal(client.random.randint(4_000_000, 9_000_000)).scaleb(-2)
        banked = bank(client, YEAR_START + timedelta(7 * week + 2), "DEPOSIT", amount)
        _post(client, takings | {"amount": amount, "banked": banked}, BANK, SALES)
    closing = defaultdict(Decimal, {account: Decimal(n) for account, n in OPENING.items()})
    for line in client.tables["journal"]:
        closing[line["account"]] += line["amount"]
    opening = OPENING | {RETAINED: OPENING[RETAINED] + 70_000, SALES: -70_000}
    client.tables["trial_balance"] = [
        {"account": account, "opening": Decimal(opening.get(account, 0)), "closing": balance}
        for account, balance in sorted(closing.items())
    ]


def _post(client: Client, row: Record, debit: str, credit: str) -> None:
    journal = client.tables["journal"]
    entry = row | {"entry": f"JE{len(journal) // 2 + 1:05}"}
    journal += [entry | {"account": debit}, entry | {"account": credit, "amount": -row["amount"]}]
