"""Judge the rows that are not plainly transactions, in file order, by their cells and by sums."""

import re
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

from ..cells.amounts import is_number
from ..columns.shapes import BALANCE, TOTAL, TOTAL_WORDS
from ..columns.vocabulary import meanings
from ..table import SourceTable

BARE_TOTAL = re.compile(rf"\W*(?:{TOTAL_WORDS})\W*", re.I)
TOTAL_OF = re.compile(
    rf"\W*(?:{TOTAL_WORDS})(\W*| (for|of|spend|paid|pay|exp|amount|val|g[eé]n).*)|.* totals?", re.I
)
SUBTOTAL = re.compile(r"\S.* (total|ergebnis)|(sub-?)?total (for|of) .*|sub[ -]?total.*", re.I)
DATE_LIKE = re.compile(r"\d[-/.]\w+[-/.]+\d|^\d+$|^#+$")
TOTAL_ROW = "total row"
BALANCE_ROW = "balance row"
NOTE = "heading or note"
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
    is_last: bool  # of the rows with an amount
    in_footer: bool  # below every row with a date and an amount


@dataclass
class Layout:
    aside: dict[int, str] = field(default_factory=dict[int, str])
    headings: dict[int, str] = field(default_factory=dict[int, str])
    totals: dict[int, Decimal] = field(default_factory=dict[int, Decimal])
    unmatched: list[int] = field(default_factory=list[int])  # totals of no run of rows
    proven: int = 0  # totals of several rows, which is no coincidence
    doubtful: list[int] = field(default_factory=list[int])  # kept, though called a total


@dataclass
class RowClues:
    """What a row shows. Sets hold the grid's names for columns."""

    words: dict[str, str]  # its cells but the money
    labels: set[str]  # those that say "total"
    named: bool  # another cell names a party, account or document
    sparse: bool  # it lacks most of what transactions have
    sums: int  # how many rows just above add up to its figure
    closes: bool  # it is last, and those are all the rows
    near: bool  # it is last, and about the sum of all the rows


class Judge:
    def __init__(self, table: SourceTable, usually_filled: set[str], subtotalled: bool) -> None:
        self.subtotalled = subtotalled  # then a row that repeats the one above may be its total
        self.layout = Layout()
        self.table = table
        self.money = self._columns("amount", "debit", "credit", "balance")
        self.date = self._columns("date")
        self.identity = self._columns(*IDENTITY_ROLES)
        self.names = self._columns("vendor", "description")
        self.usual = usually_filled - self.money
        self.header = {c.name: c.written for c in table.columns if c.written}
        self.figures = {
            c.name for c in table.columns if {"amount", "currency"} & meanings(c.header).keys()
        }
        self.total_shapes: Counter[frozenset[str]] = Counter()  # the cells that proven totals fill
        self.kept_sum, self.kept_rows = Decimal(0), 0
        self.breaks = {Decimal(0): 0}  # where a run of rows may start: the sum and count above it

    def _columns(self, *roles: str) -> set[str]:
        return {self.table.roles[role].name for role in roles if role in self.table.roles}

    def judge_all(self, rows: list[OddRow]) -> Layout:
        for row in rows:
            self._judge(row)
        return self.layout

    def _judge(self, row: OddRow) -> None:
        above, count = row.sum_above + self.kept_sum, row.rows_above + self.kept_rows
        start = None if row.figure is None else self.breaks.get(round(above - row.figure, 2))
        words = {name: cell[:200] for name, cell in row.cells.items() if name not in self.money}
        labels = {name for name, cell in words.items() if TOTAL.fullmatch(cell)}
        balances = {name for name, cell in words.items() if BALANCE.fullmatch(cell)}
        if row.dated and row.figure is not None:
            balances -= self._columns("account")
        others = words.keys() - labels - balances
        if balances and (self._columns("entry") & self.usual) - words.keys():
            others -= self._columns("account", "account_name")  # an account's balance, in no entry
        clues = RowClues(
            words,
            labels,
            named=bool(others & self.identity),
            sparse=len(others & self.usual) < len(self.usual) / 2,
            sums=0 if start is None else count - start,
            closes=row.is_last and start == 0,
            near=row.is_last and count > 1 and abs((row.figure or 0) - above) < abs(above) / 4,
        )
        reason = self._furniture(row, count) or (
            BALANCE_ROW if balances and not clues.named else self._reason(row, clues, count)
        )
        if reason is None:
            self.kept_sum += row.figure or 0
            self.kept_rows += 1
            return
        self.layout.aside[row.line] = reason
        self.breaks.setdefault(round(above, 2), count)
        if reason == TOTAL_ROW and row.figure is not None:
            self.layout.totals[row.line] = row.figure
            self.layout.proven += clues.sums > 1
            self.total_shapes[frozenset(row.cells)] += clues.sums > 1
            if start is None:
                self.layout.unmatched.append(row.line)
        elif reason == NOTE and len(row.cells) <= 2:
            self.layout.headings[row.line] = " ".join(row.cells.values())

    def _furniture(self, row: OddRow, rows_above: int) -> str | None:
        cells = list(row.cells.values())
        if not cells:
            return "blank line"
        if row.cells == self.header:
            return "repeated header"
        if all(re.fullmatch(r"[-=_*+ ]+", cell) for cell in cells):
            return "ruled line"
        if not rows_above and len(cells) > 2 and self.date:
            numbered = cells == [str(n) for n in range(1, len(cells) + 1)]
            wordy = not any(re.search(r"\d", cell) for cell in cells)
            if numbered or (
                wordy and (self.date <= row.cells.keys() or self.money & row.cells.keys())
            ):
                return "header"
        return None

    def _reason(self, row: OddRow, clues: RowClues, rows_above: int) -> str | None:
        """Why the row is no transaction, if it is none."""
        if row.figure is None:
            return self._without_amount(row, clues)
        if row.dated:
            is_total = self._is_dated_total(row, clues)
        elif not self.date:
            is_total = self._is_total_in_undated_table(row, clues)
        else:
            is_total = self._is_undated_total(row, clues)
            if is_total and not clues.sums and row.figure in (0, rows_above):
                return NOTE  # an unused row of a template, or a count of the rows
        return TOTAL_ROW if is_total else None

    def _is_dated_total(self, row: OddRow, clues: RowClues) -> bool:
        """Only arithmetic makes a dated row a total: there are suppliers called TOTAL."""
        in_a_series = clues.sums > 1 or (clues.sums > 0 and self.subtotalled)
        suffixed = {name for name in clues.labels if SUBTOTAL.fullmatch(clues.words[name])}
        if suffixed and (in_a_series or (clues.sums and suffixed - self.names)):
            return True
        if clues.named:
            return False
        if not clues.labels:
            return in_a_series and bool(self.usual & self.identity)
        bare = any(BARE_TOTAL.fullmatch(clues.words[name]) for name in clues.labels)
        if bare and clues.near and not clues.sums:
            self.layout.doubtful.append(row.line)
        return clues.sums > 1 and (bare or clues.closes)

    def _is_undated_total(self, row: OddRow, clues: RowClues) -> bool:
        words, labels = clues.words, clues.labels
        if labels and (clues.sparse or clues.sums or labels & self.date):
            worded_as_total = any(TOTAL_OF.fullmatch(words[name]) for name in labels)
            a_supplier = labels <= self.names and (clues.named or not worded_as_total)
            return bool(clues.sums) or not a_supplier
        if clues.sums and any(cell.startswith("*") for cell in words.values()):  # SAP's subtotals
            return True
        if any(DATE_LIKE.search(words[name]) for name in self.date & words.keys()):
            return False  # a mistyped date
        if clues.named:
            in_a_series = clues.sums > 1 or (clues.sums > 0 and self.subtotalled)
            return clues.sparse and (in_a_series or (row.in_footer and bool(self.layout.totals)))
        if not self.usual - self.date:
            return clues.sums > 1
        if clues.sums:
            return (
                clues.sums > 1 or self.subtotalled or words.keys() <= self.figures or clues.closes
            )
        if words.keys() <= self.figures or self.total_shapes[frozenset(row.cells)] > 2:
            return True  # a stray one, whose rows are missing
        below = row.in_footer and (clues.sparse or row.figure == 0)
        return clues.near or (below and bool(self.layout.totals or row.figure == 0))

    def _is_total_in_undated_table(self, row: OddRow, clues: RowClues) -> bool:
        words, sums = clues.words, clues.sums
        if not clues.labels:
            if words.keys() & self.usual:
                return False
            return bool(sums and self.usual) or (sums > 2 and clues.closes)
        if sums > 1 or (sums and len(words) < len(self.usual)):
            return True
        if len(words) == 1 and BARE_TOTAL.fullmatch("".join(words.values())):
            if len(self.usual) > 1:
                return True
            self.layout.doubtful.append(row.line)
        return False

    def _without_amount(self, row: OddRow, clues: RowClues) -> str | None:
        filled = row.cells.keys()
        written = filled & self.money
        beside = self._columns("balance", "date", "description", "currency")
        if written and filled <= beside:
            return BALANCE_ROW
        if row.dated and (written or clues.named):
            return None
        if clues.labels and (clues.sparse or not (clues.named or written)):
            return TOTAL_ROW
        labelled = any(not re.search(r"\d", row.cells[name]) for name in self.date & filled)
        if labelled and not written and row.in_footer:
            return NOTE
        if len(self.table.columns) == 1:
            return None if re.search(r"\d", "".join(row.cells.values())) else NOTE
        if len(filled) > 1 and (not clues.sparse or (written and clues.named)):
            return None
        if filled <= self.figures and any(map(is_number, row.cells.values())):
            return TOTAL_ROW  # of another column of money
        return None if not self.date and filled == self.usual else NOTE
