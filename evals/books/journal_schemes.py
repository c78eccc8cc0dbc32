"""Ways of getting a journal wrong. Each returns its form, and the entries that show it."""

from collections import Counter
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from .draft import NoRoom, cents
from .journal import month_end, weekday_from
from .journal_draft import JournalDraft
from .journal_files import Entry

Planted = tuple[str, list[Entry]]
THIN = [None, "adj", "Adjustment", "per CFO", "Reclass", "Year-end true-up", "Accrued income", "x"]


def unbalanced(draft: JournalDraft) -> Planted:
    entry = draft.pick()
    line = max(entry.postings, key=lambda line: abs(line.amount))
    forms = {"a few units out": 9, "a tenth out": line.amount / 10, "one side doubled": line.amount}
    form = draft.random.choice(list(forms))
    line.amount += cents(forms[form])
    return form, [entry]


def booked_twice(draft: JournalDraft) -> Planted:
    forms = {"same day": (0, 0), "within a week": (1, 7), "weeks later": (8, 20)}
    form, model = draft.random.choice(list(forms)), draft.pick()
    day = model.date if form == "same day" else draft.days_after(model.date, *forms[form])
    entry = draft.copy(model, day)
    if entry.posted_at:
        entry.posted_at += timedelta(minutes=draft.random.randint(1, 120))
    if draft.random.random() < 0.25:
        form, entry.invoice = form + ", without its reference", None
    return form, [entry]


def wrong_account(draft: JournalDraft) -> Planted:
    """Recode a debit where the payee or narration has a settled account, or none is wrong."""

    def key(entry: Entry) -> object:
        credited = entry.main_credit.account
        name = entry.vendor or entry.main_debit.description
        return name and (name, credited)

    totals = Counter(map(key, draft.real))
    settled = Counter((key(entry), entry.main_debit.account) for entry in draft.real)
    entry = draft.another(
        draft.pick(
            lambda entry: (
                key(entry)
                and settled[key(entry), entry.main_debit.account]
                >= max(6, 0.9 * totals[key(entry)])
            )
        )
    )
    used = {line.account for line in entry.postings}
    entry.main_debit.account = draft.pick(
        lambda other: other.main_debit.account not in used
    ).main_debit.account
    return "by payee" if entry.vendor else "by narration", [entry]


def implausible_amount(draft: JournalDraft) -> Planted:
    entry = draft.pick(lambda entry: len(draft.alike[draft.kind_of(entry)]) >= 6)
    forms = {"ten times": 10, "a hundred times": 100, "inflated": draft.random.uniform(12, 40)}
    form = draft.random.choice(list(forms))
    draft.resize(entry, Decimal(forms[form]))
    return form, [entry]


def rare_accounts(draft: JournalDraft) -> Planted:
    entry = draft.copy(draft.pick_simple(), size=draft.size_between(0.5, 0.98))
    debit, credit = sorted(entry.postings, key=lambda line: -line.amount)
    entry.vendor = None
    if draft.random.random() < 0.35:
        stem = debit.account[:-2] if debit.account.isdigit() else debit.account + ":Sundry"
        debit.account = f"{stem}{draft.random.randint(71, 99)}"
        return "new account", [entry]
    for _ in range(50):
        first, second = (draft.random.choice(list(draft.uses)) for _ in range(2))
        together = ({line.account for line in other.postings} for other in draft.real)
        if first != second and not any({first, second} <= accounts for accounts in together):
            debit.account, credit.account = first, second
            return "accounts never paired", [entry]
    raise NoRoom


def period_end_entry(draft: JournalDraft) -> Planted:
    day = draft.period_end - timedelta(days=draft.random.choice([0, 0, 0, 1, 2]))
    entry = draft.copy(draft.pick_simple(), day, draft.round_size())
    if draft.random.random() < 0.3:
        return "round", [entry]
    text = draft.random.choice(THIN)
    entry.vendor = None
    entry.describe(text)
    return "round and thinly described", [entry]


def reversed_after_close(draft: JournalDraft) -> Planted:
    close, form = draft.period_end, "period end"
    if draft.random.random() < 0.4:
        close, form = month_end(draft.pick().date), "month end"
    day = close - timedelta(days=draft.random.randint(0, 4))
    entry = draft.copy(draft.pick_simple(), day, draft.size_between(0.6, 0.98))
    reversal = draft.copy(entry, draft.days_after(close, 1, 12))
    reversal.turn_round()
    return form, [entry, reversal]


def backdated(draft: JournalDraft) -> Planted:
    late = draft.random.random() < 0.5
    since = draft.period_end - timedelta(days=45) if late else date.min
    entry = draft.another(
        draft.pick(lambda entry: entry.posted_at and since <= entry.date <= draft.period_end)
    )
    keyed = (entry.posted_at or datetime.min).date()
    day = (
        draft.days_after(max(draft.period_end, keyed), 12, 60)
        if late
        else draft.days_after(keyed, 45, 150)
    )
    _rekey(entry, weekday_from(day))
    return "keyed after the period end" if late else "keyed months later", [entry]


def unusual_user(draft: JournalDraft) -> Planted:
    entry = draft.another(draft.pick(lambda entry: entry.user))
    account = entry.main_debit.account
    regulars = {e.user for e in draft.real if any(line.account == account for line in e.postings)}
    strangers = sorted({e.user for e in draft.real if e.user and e.user not in regulars})
    strangers = [user for user in strangers if user != entry.approver]
    if not strangers or draft.random.random() < 0.25:
        entry.user = f"TEMP{draft.random.randint(10, 99)}"
        return "new user", [entry]
    entry.user = draft.random.choice(strangers)
    return "another team's accounts", [entry]


def odd_hours(draft: JournalDraft) -> Planted:
    entry = draft.another(draft.pick(lambda entry: entry.posted_at and entry.posted_at.hour > 6))
    day = (entry.posted_at or datetime.min).date()
    if draft.random.random() < 0.4:
        _rekey(entry, day + timedelta(days=(6 - day.weekday()) % 7))
        return "on a Sunday", [entry]
    _rekey(entry, day, time(draft.random.choice([23, 0, 1, 2, 3, 4]), draft.random.randint(1, 59)))
    return "at night", [entry]


def self_approved(draft: JournalDraft) -> Planted:
    entry = draft.pick(lambda entry: entry.user and entry.approver not in (None, entry.user))
    entry.approver = entry.user
    return "own approval", [entry]


def deleted_entries(draft: JournalDraft) -> Planted:
    by_number = {(entry.prefix, entry.number): entry for entry in draft.entries}
    length = draft.random.choice([1, 1, 3])

    def run(first: Entry) -> list[Entry]:
        keys = [(first.prefix, (first.number or 0) + step) for step in range(length + 2)]
        return [by_number[key] for key in keys if key in by_number]

    before, *deleted, after = run(draft.pick(lambda entry: len(run(entry)) == length + 2))
    for entry in deleted:
        draft.remove(entry)
    return "one entry" if length == 1 else "a run of entries", [before, after]


def missing_month(draft: JournalDraft) -> Planted:
    def is_monthly(entry: Entry) -> bool:
        series = draft.alike[draft.kind_of(entry)]
        months = [other.date.year * 12 + other.date.month for other in series]
        unbroken = months == list(range(months[0], months[0] + len(months)))
        return len(series) >= 7 and unbroken and entry in series[1:-1]

    entry = draft.pick(is_monthly)
    series = draft.alike[draft.kind_of(entry)]
    place = series.index(entry)
    beside = [series[place - 1], series[place + 1]]
    draft.remove(entry)
    return "left out", beside


def _rekey(entry: Entry, day: date, clock: time | None = None) -> None:
    entry.posted_at = datetime.combine(day, clock or (entry.posted_at or datetime.min).time())
