"""A figure that repeats on each line of a document, and equals their sum, is its total."""

from itertools import combinations

from ..columns.shapes import holds_codes, written_as_money
from ..columns.vocabulary import words
from ..table import Column, SourceTable
from .excerpt import Excerpt

ROUNDING = 20_000  # two pence, in millionths
Documents = list[list[int]]


def take_gross_amounts(table: SourceTable, excerpt: Excerpt) -> SourceTable:
    """With no header to go by, a column that is the sum of two others is likelier than either."""
    if table.basis.get("amount") != "values":
        return table
    for whole, figures in excerpt.figures.items():
        for parts in combinations([f for c, f in excerpt.figures.items() if c != whole], 2):
            rows = [[figure or 0 for figure in row] for row in zip(figures, *parts, strict=True)]
            if sum(abs(total) == abs(a) + abs(b) for total, a, b in rows) > 0.9 * len(rows):
                return table.with_roles(amount=whole)
    return table


def take_line_amounts(table: SourceTable, excerpt: Excerpt) -> SourceTable:
    """With each line's own amount in place of a total that would be counted once per line."""
    total = table.roles.get("amount")
    if total is None or total not in excerpt.figures:
        return table
    for key in excerpt.cells:
        if key in (total, table.roles.get("vendor_id")) or not holds_codes(key):
            continue
        documents = [rows for rows in excerpt.groups(key) if len(rows) > 1]
        if not documents or not _is_constant(excerpt, total, documents):
            continue
        if found := _adding_up_to(excerpt, total, documents):
            parts = " and ".join(f"'{column.header}'" for column in found)
            return table.with_roles(amount=found[0]).proving(
                f"'{total.header}' is the total of {parts} for each '{key.header}'.", "amount"
            )
        if key == table.roles.get("invoice") and _lines_differ(table, excerpt, total, documents):
            return table.guessing(
                f"'{total.header}' repeats on each line of an invoice, and may be counted more "
                "than once. If so, give --map amount=COLUMN.",
                amount=total,
            )
    return table


def _is_constant(excerpt: Excerpt, column: Column, documents: Documents) -> bool:
    figures = excerpt.figures[column]
    same = sum(len({figures[row] for row in rows} - {None}) == 1 for rows in documents)
    return same >= 0.9 * len(documents)


def _adding_up_to(excerpt: Excerpt, total: Column, documents: Documents) -> list[Column]:
    """The column of line amounts and, if the total needs it, another such as the tax."""

    def sums(column: Column) -> list[int]:
        return [sum(excerpt.figures[column][row] or 0 for row in rows) for rows in documents]

    def firsts(column: Column) -> list[int]:
        figures = excerpt.figures[column]
        return [next(filter(None, (figures[row] for row in rows)), 0) for rows in documents]

    def agree(*parts: list[int]) -> bool:
        rows = zip(firsts(total), *parts, strict=True)
        close = sum(bool(whole) and abs(whole - sum(rest)) <= ROUNDING for whole, *rest in rows)
        return close >= 0.8 * len(documents)

    others = [column for column in excerpt.figures if column != total]
    lines = [c for c in others if sums(c) != firsts(c) and sums(c) != sums(total)]
    lines.sort(key=lambda column: -sum(map(abs, sums(column))))
    for column in lines:
        if agree(sums(column)):
            return [column]
    if sums(total) == firsts(total):  # written once per document, so counted once
        return []
    for column in lines:
        for extra in others:
            if extra != column and any(agree(sums(column), part(extra)) for part in (sums, firsts)):
                return [column, extra]
    return []


def _lines_differ(
    table: SourceTable, excerpt: Excerpt, total: Column, documents: Documents
) -> bool:
    repeats = sum(all(excerpt.figures[total][row] for row in rows) for rows in documents)
    priced = [*excerpt.figures, *filter(None, [table.roles.get("unit_price")])]
    details = [column for column in priced if written_as_money(column)]
    if "total" in words(total.header) and "description" in table.roles:
        details.append(table.roles["description"])
    return repeats >= 2 and any(
        all(len({excerpt.cells[column][row] for row in rows}) > 1 for rows in documents)
        for column in details
    )
