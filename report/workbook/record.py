"""The sheets that let someone new see what was tested, on what, and do it again."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from ...findings import Audit
from ...findings.decisions.workbook_lines import SIGN_OFF_HEADINGS
from ...ledger import Source
from ..wording import review_wording, statements, tallies
from ..wording.reading import grounds, reconciliation, roles, tie_out
from ..wording.text import label
from .sheets import Sheet, SheetColumn

MOST_SET_ASIDE = 20_000

Fact = tuple[str, Sequence[object]]


def write_summary(sheet: Sheet, audit: Audit, now: datetime, cuts: list[str]) -> None:
    _, headline, detail = reconciliation(audit)
    total = "Total debits" if audit.kind == "journal" else "Total"
    sheet.set_widths([28, 110])
    sheet.worksheet.hide_gridlines(2)
    sheet.add(["Audit working paper"], ["title"])
    sheet.next_row += 1
    for name, words in sign_off_cells(audit).items():
        sheet.add([SIGN_OFF_HEADINGS[name], words], ["bold", "input"])
    if stale := review_wording.stale_sign_off(audit.sign_off):
        sheet.add(["", stale], ["bold", "bold"])
    _write_facts(
        sheet,
        ("Examined", [statements.examined(audit.sources), statements.audited_period(audit)]),
        *_by_currency(total, statements.totals(audit.sources)),
        ("Compared with", statements.references(audit.sources)),
        ("Reconciliation", [f"{headline}. {detail}."]),
        ("Result", [tallies.tally(audit), tallies.novelty(audit)]),
        ("Left out", [tallies.left_out(audit)]),
        ("First", [tallies.first_step(audit)]),
        ("In the model’s words", [audit.summary if audit.model else ""]),
        *_by_currency("At stake, high priority", audit.at_stake_high),
        *_by_currency("At stake, high and medium", audit.at_stake_above_low),
        ("Overpayments", [tallies.recoveries(audit)]),
        ("Incomplete", statements.failures(audit)),
        ("Doubts about the reading", statements.doubts(audit.sources)),
        ("Checks", [statements.coverage(audit)]),
        ("Not checked", [f"{names}: {why}" for names, why in statements.skipped(audit)]),
        ("Model", [statements.reviewer(audit)]),
        ("About the book", audit.notes),
        ("Not in this workbook", cuts),
        ("How to review", [
            "On the Findings sheet, choose Confirmed or Cleared under Decision and type a Note. "
            "Fill in the shaded cells above. Save the file where it is: the next run into this "
            "folder keeps them all. Or decide in a browser, with `crossfoot review`."
        ]),
        ("Limits", [statements.CAUTION]),
        ("Produced", [f"{now:%Y-%m-%d %H:%M %Z} with crossfoot {audit.version}"]),
    )  # fmt: skip


def sign_off_cells(audit: Audit) -> dict[str, str]:
    words = {name: getattr(audit.sign_off, name) for name in SIGN_OFF_HEADINGS}
    return words | {"objective": review_wording.objective(audit)}


def write_reconciliation(sheet: Sheet, audit: Audit) -> None:
    columns = [
        SheetColumn("File", 38, "wrap"),
        SheetColumn("Rows loaded", 15),
        SheetColumn("Lines set aside", 17),
        SheetColumn("Outcome", 44, "wrap"),
        SheetColumn("Currency", 11),
        SheetColumn("Debits" if audit.kind == "journal" else "Total", 20),
        SheetColumn("Credits", 20),
        SheetColumn("Printed total", 20),
        SheetColumn("First date", 13),
        SheetColumn("Last date", 13),
        SheetColumn("Columns", 60, "wrap"),
        SheetColumn("Warnings and notes", 70, "wrap"),
        SheetColumn("Table", 15),
    ]
    rows = [row for source in audit.sources for row in _source_rows(source)]
    rows += [[file, None, None, f"Not read: {why}"] for file, why in audit.unread.items()]
    sheet.listing(columns, rows)
    lines = [
        [source.file, line.line, line.sheet, line.reason]
        for source in audit.sources
        for line in source.set_aside
    ]
    if lines:
        sheet.next_row += 1
        names = ("Set aside from", "Line", "Sheet", "Reason")
        sheet.table([SheetColumn(name, look="wrap") for name in names], lines[:MOST_SET_ASIDE])
    if len(lines) > MOST_SET_ASIDE:
        cut = f"The first {MOST_SET_ASIDE:,} of {len(lines):,} lines; findings.json has them all."
        sheet.add([cut], ["bold"])


def _source_rows(source: Source) -> list[list[object]]:
    """A line for the file, and one more for each further currency."""
    first, *others = statements.totals([source]).items() or [(None, None)]
    line: list[object] = [
        source.file,
        source.rows,
        len(source.set_aside),
        tie_out(source),
        *first,
        source.credits,
        source.printed_total,
        source.first_date,
        source.last_date,
        "; ".join(roles(source)),
        "\n".join(source.warnings + grounds(source) + source.notes),
        None if source.excluded else source.table,
    ]
    return [line, *([source.file, None, None, None, *total] for total in others)]


def write_method(sheet: Sheet, audit: Audit, now: datetime) -> None:
    columns = [
        SheetColumn("Check", 30, "wrap"),
        SheetColumn("Purpose", 72, "wrap"),
        SheetColumn("Parameters", 60, "wrap"),
        SheetColumn("Population", 13),
        SheetColumn("Outcome", 11),
        SheetColumn("Hits", 9),
        SheetColumn("Remarks", 70, "wrap"),
    ]
    sheet.listing(
        columns,
        (
            [
                check.name,
                check.purpose,
                "\n".join(statements.settings(check.parameters)),
                check.population if check.status == "ran" else None,
                label(check.status),
                check.hits if check.status == "ran" else None,
                "\n".join(filter(None, [check.reason, *check.notes])),
            ]
            for check in sorted(audit.checks, key=lambda check: check.status)
        ),
    )
    _write_facts(
        sheet,
        ("Version", [f"crossfoot {audit.version}"]),
        ("Run", [f"{now:%Y-%m-%d %H:%M %Z}"]),
        ("Read as", [statements.KINDS[audit.kind]]),
        ("Settings", statements.settings(audit.settings) or ["The defaults"]),
        ("Model", [statements.reviewer(audit)]),
        ("Plan", audit.plan),
    )
    sheet.next_row += 1
    hashes = [[source.file, source.sha256] for source in audit.sources]
    sheet.table([SheetColumn("File", look="wrap"), SheetColumn("SHA-256")], hashes)


def _by_currency(heading: str, amounts: dict[str, Decimal]) -> list[Fact]:
    return [
        (f"{heading} ({currency})" if currency else heading, [amount])
        for currency, amount in amounts.items()
    ]


def _write_facts(sheet: Sheet, *facts: Fact) -> None:
    sheet.next_row += 1
    for heading, values in facts:
        for position, value in enumerate(value for value in values if value != ""):
            sheet.add(["" if position else heading, value], ["bold", "left"])
