"""A statement may carry a row's text on to the lines below it, often with the payee's name."""

from dataclasses import replace

from ..columns.shapes import BALANCE, TOTAL
from ..store import Store
from ..table import MONEY_ROLES, Column, SourceTable

CONTINUES = "continues the line above"


def join_continuations(store: Store, table: SourceTable) -> SourceTable:
    """With such lines set aside, and their text in a column of the row that they continue."""
    date = table.roles.get("date")
    money = [column for role, column in table.roles.items() if role in MONEY_ROLES]
    if not date or not money or "account" in table.roles or table.grid.headers is not None:
        return table
    wordy = [c for c in table.columns if c.type == "VARCHAR" and c.filled > 1.25 * date.filled]
    wordy = [column for column in wordy if column not in money]
    if not wordy:
        return table
    others = " AND ".join(f"{c.name} IS NULL" for c in table.columns if c not in wordy)
    text = f"nullif(concat_ws(' ', {', '.join(column.name for column in wordy)}), '')"
    rows = store.rows(
        f"""SELECT line, {date.name} IS NOT NULL, CASE WHEN {others} THEN {text} END
        FROM {table.relation} ORDER BY line"""
    )
    texts: dict[int, list[str]] = {}
    continuing: list[int] = []
    record = None
    for line, dated, more in rows:
        if more and not texts and record is None:
            return table  # it comes before its rows, so it is a heading
        if more and record and not (TOTAL.fullmatch(more) or BALANCE.fullmatch(more)):
            texts.setdefault(record, []).append(more)
            continuing.append(line)
        else:
            record = line if dated else None
    if len(texts) < date.filled / 4:
        return table
    joined = {line: " ".join(parts) for line, parts in texts.items()}
    lookup = store.save_rows({"line": "BIGINT", "continued": "VARCHAR"}, joined.items())
    column = Column(
        f"{wordy[0].header} (continued)",
        "continued",
        "VARCHAR",
        filled=len(joined),
        distinct=len(set(joined.values())),
        sample=list(joined.values())[:100],
    )
    relation = f"(FROM {table.relation} LEFT JOIN {lookup} USING (line))"
    table = replace(table, relation=relation, columns=[*table.columns, column])
    moved = {text for parts in texts.values() for text in parts}
    table = table.with_columns(
        replace(c, sample=[cell for cell in c.sample if cell not in moved], filled=date.filled)
        for c in wordy
    )
    return table.without_lines(store, dict.fromkeys(continuing, CONTINUES))
