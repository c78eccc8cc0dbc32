"""What every output says about an audit's files, checks and findings."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal

from ...findings import Audit, Finding, Passage, RowRef
from ...findings.wording import count
from ...ledger import Kind, Source
from ...ledger.file_names import short_names
from .reading import loaded
from .text import display, label, place

KINDS: dict[Kind, str] = {
    "payments": "payments",
    "journal": "a journal",
    "transactions": "linked transactions",
    "messages": "messages",
    "table": "a table",
}
LINES_NAMED = 6  # of those set aside for one reason
CAUTION = (
    "A finding is a question to follow up, not proof of error or fraud. "
    "The checks read only the files listed, and do not replace an auditor's judgement."
)


def names(sources: Sequence[Source]) -> dict[str, str]:
    return short_names(source.file for source in sources)


def places(rows: Sequence[RowRef], short: Mapping[str, str]) -> list[str]:
    return [place(row.model_copy(update={"file": short.get(row.file, row.file)})) for row in rows]


def examined(sources: Sequence[Source]) -> str:
    """Such as `1,200 rows in 2 files, 2024-01-02 to 2024-12-30`."""
    read = loaded(sources) or [source for source in sources if not source.excluded]
    files = names(sources)[read[0].file] if len(read) == 1 else count(len(read), "file")
    rows = count(sum(source.rows for source in read), "row")
    return ", ".join(filter(None, [f"{rows} in {files}", period(read)]))


def with_sheets(source: Source, short: Mapping[str, str]) -> str:
    """Such as `client.xlsx#Orders`, as `--as` takes it. Each sheet has a header set aside."""
    sheets = dict.fromkeys(aside.sheet for aside in source.set_aside if aside.sheet)
    return short[source.file] + (f"#{', '.join(sheets)}" if sheets else "")


def references(sources: Sequence[Source]) -> list[str]:
    """Such as `vendors.csv as vendors (155 rows)`, for the files that are not under audit."""
    short = names(sources)
    return [
        f"{with_sheets(each, short)} as {label(each.table).lower()} ({count(each.rows, 'row')})"
        for each in sources
        if each.table != "lines" and not each.excluded
    ]


def period(sources: Sequence[Source]) -> str:
    days = [day for each in loaded(sources) for day in (each.first_date, each.last_date) if day]
    return f"{min(days)} to {max(days)}" if days else ""


def audited_period(audit: Audit) -> str:
    """With `--period`, the files hold more than was audited."""
    ends = audit.settings.get("period")
    if not isinstance(ends, list) or not any(ends):
        return ""
    bounds = [f"{word} {day}" for word, day in zip(("from", "to"), ends, strict=True) if day]
    return f"Audited {' '.join(bounds)}; the rest is history"


def totals(sources: Sequence[Source]) -> dict[str, Decimal]:
    """The files' own totals side by side, by currency."""
    summed: dict[str, Decimal] = defaultdict(Decimal)
    for source in loaded(sources):
        unnamed = {} if source.total is None else {"": source.total}
        sign = -1 if source.signs_reversed and len(sources) > 1 else 1
        for currency, total in (source.totals or unnamed).items():
            summed[currency] += sign * total
    return dict(summed)


def set_aside(source: Source) -> list[str]:
    """One phrase per reason, such as `total row: 2 lines (88, 1204)`."""
    grouped: dict[str, list[str]] = defaultdict(list)
    for line in source.set_aside:
        grouped[line.reason].append(f"{line.sheet} {line.line}" if line.sheet else str(line.line))
    phrases = [
        f"{reason}: {count(len(lines), 'line')} ({', '.join(lines[:LINES_NAMED])}"
        f"{', …' if len(lines) > LINES_NAMED else ''})"
        for reason, lines in grouped.items()
    ]
    return first_of(phrases, 12)


def first_of(items: Sequence[str], most: int) -> list[str]:
    return [*items[:most], f"and {len(items) - most:,} more"] if len(items) > most else list(items)


def failures(audit: Audit) -> list[str]:
    """Whatever makes the audit incomplete, each said once."""
    causes = {f"{file} could not be read": why for file, why in audit.unread.items()}
    for check in audit.checks:
        if check.status == "failed":
            causes[f"The check {check.name} failed"] = check.reason or "no reason given"
    return audit.problems + [
        f"{what}: {why}"
        for what, why in causes.items()
        if not any(why in problem for problem in audit.problems)
    ]


def doubts(sources: Sequence[Source]) -> list[str]:
    short = names(sources)
    return [f"{short[source.file]}: {warning}" for source in sources for warning in source.warnings]


def skipped(audit: Audit) -> list[tuple[str, str]]:
    checks = [check for check in audit.checks if check.status == "skipped"]
    barred = not_checked({check.name: check.reason or "no reason given" for check in checks})
    if excluded := sum(bool(source.excluded) for source in audit.sources):
        barred.append((count(excluded, "file"), "set aside, for the reasons under Reconciliation"))
    only = display(audit.settings.get("only"))
    return [("all other checks", f"only {only} was asked for"), *barred] if only else barred


def not_checked(reasons: Mapping[str, str]) -> list[tuple[str, str]]:
    """Checks and why they do not apply. Those for other books or tables are only counted."""
    checks: dict[str, list[str]] = defaultdict(list)
    tables: list[str] = []
    foreign = 0
    for name, reason in reasons.items():
        if reason.startswith(("suits only ", "needs --each")):
            foreign += 1
        elif re.match("needs a (table of|bank statement|trial balance)", reason):
            tables.append(reason.removeprefix("needs ").replace("a table of ", ""))
        else:
            checks[reason].append(name)
    grouped = [(", ".join(group), reason) for reason, group in checks.items()]
    if tables:
        needed = sorted({table for each in tables for table in re.split(" and | or ", each)})
        grouped.append((count(len(tables), "check"), f"for use with {', '.join(needed)}"))
    return [*grouped, (count(foreign, "check"), "for other kinds of book")] if foreign else grouped


def coverage(audit: Audit) -> str:
    outcomes = Counter(check.status for check in audit.checks)
    others = [
        f"{outcomes[status]} {status}" for status in ("skipped", "failed") if outcomes[status]
    ]
    return ", ".join([f"{count(outcomes['ran'], 'check')} ran", *others])


def citation(passage: Passage) -> str:
    page = f"page {passage.page}" if passage.page else ""
    return ", ".join(
        filter(None, [short_names([passage.file])[passage.file], page, passage.heading])
    )


def verdict(finding: Finding) -> str:
    if finding.probability is None:
        return label(finding.verdict)
    return f"{label(finding.verdict)}, {finding.probability:.0%} likely that something is wrong"


def reviewer(audit: Audit) -> str:
    if not audit.model:
        return "No model was used: every finding comes from the checks alone."
    reviewed = sum(finding.verdict != "not_reviewed" for finding in audit.findings)
    use = audit.model
    return (
        f"{use.name} at {use.host} reviewed {count(reviewed, 'finding')} in "
        f"{count(use.requests, 'request')} ({use.input_tokens:,} tokens in, "
        f"{use.output_tokens:,} out)."
    )


def explanation(finding: Finding) -> str:
    """A verdict that sets a finding aside never appears without its reason."""
    return finding.reasons[0] if finding.verdict == "explained" and finding.reasons else ""


def status(finding: Finding) -> str:
    if finding.exception:
        return "Cleared by exception"
    if finding.decision:
        return label(finding.decision.status)
    return "Reopened" if finding.since_decision else "Open"


def settings(values: dict[str, object]) -> list[str]:
    """Such as `within_days = 7`. Those that are unset are left out."""
    return [
        f"{name} = {display(value)}"
        for name, value in values.items()
        if value not in (None, "", [], (), {})
    ]
