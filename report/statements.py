"""What every output says about an audit, so that they all say the same."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Literal

from ..findings import Audit, Finding, RowRef
from ..findings.file_names import short_names
from ..findings.wording import count
from ..ledger import Kind, Source
from .text import amounts, display, label, place

Tone = Literal["good", "bad", "neutral"]

KINDS: dict[Kind, str] = {
    "payments": "payments",
    "journal": "a journal",
    "transactions": "linked transactions",
    "messages": "messages",
    "table": "a table",
}
CAUTION = (
    "A finding is a question to follow up, not proof of error or fraud. "
    "The checks read only the files listed, and do not replace an auditor's judgement."
)


def names(sources: Sequence[Source]) -> dict[str, str]:
    return short_names(source.file for source in sources)


def places(rows: Sequence[RowRef], sources: Sequence[Source]) -> list[str]:
    short = names(sources)
    return [place(row.model_copy(update={"file": short.get(row.file, row.file)})) for row in rows]


def loaded(sources: Sequence[Source]) -> list[Source]:
    return [source for source in sources if not source.excluded]


def examined(sources: Sequence[Source]) -> str:
    """Such as `1,200 rows in 2 files, 2024-01-02 to 2024-12-30`."""
    read = loaded(sources)
    files = names(sources)[read[0].file] if len(read) == 1 else count(len(read), "file")
    rows = count(sum(source.rows for source in read), "row")
    return ", ".join(filter(None, [f"{rows} in {files}", period(read)]))


def period(sources: Sequence[Source]) -> str:
    days = [day for each in loaded(sources) for day in (each.first_date, each.last_date) if day]
    return f"{min(days)} to {max(days)}" if days else ""


def totals(sources: Sequence[Source]) -> dict[str, Decimal]:
    """The files' own totals side by side, by currency."""
    summed: dict[str, Decimal] = defaultdict(Decimal)
    for source in loaded(sources):
        unnamed = {} if source.total is None else {"": source.total}
        for currency, total in (source.totals or unnamed).items():
            summed[currency] += total
    return dict(summed)


def tie_out(source: Source) -> str:
    """Whether one file agrees with what it offers to compare with."""
    if source.excluded:
        return f"Not audited: {source.excluded}"
    if source.reconciled is None:
        return "No control total to compare with"
    against = [
        f"{name} of {display(amount)}"
        for name, amount in [("printed total", source.printed_total), ("credits", source.credits)]
        if amount is not None
    ]
    verdict = "Agrees" if source.reconciled else "Does not agree"
    return f"{verdict} with its {' and '.join(against) or 'own totals'}"


def reconciliation(audit: Audit) -> tuple[Tone, str, str]:
    """A tone, a headline and the detail, for the whole book."""
    read = loaded(audit.sources)
    outcomes = Counter(source.reconciled for source in read)
    files = count(len(read), "file")
    if outcomes[False]:
        detail = f"{outcomes[False]} of {files} did not agree with their own totals"
        return "bad", "Does not reconcile", tie_out(read[0]) if len(read) == 1 else detail
    if audit.unread:
        return "bad", "Incomplete", f"{count(len(audit.unread), 'file')} could not be read"
    if not outcomes[True]:
        return (
            "neutral",
            "No control total",
            "Every line is accounted for, but there is no total to tie to",
        )
    if outcomes[None]:
        detail = f"{outcomes[True]} of {files} agreed; the rest give no control total"
        return "neutral", "Partly reconciled", detail
    detail = f"All {files} agree with their own totals"
    return "good", "Reconciled", tie_out(read[0]) if len(read) == 1 else detail


def set_aside(source: Source, most_lines: int = 6) -> list[str]:
    """One phrase per reason, such as `total row: 2 lines (88, 1204)`."""
    grouped: dict[str, list[str]] = defaultdict(list)
    for line in source.set_aside:
        grouped[line.reason].append(f"{line.sheet} {line.line}" if line.sheet else str(line.line))
    phrases = [
        f"{reason}: {count(len(lines), 'line')} ({', '.join(lines[:most_lines])}"
        f"{', …' if len(lines) > most_lines else ''})"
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
    if excluded := len(audit.sources) - len(loaded(audit.sources)):
        barred.append((count(excluded, "file"), "set aside, for the reasons under Reconciliation"))
    only = display(audit.settings.get("only"))
    return [("all other checks", f"only {only} was asked for"), *barred] if only else barred


def not_checked(reasons: Mapping[str, str]) -> list[tuple[str, str]]:
    """Checks and why they do not apply. Those for other kinds of book are only counted."""
    checks: dict[str, list[str]] = defaultdict(list)
    foreign = 0
    for name, reason in reasons.items():
        if reason.startswith("suits only "):
            foreign += 1
        else:
            checks[reason].append(name)
    grouped = [(", ".join(group), reason) for reason, group in checks.items()]
    return [*grouped, (count(foreign, "check"), "for other kinds of book")] if foreign else grouped


def coverage(audit: Audit) -> str:
    outcomes = Counter(check.status for check in audit.checks)
    others = [
        f"{outcomes[status]} {status}" for status in ("skipped", "failed") if outcomes[status]
    ]
    return ", ".join([f"{count(outcomes['ran'], 'check')} ran", *others])


def breakdown(audit: Audit) -> str:
    """Such as `3 high, 9 low; 1 confirmed, 2 cleared`."""
    priorities = Counter(finding.priority for finding in audit.open_findings)
    decided = Counter(finding.decision.status for finding in audit.findings if finding.decision)
    parts = [
        [f"{priorities[name]:,} {name}" for name in ("high", "medium", "low") if priorities[name]],
        [f"{decided[name]:,} {name}" for name in ("confirmed", "cleared") if decided[name]],
    ]
    return "; ".join(", ".join(part) for part in parts if part)


def tally(audit: Audit) -> str:
    if not audit.findings:
        return "No findings"
    return f"{count(len(audit.open_findings), 'open finding')} ({breakdown(audit)})"


def left_out(audit: Audit) -> str:
    if not audit.left_out:
        return ""
    return f"{audit.left_out:,} more ranked lower and were left out; --max-findings keeps more."


def stake(audit: Audit) -> str:
    whole, high = "; ".join(amounts(audit.at_stake)), "; ".join(amounts(audit.at_stake_high))
    return f"{whole}, of which high priority {high}" if high and high != whole else whole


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
