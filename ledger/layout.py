"""Tell transactions from the totals, headings, notes and blank lines among them.

A row with a readable date and amount and no word such as "total" is plainly a transaction, and
never leaves DuckDB. The rest are judged here, in file order, by their cells and by arithmetic.
"""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from .amounts import is_number
from .store import Store, quote_text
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


def figure_of(table: Table) -> str:
    if "debit" in table.values and "amount" not in table.roles:
        return "CASE WHEN amount IS NOT NULL THEN coalesce(debit, 0) END"
    return "amount" if "amount" in table.values else "NULL::DECIMAL"


def find_layout(store: Store, table: Table) -> Layout:
    if "amount" not in table.values:
        return _blank_lines(store, table)
    judge = _Judge(table, _usually_filled(store, table))
    rows = _odd_rows(store, table)
    (last,) = store.row(f"SELECT max(line) FROM {table.relation} WHERE amount IS NOT NULL")
    for row in rows:
        judge.judge(row, is_last=row.line == last)
    return judge.layout


def _blank_lines(store: Store, table: Table) -> Layout:
    if table.grid.headers is not None:
        return Layout()
    blank = " AND ".join(f"{column.name} IS NULL" for column in table.columns) or "true"
    rows = store.rows(f"SELECT line FROM {table.relation} WHERE {blank}")
    return Layout(aside={line: "blank line" for (line,) in rows})


def _plain(table: Table) -> str:
    """SQL for a row that has what a transaction needs."""
    if "date" in table.values:
        needs = ["date IS NOT NULL"]
    else:
        named = [f"{table.roles[r].name} IS NOT NULL" for r in IDENTITY_ROLES if r in table.roles]
        needs = [f"({' OR '.join(named)})"] if named else []
    return " AND ".join(["amount IS NOT NULL", *needs])


def _usually_filled(store: Store, table: Table) -> set[str]:
    counts = ", ".join(f"count({column.name})" for column in table.columns)
    size, *filled = store.row(
        f"SELECT count(*), {counts} FROM {table.relation} WHERE {_plain(table)}"
    )
    return {c.name for c, n in zip(table.columns, filled, strict=True) if n > size / 2}


def _odd_rows(store: Store, table: Table) -> list[OddRow]:
    names = [column.name for column in table.columns]
    texts = [column.name for column in table.columns[:40] if column.type == "VARCHAR"]
    word = quote_text(rf"(?i)\|\W*(?:(?:{TOTAL_WORDS})\b|{BALANCE_WORDS})|total\W*\|")
    worded = (
        f"regexp_matches(concat_ws('|', '', {', '.join(texts)}, ''), {word})" if texts else "false"
    )
    last = f"line = (SELECT max(line) FROM {table.relation} WHERE amount IS NOT NULL)"
    odd = f"NOT ({_plain(table)}) OR {worded} OR {last}"
    if table.grid.headers is not None:  # a typed file's rows are all records, bar a labelled total
        odd = f"{worded} AND NOT ({_plain(table)})" if "date" in table.values else "false"
    found = store.save(f"SELECT line FROM {table.relation} WHERE {odd}")
    rows = store.rows(
        f"""WITH runs AS (
            SELECT odd.line, sum({figure_of(table)}) AS total, count(*) AS size
            FROM (FROM {table.relation} ANTI JOIN {found} USING (line)) AS plain
            ASOF JOIN {found} AS odd ON plain.line < odd.line GROUP BY ALL)
        SELECT line, {"date IS NOT NULL" if "date" in table.values else "false"},
            {figure_of(table)}, coalesce(runs.total, 0), coalesce(runs.size, 0),
            [{", ".join(column.text for column in table.columns)}]
        FROM {table.relation} SEMI JOIN {found} USING (line) LEFT JOIN runs USING (line)
        ORDER BY line"""
    )
    result: list[OddRow] = []
    above, count = Decimal(0), 0
    for line, dated, figure, total, size, cells in rows:
        above, count = above + total, count + size
        filled = {name: cell for name, cell in zip(names, cells, strict=True) if cell}
        result.append(OddRow(line, filled, dated, figure, above, count))
    return result


class _Judge:
    def __init__(self, table: Table, usual: set[str]) -> None:
        self.layout = Layout()
        self.table = table
        roles = table.roles
        self.money = {roles[r].name for r in ("amount", "debit", "credit", "balance") if r in roles}
        self.date = roles["date"].name if "date" in roles else None
        self.identity = {roles[role].name for role in IDENTITY_ROLES if role in roles}
        self.names = {roles[role].name for role in ("vendor", "description") if role in roles}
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
        words = {name: cell[:200] for name, cell in row.cells.items() if name not in self.money}
        labels = {name for name, cell in words.items() if TOTAL.fullmatch(cell)}
        balances = {name for name, cell in words.items() if BALANCE.fullmatch(cell)}
        others = words.keys() - labels - balances
        sparse = len(others & self.usual) < len(self.usual) / 2
        if balances and not others & self.identity and (row.figure is None or not row.dated):
            return "balance row"
        if row.figure is None:
            return self._without_amount(row, others, bool(labels), sparse)
        if row.dated:
            return self._with_date(row, words, labels, sums, is_last, whole)
        if self.date is None:
            return self._without_dates(row, words, labels, sums, is_last and whole)
        return self._date_missing(words, labels, sums, sparse)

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
        self, words: dict[str, str], labels: set[str], sums: int, sparse: bool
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
        if self.date in words:
            return None if re.search(r"\d", words[self.date]) and not sums else "heading or note"
        return "total row"

    def _doubt(self, row: OddRow) -> None:
        self.table.warn(
            f"Line {row.line} may be a total, but it was kept: the rows do not add up to it."
        )

    def _without_amount(
        self, row: OddRow, others: set[str], label: bool, sparse: bool
    ) -> str | None:
        if row.dated and len(row.cells) > 1 and (others - {self.date} or not label):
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
