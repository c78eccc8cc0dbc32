"""A date that is spread over three columns: year, month and day."""

from dataclasses import replace

from ..table import MONEY_ROLES, Column, SourceTable

SPANS = (range(1990, 2100), range(1, 13), range(1, 32))


def join_split_dates(table: SourceTable) -> SourceTable:
    """With a column that holds the whole date, if the table has money and no other date."""
    if "date" in table.roles or not MONEY_ROLES & table.roles.keys():
        return table
    columns = table.leading_columns
    for parts in zip(columns, columns[1:], columns[2:], strict=False):
        if all(map(_lies_in, parts, SPANS)) and not set(parts) & set(table.roles.values()):
            whole = " || '-' || ".join(part.text for part in parts)
            column = Column(
                " + ".join(part.header for part in parts),
                "whole_date",
                "VARCHAR",
                filled=min(part.filled for part in parts),
                distinct=parts[1].distinct * parts[2].distinct,
                sample=["-".join(row) for row in zip(*(p.sample for p in parts), strict=False)],
            )
            relation = f"(SELECT *, {whole} AS {column.name} FROM {table.relation})"
            table = replace(table, relation=relation, columns=[*table.columns, column])
            return table.guessing(date=column)
    return table


def _lies_in(column: Column, span: range) -> bool:
    return column.share(lambda cell: cell.isdecimal() and int(cell[:9]) in span) > 0.9
