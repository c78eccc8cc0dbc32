"""An audit and a book as rich renderables. Ledger text only ever reaches rich as `Text`."""

from collections.abc import Mapping

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from ..findings import Audit, Finding, Table
from ..findings.models.audit import cleared
from ..findings.wording import count
from ..ledger import Book, Source
from .source_rows import SourceRows
from .terminal_table import FittedTable
from .wording import review_wording, statements, tallies
from .wording.reading import brief_grounds, grounds, reconciliation, roles, tie_out
from .wording.text import amount_in, amounts, clip, inert, one_line

__all__ = [
    "allowed_checks",
    "brief_reading",
    "data_table",
    "finding_detail",
    "findings_table",
    "inert",
    "plain",
    "reading",
    "summary",
]

PRIORITY_STYLES = {"high": "bold red", "medium": "yellow", "low": "dim"}
TONE_STYLES = {"good": "green", "bad": "bold red", "neutral": ""}
DETAIL_ROWS = 10
HOW_TO_CORRECT = "--as TABLE=FILE corrects what a file was taken for."
HOW_TO_DECIDE = "To decide in a browser, run `crossfoot review` with the same files and options."


def plain(text: str, style: str = "") -> Text:
    """Text in which neither markup nor escape codes do anything."""
    return Text(inert(text), style=style)


def summary(audit: Audit) -> RenderableType:
    tone, headline, detail = reconciliation(audit)
    stakes = tallies.stakes(audit)
    deciding = HOW_TO_DECIDE if tallies.waiting(audit) else ""
    return _facts(
        ("Examined", [statements.examined(audit.sources), statements.audited_period(audit)], ""),
        ("Tie-out", [f"{headline}. {detail}."], TONE_STYLES[tone]),
        ("Checks", [statements.coverage(audit)], ""),
        ("Model", [statements.reviewer(audit)], ""),
        ("Result", [tallies.tally(audit)], "bold"),
        ("", [tallies.novelty(audit), tallies.left_out(audit)], "dim"),
        ("At stake", [f"{'; '.join(sums)} ({name})" for name, sums in stakes], "bold"),
        ("Overpaid", [tallies.recoveries(audit)], ""),
        ("Summary", [audit.summary if audit.model else ""], ""),
        ("Incomplete", statements.first_of(statements.failures(audit), 10), "red"),
        ("Next", [tallies.first_step(audit), deciding], ""),
    )


def findings_table(findings: list[Finding], limit: int = 10) -> RenderableType:
    """The best that are still open, then those that were cleared."""
    if not findings:
        return plain("No findings.")
    table = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("ID", no_wrap=True)
    table.add_column("Priority", no_wrap=True)
    table.add_column("Finding", overflow="fold")
    table.add_column("At stake", justify="right", no_wrap=True)
    for finding in sorted(findings, key=cleared)[:limit]:
        title = plain(clip(one_line(finding.title), 240))
        if tags := _tags(finding):
            title.append(f" ({', '.join(tags)})", "italic")
        if why := statements.explanation(finding):
            title.append("\n" + clip(one_line(why), 240), "dim")
        table.add_row(
            plain(finding.id, "cyan"),
            plain(finding.priority, PRIORITY_STYLES[finding.priority]),
            title,
            plain(clip(one_line(amount_in(finding.exposure, finding.currency)), 26)),
        )
    if len(findings) <= limit:
        return table
    return Group(table, plain(f"The first {limit:,} of {len(findings):,} findings.", "dim"))


def finding_detail(finding: Finding, book: Book) -> RenderableType:
    stake = amount_in(finding.exposure, finding.currency)
    about = [finding.id, f"{finding.priority} priority", *_tags(finding), *finding.checks]
    steps = [
        f"{step.tool}({', '.join(statements.settings(step.arguments))})" for step in finding.steps
    ]
    cited = statements.places(finding.cited, statements.names(book.sources))
    parts: list[RenderableType] = [
        plain(one_line(finding.title), "bold"),
        plain(" · ".join(about), "dim"),
        _facts(
            ("At stake", [stake], ""),
            ("Why", [f"- {reason}" for reason in finding.reasons], ""),
            ("Factors", [f"{f.points:+.1f} {f.words}" for f in finding.factors], "dim"),
            ("Documents", [f"{statements.citation(p)}: {p.text}" for p in finding.passages], ""),
            ("Could be", [finding.innocent_explanation], ""),
            ("Next step", [finding.next_step], ""),
            ("Review", [finding.review, *steps], "dim"),
            ("Cites", [", ".join(cited)], "dim"),
            ("Related", [", ".join(finding.related)], "dim"),
            ("Decided", review_wording.events(finding.history), "dim"),
            ("Changed", [finding.since_decision], "yellow"),
            ("Note", [finding.note], ""),
        ),
    ]
    tables = SourceRows(book, [finding], DETAIL_ROWS).tables(finding, most_columns=12)
    for table in tables:
        parts += [Text(), FittedTable(table)]
    if any(table.truncated for table in tables):
        shown = sum(len(table.rows) for table in tables)
        parts.append(plain(f"The first {shown} of {len(finding.rows):,} rows.", "dim"))
    return Group(*parts)


def data_table(table: Table, whole: bool = False) -> RenderableType:
    """With `whole`, every cell is shown in full, however much room that takes."""
    fitted = FittedTable(table, whole)
    if table.truncated:
        more = f"The first {count(len(table.rows), 'row')}; more matched."
        return Group(fitted, plain(more, "dim"))
    return fitted if table.rows else Group(fitted, plain("No rows.", "dim"))


def reading(book: Book) -> RenderableType:
    """How each file was read, in full."""
    parts: list[RenderableType] = []
    names = statements.names(book.sources)
    for source in book.sources:
        heading = plain(one_line(statements.with_sheets(source, names)), "bold")
        parts += [heading, _source(source, book), Text()]
    for file, error in book.failures.items():
        parts += [plain(one_line(file), "bold"), _facts(("Not read", [error], "red")), Text()]
    notes = (plain(one_line(note)) for note in book.notes)
    return Group(*parts, plain(_headline(book)), *notes, _grouping(book))


def brief_reading(book: Book) -> RenderableType:
    unread = [_naming(file, error) for file, error in book.failures.items()]
    names = statements.names(book.sources)
    unsettled = [
        f"{names[source.file]}: {tie_out(source)}"
        for source in book.sources
        if source.reconciled is False and not source.excluded
    ]
    warnings = statements.first_of(unsettled + statements.doubts(book.sources), 5)
    excluded = [
        f"Set aside {names[s.file]}: {s.excluded}"
        for s in book.sources
        if s.excluded and not any(warning.startswith("Set aside") for warning in s.warnings)
    ]
    beside = statements.first_of(statements.references(book.sources), 10)
    return Group(
        plain(_headline(book)),
        *(plain(one_line(f"Read {line}.")) for line in beside),
        *(plain(one_line(line), "dim") for line in brief_grounds(book.sources)),
        *(plain(one_line(line), "red") for line in statements.first_of(unread, 5)),
        *(plain(one_line(line), "yellow") for line in warnings),
        *(plain(one_line(line), "dim") for line in statements.first_of(excluded, 5)),
        *([plain(HOW_TO_CORRECT, "dim")] if beside or excluded else []),
    )


def allowed_checks(unmet: Mapping[str, str | None]) -> RenderableType:
    """`unmet` says, for each check, why the book does not allow it."""
    barred = statements.not_checked({name: why for name, why in unmet.items() if why})
    return _facts(
        ("Can run", [", ".join(name for name, why in unmet.items() if not why) or "none"], ""),
        ("Cannot", [f"{names}: {why}" for names, why in barred], "dim"),
    )


def _naming(file: str, error: str) -> str:
    return f"Not read: {error}" if file in error else f"Not read: {file}: {error}"


def _grouping(book: Book) -> RenderableType:
    groups = [
        f"{party}: {len(names):,} spellings, such as {clip(names[0], 30)} and {clip(names[-1], 30)}"
        for party, names in book.merged_parties().items()
    ]
    advice = ["Correct a group under [parties] in crossfoot.toml."] if groups else []
    return _facts(("Grouped", statements.first_of(groups, 8), ""), ("", advice, "dim"))


def _headline(book: Book) -> str:
    total = "; ".join(statements.first_of(amounts(statements.totals(book.sources)), 4))
    noun = "Debits" if book.kind == "journal" else "Total"
    read = f"Read {statements.examined(book.sources)}, as {statements.KINDS[book.kind]}."
    return one_line(f"{read} {noun} {total}." if total else read)


def _source(source: Source, book: Book) -> RenderableType:
    if source.excluded:
        return _facts(("Set aside", [source.excluded], "yellow"))
    tie_style = {True: "green", False: "bold red", None: ""}[source.reconciled]
    total = "Debits" if book.kind == "journal" else "Total"
    return _facts(
        ("Table", [] if source.table == "lines" else [source.table], "bold"),
        ("Rows", [f"{source.rows:,}"], ""),
        (total, amounts(statements.totals([source])), ""),
        ("Dates", [statements.period([source])], ""),
        ("Tie-out", [tie_out(source)], tie_style),
        ("Columns", roles(source), ""),
        ("Grounds", grounds(source), ""),
        ("Set aside", statements.set_aside(source), ""),
        ("Warnings", source.warnings, "yellow"),
        ("Notes", source.notes, "dim"),
    )


def _tags(finding: Finding) -> list[str]:
    tags = [statements.verdict(finding), statements.status(finding), "New" if finding.new else ""]
    return [tag.lower() for tag in tags if tag not in ("Not reviewed", "Open", "")]


def _facts(*facts: tuple[str, list[str], str]) -> Grid:
    """Each fact is a heading, its lines and their style. One with no lines is left out."""
    grid = Grid.grid(padding=(0, 2))
    grid.add_column(style="dim", no_wrap=True, min_width=9)
    grid.add_column(overflow="fold")
    for heading, lines, style in facts:
        for position, line in enumerate(filter(None, lines)):
            grid.add_row("" if position else heading, plain(one_line(line), style))
    return grid
