"""Tell transactions from the totals, headings, notes and blank lines among them.

A row with a readable date and amount and no word such as "total" is plainly a transaction, and
never leaves DuckDB. Only the rest go before the `Judge`.
"""

from decimal import Decimal

from .judge import BALANCE_WORDS, IDENTITY_ROLES, TOTAL_WORDS, Judge, Layout, OddRow
from .store import Store, quote_text
from .table import Table


def figure_of(table: Table) -> str:
    if "debit" in table.values and "amount" not in table.roles:
        return "CASE WHEN amount IS NOT NULL THEN coalesce(debit, 0) END"
    return "amount" if "amount" in table.values else "NULL::DECIMAL"


def find_layout(store: Store, table: Table) -> Layout:
    if "amount" not in table.values:
        return _blank_lines(store, table)
    judge = Judge(table, _usually_filled(store, table))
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
