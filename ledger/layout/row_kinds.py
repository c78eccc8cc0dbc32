"""Tell transactions from the totals, headings, notes and blank lines among them.

A row with a readable date and amount and no word such as "total" is plainly a transaction, and
never leaves DuckDB. Only the rest go before the `Judge`.
"""

from collections.abc import Iterator
from decimal import Decimal

from ..columns.shapes import BALANCE_WORDS, TOTAL_WORDS
from ..store import Store, quote_text
from ..table import SourceTable
from .total_rows import Judge, Layout, OddRow


def figure_of(table: SourceTable) -> str:
    if "debit" in table.values and "amount" not in table.roles:
        return "CASE WHEN amount IS NOT NULL THEN coalesce(debit, 0) END"
    return "amount" if "amount" in table.values else "NULL::DECIMAL"


def find_layout(store: Store, table: SourceTable) -> Layout:
    if "amount" not in table.values:
        return _blank_lines(store, table)
    usual = _usually_filled(store, table)
    judge = Judge(table, usual, subtotalled=True)
    rows = list(_odd_rows(store, table, judge.identity if judge.identity & usual else set()))
    layout = judge.judge_all(rows)
    if layout.totals and layout.proven <= len(layout.unmatched):
        layout = Judge(table, usual, subtotalled=False).judge_all(rows)
    return layout


def _blank_lines(store: Store, table: SourceTable) -> Layout:
    if table.grid.headers is not None:
        return Layout()
    blank = " AND ".join(f"{column.name} IS NULL" for column in table.columns) or "true"
    rows = store.rows(f"SELECT line FROM {table.relation} WHERE {blank}")
    return Layout(aside={line: "blank line" for (line,) in rows})


def _complete(table: SourceTable) -> str:
    dated = "date" in table.values
    return "amount IS NOT NULL AND date IS NOT NULL" if dated else "amount IS NOT NULL"


def _usually_filled(store: Store, table: SourceTable) -> set[str]:
    counts = ", ".join(f"count({column.name})" for column in table.columns)
    size, *filled = store.row(
        f"SELECT count(*), {counts} FROM {table.relation} WHERE {_complete(table)}"
    )
    return {c.name for c, n in zip(table.columns, filled, strict=True) if n > size / 2}


def _odd_sql(table: SourceTable, identity: set[str], last: int) -> str:
    texts = [column.name for column in table.columns[:40] if column.type == "VARCHAR"]
    cells = ", ".join(["''", *texts, "''"])
    word = quote_text(rf"(?i)\|\W*(?:(?:{TOTAL_WORDS})[^a-z]|{BALANCE_WORDS})|total\W*\|")
    worded = f"regexp_matches(concat_ws('|', {cells}), {word})"
    if table.grid.headers is not None:  # a typed file's rows are all records, bar a labelled total
        return f"date IS NULL AND {worded}" if "date" in table.values else "false"
    nameless = " AND ".join(f"{name} IS NULL" for name in sorted(identity)) or "false"
    return f"NOT ({_complete(table)}) OR {nameless} OR line = {last} OR {worded}"


def _odd_rows(store: Store, table: SourceTable, identity: set[str]) -> Iterator[OddRow]:
    last, last_complete = store.row(
        f"""SELECT coalesce(max(line) FILTER (amount IS NOT NULL), 0),
            coalesce(max(line) FILTER ({_complete(table)}), 0) FROM {table.relation}"""
    )
    odd = store.save(f"SELECT line FROM {table.relation} WHERE {_odd_sql(table, identity, last)}")
    rows = store.rows(
        f"""WITH runs AS (
            SELECT odd.line, sum({figure_of(table)}) AS total, count(*) AS size
            FROM (FROM {table.relation} ANTI JOIN {odd} USING (line)) AS plain
            ASOF JOIN {odd} AS odd ON plain.line < odd.line GROUP BY ALL)
        SELECT line, {"date IS NOT NULL" if "date" in table.values else "false"},
            {figure_of(table)}, coalesce(runs.total, 0), coalesce(runs.size, 0),
            [{", ".join(column.text for column in table.columns)}]
        FROM {table.relation} SEMI JOIN {odd} USING (line) LEFT JOIN runs USING (line)
        ORDER BY line"""
    )
    above, count = Decimal(0), 0
    for line, dated, figure, total, size, cells in rows:
        above, count = above + total, count + size
        filled = {c.name: cell for c, cell in zip(table.columns, cells, strict=True) if cell}
        yield OddRow(line, filled, dated, figure, above, count, line == last, line > last_complete)
