"""What every output says about an audit, so that they all say the same."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import pairwise

from ..findings import Audit, Finding, Passage, RowRef
from ..findings.file_names import short_names
from ..findings.models.review import ReviewEvent, SignOff, StandingException
from ..findings.wording import count
from ..ledger import Kind, Source
from .reading import loaded
from .text import amount_in, amounts, display, label, place

KINDS: dict[Kind, str] = {
    "payments": "payments",
    "journal": "a journal",
    "transactions": "linked transactions",
    "messages": "messages",
    "table": "a table",
}
PRIORITIES = ("high", "medium", "low")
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


def references(sources: Sequence[Source]) -> list[str]:
    """Such as `vendors.csv as vendors (155 rows)`, for the files that are not under audit."""
    short = names(sources)
    return [
        f"{short[source.file]} as {source.table.replace('_', ' ')} ({count(source.rows, 'row')})"
        for source in sources
        if source.table != "lines" and not source.excluded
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
        for currency, total in (source.totals or unnamed).items():
            summed[currency] += total
    return dict(summed)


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
    if excluded := sum(bool(source.excluded) for source in audit.sources):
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


def open_by_priority(audit: Audit) -> Counter[str]:
    """Of the findings that have no decision, listed or not."""
    return Counter(f.priority for f in [*audit.findings, *audit.beyond_cap] if not f.decision)


def uncounted(audit: Audit) -> set[str]:
    """The priorities that may have more findings than were counted."""
    counted = [*audit.findings, *audit.beyond_cap]
    if audit.left_out <= len(audit.beyond_cap) or not counted:
        return set()
    # Those that a reviewer has decided on are kept however low they rank.
    last = max((PRIORITIES.index(f.priority) for f in counted if not f.history), default=0)
    return set(PRIORITIES[last:])


def raised(audit: Audit) -> int:
    return len(audit.findings) + audit.left_out


def breakdown(audit: Audit) -> str:
    """Such as `3 high, 9 low; 1 confirmed, 2 cleared`."""
    numbers, unsure = open_by_priority(audit), uncounted(audit)
    rest = audit.left_out - len(audit.beyond_cap)
    priorities = [f"{numbers[p]:,} {p}" for p in PRIORITIES if numbers[p] and p not in unsure]
    if unsure == {"low"}:
        priorities.append(f"{numbers['low'] + rest:,} low")
    elif unsure:
        first = min(unsure, key=PRIORITIES.index)
        priorities += [f"at least {numbers[first]:,} {first}"] if numbers[first] else []
    statuses = Counter(finding.decision.status for finding in audit.findings if finding.decision)
    decided = [f"{statuses[name]:,} {name}" for name in ("confirmed", "cleared") if statuses[name]]
    return "; ".join(", ".join(part) for part in (priorities, decided) if part)


def tally(audit: Audit) -> str:
    if not audit.findings:
        return "No findings"
    still_open = sum(not finding.decision for finding in audit.findings) + audit.left_out
    return f"{count(still_open, 'open finding')} ({breakdown(audit)})"


def waiting(audit: Audit) -> list[Finding]:
    """The undecided findings of the highest priority that has any."""
    undecided = [finding for finding in audit.findings if not finding.decision]
    top = min((finding.priority for finding in undecided), key=PRIORITIES.index, default=None)
    return [finding for finding in undecided if finding.priority == top]


def attention(audit: Audit) -> str:
    """Such as `12 high priority`."""
    first = waiting(audit)
    if not first or first[0].priority == "low":
        return "Nothing pressing" if audit.findings else "No findings"
    priority = first[0].priority
    number = len(first) + sum(finding.priority == priority for finding in audit.beyond_cap)
    return f"{number:,}{'+' if priority in uncounted(audit) else ''} {priority} priority"


def checks_of(findings: Sequence[Finding]) -> list[str]:
    return sorted({check for finding in findings for check in finding.checks})


def first_step(audit: Audit) -> str:
    first = waiting(audit)
    if not first:
        return "Every listed finding has a decision." if audit.findings else ""
    if first[0].priority == "low":
        return "Nothing of high or medium priority awaits a decision; the rest is background."
    return f"Work down the {first[0].priority}-priority findings, from {first[0].id}."


def left_out(audit: Audit) -> str:
    if not audit.left_out:
        return ""
    return f"{audit.left_out:,} more ranked lower and were left out; --max-findings keeps more."


def stakes(audit: Audit) -> list[tuple[str, list[str]]]:
    """What deserves attention, and its amounts. Low priorities are background, so not added up."""
    tiers = [("high", "high priority", audit.at_stake_high)]
    if audit.at_stake_above_low != audit.at_stake_high:
        name = "high and medium priority" if audit.at_stake_high else "medium priority"
        tiers.append(("medium", name, audit.at_stake_above_low))
    unsure = uncounted(audit)
    return [
        (f"{name}, at least" if lowest in unsure else name, amounts(sums))
        for lowest, name, sums in tiers
        if sums
    ]


def novelty(audit: Audit) -> str:
    new = sum(finding.new for finding in audit.findings)
    return f"{new:,} new since the last run" if new else ""


def recoveries(audit: Audit) -> str:
    owed: dict[str, Decimal] = defaultdict(Decimal)
    back: dict[str, Decimal] = defaultdict(Decimal)
    for each in audit.overpayments:
        owed[each.currency or ""] += each.amount
        back[each.currency or ""] += each.recovered
    return f"{'; '.join(amounts(back))} recovered of {'; '.join(amounts(owed))}" if owed else ""


def moment(at: datetime | None) -> str:
    return f"{at:%Y-%m-%d %H:%M}" if at else ""


def events(history: Sequence[ReviewEvent]) -> list[str]:
    """Such as `Cleared by the controller, 2025-04-02 09:30`, each with what else it changed."""
    lines: list[str] = []
    for before, step in pairwise([ReviewEvent(), *history]):
        what = "Updated" if before.status else "Noted"
        if step.status != before.status or step.held_open > before.held_open:
            what = label(step.status or "reopened")
        signed = ", ".join(filter(None, [step.by, moment(step.at)]))
        told = [f"{what} by {signed}" if signed else f"{what} in an earlier version"]
        for name in ("overpaid", "recovered", "note"):
            if (value := getattr(step, name)) != getattr(before, name):
                told.append(f"{name}: {display(value) or 'none'}")
        lines.append("; ".join(told))
    return lines


def exception_terms(terms: StandingException) -> str:
    kind = ", ".join(terms.checks).replace("_", " ")
    return f"{kind}, up to {amount_in(terms.up_to, terms.currency)} a finding, until {terms.until}"


def objective(audit: Audit) -> str:
    return audit.sign_off.objective or (
        f"To test every row of this book, read as {KINDS[audit.kind]}, for signs of error or "
        "fraud, and to follow up what stands out."
    )


def stale_sign_off(words: SignOff) -> str:
    if words.files_changed and (words.conclusion or words.prepared_by or words.reviewed_by):
        return "The files have changed since this was signed. Review it, and date it again."
    return ""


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
