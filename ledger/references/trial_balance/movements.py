"""What the journal moved between two days, on the accounts of the trial balance."""

from collections import defaultdict
from datetime import date
from decimal import Decimal

from ...book import Book
from ...journal.accounts import type_named
from .account_matching import key_of, match_accounts
from .balances import Balances
from .rolling import ZERO, Chart, Figures

Sums = dict[str, Decimal]


class Journal:
    def __init__(self, book: Book, stated: list[Balances]) -> None:
        self.book = book
        rows = [row for balances in stated for row in balances.rows]
        types = dict(book.query("SELECT account, min(account_type) FROM lines GROUP BY 1"))
        types.pop(None, None)
        found = match_accounts(types, rows)
        self.unlisted = [account for account, key in found.items() if not key]
        self.keys = {account: key or account for account, key in found.items()}
        names = {key: account for account, key in self.keys.items()}
        names |= {
            key_of(r): " ".join(dict.fromkeys(filter(None, (r.account, r.name)))) for r in rows
        }
        kinds = {key_of(row): type_named(row.type) for row in rows if row.type}
        self.chart = Chart(names, kinds | {self.keys[a]: kind for a, kind in types.items() if kind})
        [(self.first, self.last)] = book.query("SELECT min(date), max(date) FROM lines")
        self.audited: list[date] = list(
            book.audited.query("SELECT min(date), max(date) FROM lines")[0]
        )
        self._daily = book.derive(
            "daily_movements", "SELECT date, account, sum(amount) AS moved FROM lines GROUP BY ALL"
        )
        self._through: dict[date, Sums] = {}

    def between(self, start: date, end: date) -> Sums:
        for day in {start, end} - self._through.keys():
            sql = f"SELECT account, sum(moved) FROM {self._daily} WHERE date <= $day GROUP BY 1"
            self._through[day] = self._sums(sql, {"day": day})
        return less(self._through[end], self._through[start])

    def closing_entries(self, day: date) -> Sums:
        """Those of that day that touch equity."""
        equity = [account for account, key in self.keys.items() if self.chart.is_equity(key)]
        return self._sums(
            """SELECT account, sum(amount) FROM lines WHERE date = $day AND entry IN (
                SELECT entry FROM lines WHERE date = $day AND account IN $equity) GROUP BY 1""",
            {"day": day, "equity": equity or [""]},
        )

    def _sums(self, sql: str, parameters: dict[str, object]) -> Sums:
        sums: defaultdict[str, Decimal] = defaultdict(Decimal)
        for account, amount in self.book.query(sql, parameters):
            if account and amount:
                sums[self.keys[account]] += amount
        return sums


def less(whole: Figures, part: Figures) -> Sums:
    return {key: whole.get(key, ZERO) - part.get(key, ZERO) for key in {*whole, *part}}
