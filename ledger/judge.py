"""Judge the rows that are not plainly transactions, in file order, by their cells and by sums."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from .amounts import is_number
from .table import Table
from .vocabulary import meanings

TOTAL_WORDS = (
    r"(?:(?:grand|sub|sous|page|report|running|monthly|net)[ -]?)?(?:totals?|totaux)|sum"
    r"|(?:zwischen|gesamt|end)?summen?|gesamt(?:betrag|ergebnis)?|ergebnis|result|cumul"
)
BALANCE_WORDS = (
    r"(?:opening|beginning|closing|ending|starting|previous|history|account) balance|balance [bc]/?[fd]\w*"
    r"|(?:balance )?(?:brought|carried) forward|balance forward|(?:anfangs|end)(?:saldo|bestand)"
    r"|[uü]bertrag|(?:ancien|nouveau) solde|solde (?:initial|final)|net (?:movement|change)"
)
TOTAL = re.compile(
    rf"\W*(?:{TOTAL_WORDS})\b.*|.*\b(?:sub)?(?:totals?|summe|ergebnis)\W*", re.I | re.S
)
BARE_TOTAL = re.compile(rf"\W*(?:{TOTAL_WORDS})\W*", re.I)
TOTAL_OF = re.compile(
    rf"\W*(?:{TOTAL_WORDS})(\W*| (for|of|spend|paid|pay|exp|amount|val|g[eé]n).*)|.* totals?", re.I
)
SUBTOTAL = re.compile(r"\S.* (total|ergebnis)|(sub-?)?total (for|of) .*|sub[ -]?total.*", re.I)
BALANCE = re.compile(rf"\W*(?:{BALANCE_WORDS})\b.*", re.I)
IDENTITY_ROLES = ("vendor", "vendor_id", "account", "description", "invoice", "entry", "id")
PENNY = Decimal("0.01")


@dataclass
class OddRow:
    line: int
    cells: dict[str, str]  # those that are filled, by the grid's name for the column
    dated: bool
    figure: Decimal | None  # the amount, or the debit where there are two sides
    sum_above: Decimal  # of the plain rows
    rows_above: int


@dataclass
class Layout:
    aside: dict[int, str] = field(default_factory=dict[int, str])
    headings: dict[int, str] = field(default_factory=dict[int, str])
    totals: dict[int, Decimal] = field(default_factory=dict[int, Decimal])
    unmatched: list[int] = field(default_factory=list[int])  # totals of no run of rows


class Judge:
    def __init__(self, table: Table, usual: set[str]) -> None:
        self.layout = Layout()
        self.table = table
        roles = table.roles
        self.money = {roles[r].name for r in ("amount", "debit", "credit", "balance") if r in roles}
        self.date = roles["date"].name if "date" in roles else None
        self.identity = {roles[role].name for role in IDENTITY_ROLES if role in roles}
        self.names = {roles[role].name for role in ("vendor", "description") if role in roles}
        self.header = {c.name: c.written for c in table.columns if c.written}
        self.usual = usual - self.money
        self.figures = {
            c.name for c in table.columns if {"amount", "currency"} & meanings(c.header).keys()
        }
        self.kept_sum, self.kept_rows = Decimal(0), 0
        self.breaks = {Decimal(0): 0}  # where a run of rows may start: the sum and count above it

    def judge(self, row: OddRow, is_last: bool) -> None:
        above = (row.sum_above + self.kept_sum).quantize(PENNY)
        count = row.rows_above + self.kept_rows
        start = None if row.figure is None else self._start_of_run(above - row.figure)
        sums = 0 if start is None else count - start
        reason = self._reason(row, sums, is_last, whole=start == 0)
        if reason is None:
            self.kept_sum += row.figure or 0
            self.kept_rows += 1
            return
        self.layout.aside[row.line] = reason
        self.breaks.setdefault(above, count)
        if reason == "total row" and row.figure is not None:
            self.layout.totals[row.line] = row.figure
            if start is None:
                self.layout.unmatched.append(row.line)
        elif reason == "heading or note" and len(row.cells) <= 2:
            self.layout.headings[row.line] = " ".join(row.cells.values())

    def _start_of_run(self, before: Decimal) -> int | None:
        return self.breaks.get(before.quantize(PENNY))

    def _reason(self, row: OddRow, sums: int, is_last: bool, whole: bool) -> str | None:
        """Why the row is no transaction. `sums` is how many rows just above add up to it."""
        if not row.cells:
            return "blank line"
        if row.cells == self.header:
            return "repeated header"
        words = {name: cell[:200] for name, cell in row.cells.items() if name not in self.money}
        labels = {name for name, cell in words.items() if TOTAL.fullmatch(cell)}
        balances = {name for name, cell in words.items() if BALANCE.fullmatch(cell)}
        others = words.keys() - labels - balances
        sparse = len(others & self.usual) < len(self.usual) / 2
        posted = row.dated and row.figure is not None and "balance" not in self.table.roles
        if balances and not others & self.identity and not posted:
            return "balance row"
        if row.figure is None:
            return self._without_amount(row, others, bool(labels), sparse)
        if row.dated:
            return self._with_date(row, words, labels, sums, is_last, whole)
        if self.date is None:
            return self._without_dates(row, words, labels, sums, is_last and whole)
        return self._date_missing(row, words, labels, sums, sparse)

    def _with_date(
        self,
        row: OddRow,
        words: dict[str, str],
        labels: set[str],
        sums: int,
        is_last: bool,
        whole: bool,
    ) -> str | None:
        """Only arithmetic makes a dated row a total: there are suppliers called TOTAL."""
        bare = any(BARE_TOTAL.fullmatch(words[name]) for name in labels)
        unnamed = not (words.keys() - labels) & self.identity
        suffixed = {name for name in labels if SUBTOTAL.fullmatch(words[name])}
        if suffixed and (sums > 1 or (sums and (self.layout.totals or suffixed - self.names))):
            return "total row"
        if unnamed and sums > 1 and labels and (bare or is_last and whole):
            return "total row"
        if unnamed and sums > 2 and whole and is_last and self.usual & self.identity:
            return "total row"
        near = abs((row.figure or 0) - row.sum_above) < abs(row.sum_above) / 5
        if bare and unnamed and is_last and near and row.rows_above > 2:
            self._doubt(row)
        return None

    def _date_missing(
        self, row: OddRow, words: dict[str, str], labels: set[str], sums: int, sparse: bool
    ) -> str | None:
        named = bool((words.keys() - labels) & self.identity)
        if labels and (sparse or sums or self.date in labels):
            a_supplier = labels <= self.names and (
                named or not any(TOTAL_OF.fullmatch(words[name]) for name in labels)
            )
            return "total row" if sums or not a_supplier else None
        starred = any(cell.startswith("*") for cell in words.values())  # SAP's subtotals
        if sums and (starred or sparse and (sums > 1 or self.layout.totals or not named)):
            return "total row"
        if named or not (sparse or sums) or not self.usual - {self.date}:
            return None
        if re.search(r"\d[-/.]\w+[-/.]\d|^\d+$", words.get(self.date or "", "")):
            return None  # a mistyped date
        a_count = row.figure in (0, row.rows_above + self.kept_rows)
        return "heading or note" if a_count else "total row"

    def _doubt(self, row: OddRow) -> None:
        self.table.warn(
            f"Line {row.line} may be a total, but it was kept: the rows do not add up to it."
        )

    def _without_amount(
        self, row: OddRow, others: set[str], label: bool, sparse: bool
    ) -> str | None:
        if row.dated and (
            row.cells.keys() & self.money
            or (row.cells.keys() - {self.date}) & self.identity
            and not (label and sparse)
        ):
            return None
        if label and sparse:
            return "total row"
        written = row.cells.keys() & self.money
        if all(not re.search(r"\w", cell) for cell in row.cells.values()):
            return "ruled line"
        if len(self.table.columns) == 1:
            return None if re.search(r"\d", next(iter(row.cells.values()))) else "heading or note"
        if len(row.cells) > 1 and (not sparse or (written and others & self.identity)):
            return None
        if not others & (self.usual - self.figures) and any(map(is_number, row.cells.values())):
            return "total row" if row.cells.keys() & self.figures else "heading or note"
        alone_in_name = self.date is None and others <= self.identity and len(self.usual) == 1
        return None if alone_in_name and row.cells.keys() <= self.usual else "heading or note"

    def _without_dates(
        self, row: OddRow, words: dict[str, str], labels: set[str], sums: int, closes: bool
    ) -> str | None:
        if labels:
            if sums > 1 or (sums and len(words) < len(self.usual)):
                return "total row"
            if any(BARE_TOTAL.fullmatch(words[name]) for name in labels) and len(words) == 1:
                if len(self.usual) > 1:
                    return "total row"
                self._doubt(row)
            return None
        if words.keys() & self.usual:
            return None
        return "total row" if (sums and self.usual) or (sums > 2 and closes) else None
