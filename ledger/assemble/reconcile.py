"""Prove the reading: totals, dates, printed totals, debits against credits, unreadable cells."""

from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from ..columns.roles import ROLES
from ..columns.vocabulary import meanings
from ..layout.row_kinds import figure_of
from ..layout.total_rows import PENNY, Layout
from ..source import Source, Unsettled
from ..store import Store
from ..table import SourceTable
from ..wording import money, some_lines

SHOWN_ROWS = 5
SHOWN_COLUMNS = 40


def compare_with_printed(store: Store, table: SourceTable, layout: Layout) -> SourceTable:
    """Call once the rows that are set aside have left the table."""
    if not layout.totals:
        return table
    (total,) = store.row(f"SELECT coalesce(sum({figure_of(table)}), 0) FROM {table.relation}")
    figures = layout.totals
    grand = [line for line, figure in figures.items() if abs(figure - total) < PENNY]
    unmatched = [line for line in layout.unmatched if line not in grand]
    if unmatched and table.balanced:
        unmatched = _not_totals_of_debits(store, table, figures, unmatched)
    if grand:
        printed = figures[grand[-1]]
    elif abs(sum(figures.values()) - total) < PENNY:
        printed, unmatched = sum(figures.values(), Decimal(0)), []
    else:
        printed = figures[max(figures)] if len(figures) == 1 and unmatched else None
    if printed is not None:
        table = replace(table, printed_total=printed.quantize(PENNY))
    table = table.tied("printed total", not unmatched)
    if unmatched and printed is not None and not grand:
        return table.warned(
            f"The total printed on line {unmatched[0]} is {money(printed):,}, "
            f"but the rows add up to {money(total):,}."
        )
    if unmatched:
        return table.warned(
            f"The figure on {some_lines(unmatched)} was set aside as a total, "
            "but the rows above it do not add up to it."
        )
    return table


def _not_totals_of_debits(
    store: Store, table: SourceTable, figures: dict[int, Decimal], lines: list[int]
) -> list[int]:
    """Under an entry of signed amounts, which add up to nothing, a total is that of one side."""
    totals = store.save_rows({"total_line": "BIGINT"}, zip(figures))
    debits: dict[int, Decimal] = dict(
        store.rows(
            f"""SELECT total_line, sum(greatest(amount, 0)) FROM {table.relation}
            ASOF JOIN {totals} ON line < total_line GROUP BY 1"""
        )
    )
    grand = sum(debits.values())
    return [line for line in lines if abs(figures[line]) not in (debits.get(line), grand)]


def describe_source(store: Store, opened: Source, tables: list[SourceTable]) -> Source:
    """A file's record, from all its tables, whether they are in the book or not."""
    own = [table for table in tables if table.size and not table.excluded]
    tables = [_account_for(store, table, own) if table.excluded else table for table in tables]
    source = opened.model_copy(deep=True)
    for table in tables:
        source.set_aside += table.set_aside
        source.warnings += table.warnings
        source.notes += table.notes
        source.proofs += [proof for proof in table.proofs if proof not in source.proofs]
        source.unread_amounts += table.unread_amounts
        source.balance_breaks += table.balance_breaks
        for control, agrees in table.controls.items():
            source.controls[control] = agrees and source.controls.get(control, True)
        if table.printed_total is not None:
            source.printed_total = money((source.printed_total or 0) + table.printed_total)
        if table.reconciled is not None:
            source.reconciled = table.reconciled and source.reconciled is not False
    if not own and (what := next((table.excluded for table in tables if table.excluded), None)):
        source.excluded, source.set_aside, source.notes = what, [], []
    sheets = {sheet: n for n, sheet in enumerate(dict.fromkeys(a.sheet for a in source.set_aside))}
    source.set_aside.sort(key=lambda aside: (sheets[aside.sheet], aside.line))
    for table in sorted(own, key=lambda table: table.size):
        played = {role: [table.roles[role]] for role in ROLES if role in table.roles}
        for role, columns in (played | {"unit": table.units, "link": table.links}).items():
            if columns:
                source.columns[role] = ", ".join(c.written or c.header for c in columns)
                source.basis[role] = table.basis.get(role, "header")
    if any(table.balanced and not table.journal for table in own):
        source.warnings.append(
            "The amounts cancel out, as in a journal, but no column holds accounts. "
            "If one does, give --map account=COLUMN."
        )
    source.unsettled = next(filter(None, (_unsettled(store, table) for table in own)), None)
    _add_up(store, source, own)
    if source.unread_amounts and source.reconciled:
        source.reconciled = None
    return source


def _unsettled(store: Store, table: SourceTable) -> Unsettled | None:
    roles = {role for role in table.unsettled if table.basis.get(role) == "values"}
    if "amount" in table.values and "label" not in table.roles:
        wanted = ["date", "account" if table.journal else "vendor"]
        unknown = any(
            not meanings(c.header) and c not in table.roles.values() for c in table.columns
        )
        roles |= {role for role in wanted if unknown and role not in table.values}
    if not roles:
        return None
    columns = table.columns[:SHOWN_COLUMNS]
    cells = ", ".join(f"coalesce({column.text}, '')[:60]" for column in columns)
    rows = store.rows(f"SELECT [{cells}] FROM {table.relation} ORDER BY line LIMIT {SHOWN_ROWS}")
    headers = [column.header for column in columns]
    return Unsettled(roles=sorted(roles), headers=headers, rows=[row for (row,) in rows])


def _account_for(store: Store, table: SourceTable, own: list[SourceTable]) -> SourceTable:
    """List the lines of a table that is not in the book, if others of its file are."""
    what = str(table.excluded)
    large = not own or table.size > sum(other.size for other in own) / 2 + 4
    if what == "a table with no dates" and table.size and large:
        table = table.warned(f"Set aside {what}. If it holds transactions, give --map date=COLUMN.")
    if what == "a table with no amounts" and "date" in table.roles and table.size > 4:
        fix = "Give --map amount=COLUMN for transactions, or --as vendors=FILE or --as staff=FILE."
        table = table.warned(f"Set aside {what}. {fix}")
    lines = store.rows(f"SELECT DISTINCT line FROM {table.relation}") if own else []
    return table.listing({line: what for (line,) in lines})


def _add_up(store: Store, source: Source, tables: list[SourceTable]) -> None:
    """Fill in a file's row count, totals and dates from the tables that it gave to the book."""
    debits: dict[str, Decimal] = {}
    credits: dict[str, Decimal] = {}
    for table in tables:
        source.rows += table.size
        amount, currency, day, debit, credit = (
            name if name in table.values else "NULL"
            for name in ("amount", "currency", "date", "debit", "credit")
        )
        for code, total, other, first, last in store.rows(
            f"""SELECT {currency}::VARCHAR, sum({debit if table.journal else amount}),
                sum({credit}), min({day}), max({day})
            FROM {table.relation} GROUP BY 1 HAVING count(*) > 0"""
        ):
            source.first_date = min(filter(None, (source.first_date, first)), default=None)
            source.last_date = max(filter(None, (source.last_date, last)), default=None)
            if total is not None or (table.journal and other is not None):
                debits[code or ""] = debits.get(code or "", 0) + Decimal(total or 0)
            if table.journal:
                credits[code or ""] = credits.get(code or "", 0) + Decimal(other or 0)
    if _to_the_penny(store, tables) and any(total != round(total, 2) for total in debits.values()):
        source.notes.append("A few amounts have more than two decimals; totals are rounded.")
        debits = {code: total.quantize(PENNY, ROUND_HALF_UP) for code, total in debits.items()}
    source.totals = {
        code: money(debits[code]) for code in sorted(debits) if code or len(debits) > 1
    }
    if len(debits) == 1:
        source.total = money(*debits.values())
        source.credits = money(*credits.values()) if len(credits) == 1 else None
    if credits and not any(table.mirrored or "tolerance" in table.values for table in tables):
        _compare_sides(source, debits, credits)


def _to_the_penny(store: Store, tables: list[SourceTable]) -> bool:
    """Whether the money has two decimals, but for a few amounts that a spreadsheet worked out."""
    return all(
        "amount" in table.values
        and not table.journal
        and store.row(
            f"SELECT avg((amount != round(amount, 2))::INTEGER) < 0.25 FROM {table.relation}"
        )[0]
        for table in tables
    )


def _compare_sides(source: Source, debits: dict[str, Decimal], credits: dict[str, Decimal]) -> None:
    gaps = {code: debits.get(code, 0) - credits[code] for code in sorted(credits)}
    source.controls["credits"] = not any(gaps.values())
    source.reconciled = source.reconciled is not False and source.controls["credits"]
    for code, gap in gaps.items():
        if gap:
            difference = f"{money(abs(gap)):,} {code}".rstrip()
            source.warnings.append(
                f"Debits of {money(debits[code]):,} and credits of "
                f"{money(credits[code]):,} differ by {difference}."
            )
