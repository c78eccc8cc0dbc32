"""Write a client's tables as its system would export them."""

import csv
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from ....findings import Finding
from ....findings.ranking.merging import ROWS_READ
from .client import Client, Record

STYLES: dict[str, Any] = tomllib.loads(Path(__file__).with_name("styles.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Planted:
    name: str
    lines: dict[str, set[int]]  # by table

    def place_in(self, findings: Sequence[Finding]) -> int | None:
        """The position, from 1, of the first finding that shows a planted line of every table."""
        for place, finding in enumerate(findings, start=1):
            shown = finding.rows[:ROWS_READ]
            cited = {row.table for row in shown if row.line in self.lines.get(row.table, ())}
            if cited == self.lines.keys():
                return place
        return None


def write_files(client: Client, folder: Path, style: str) -> list[Planted]:
    folder.mkdir(parents=True, exist_ok=True)
    places: dict[int, tuple[str, int]] = {}
    for table, rows in client.tables.items():
        if not rows:
            continue
        layout = dict(STYLES[style]["lines" if table == "history" else table])
        name = layout.pop("file")
        rows = sorted(rows, key=lambda row: row.get("date", date.min))
        if table == "bank":
            _add_balances(rows)
        path = folder / (STYLES[style]["history"] if table == "history" else name)
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter=STYLES[style]["delimiter"])
            writer.writerow(layout.values())
            writer.writerows([_cell(row, field, STYLES[style]) for field in layout] for row in rows)
        known_as = "lines" if table == "journal" else table
        places |= {id(row): (known_as, line) for line, row in enumerate(rows, start=2)}
    planted = [Planted(name, {}) for name, _ in client.marks]
    for scheme, (_, rows) in zip(planted, client.marks, strict=True):
        for table, line in (places[id(row)] for row in rows if id(row) in places):
            scheme.lines.setdefault(table, set()).add(line)
    return planted


def _add_balances(statement: list[Record]) -> None:
    balance = Decimal(9_000_000)
    for line in statement:
        balance = line["balance"] = balance + line["amount"]


def _cell(row: Record, field: str, style: dict[str, Any]) -> object:
    """`amount+` is a positive amount, and `amount-` a negative one without its sign."""
    value = row.get(field.rstrip("+-"))
    if value and field[-1] in "+-":
        value = abs(value) if (value > 0) == (field[-1] == "+") else None
    if field in ("bank_code", "bank_number"):
        digits = "".join(filter(str.isdigit, row["bank_account"]))
        return digits[:6] if field == "bank_code" else digits[6:]
    if isinstance(value, date):
        return value.strftime(style["dates"])
    return str(value).replace(".", style["point"]) if isinstance(value, Decimal) else value
