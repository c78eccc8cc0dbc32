"""How many findings there are, what is at stake in them, and what to do first."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal

from ...findings import Audit, Finding
from ...findings.wording import count
from .text import amounts

PRIORITIES = ("high", "medium", "low")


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
