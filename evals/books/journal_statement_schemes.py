"""Ways of flattering the accounts, after ISA 240 and the ACFE's fraud tree."""

from datetime import timedelta
from decimal import Decimal

from .draft import cents
from .journal import month_end
from .journal_draft import JournalDraft
from .journal_schemes import Planted
from .names import business_name


def revenue_undone(draft: JournalDraft) -> Planted:
    """A sale just before the close, which credit notes take back after it."""
    model = draft.pick_flow(("receivable", "cash", "clearing"), ("revenue",))
    sale = draft.copy(model, draft.before_close(10), draft.size_between(0.75, 0.99))
    forms = {"in full": [1.0], "in part": [draft.random.uniform(0.6, 0.95)], "in two": [0.6, 0.4]}
    form = draft.random.choice(list(forms))
    notes = [
        draft.copy(sale, draft.days_after(draft.period_end, 3, 45), cents(float(sale.size) * share))
        for share in forms[form]
    ]
    for note in notes:
        note.turn_round()
        note.describe(draft.random.choice(["Credit note", "Goods returned", None]))
    return form, [sale, *notes]


def invented_revenue(draft: JournalDraft) -> Planted:
    size = draft.size_between(0.9, 0.995)
    if draft.random.random() < 0.5:
        debit = draft.chart.account(draft.random.choice(["prepaid", "fixed", "stock", "loan"]))
        day = draft.before_close(20)
        return "against an asset", [draft.post(day, debit, draft.chart.account("revenue"), size)]
    model = draft.pick_flow(("receivable",), ("revenue",), lambda entry: entry.vendor)
    name = business_name(draft.random, "Trading")
    sales = [
        draft.copy(model, draft.before_close(12), draft.near(size))
        for _ in range(draft.random.randint(1, 3))
    ]
    for sale in sales:
        sale.vendor = name
    return "to a new customer", sales


def capitalised_expense(draft: JournalDraft) -> Planted:
    asset = draft.chart.account(draft.random.choice(["fixed", "fixed", "prepaid"]))
    bill = draft.pick_flow(("expense",), ("payable", "cash"), draft.is_large)
    if draft.random.random() < 0.35:
        bill.main_debit.account = asset
        return "coded to an asset", [bill]
    days = [month_end(draft.pick().date) for _ in range(draft.random.randint(0, 2))]
    size = draft.size_between(0.8, 0.99)
    return "moved to an asset", [
        draft.post(day, asset, bill.main_debit.account, draft.near(size))
        for day in [draft.before_close(5), *days]
    ]


def reserve_released(draft: JournalDraft) -> Planted:
    debit, credit = draft.random.choice(
        [("accrual", "revenue"), ("accrual", "expense"), ("payable", "revenue")]
    )
    accounts = draft.chart.account(debit), draft.chart.account(credit)
    entry = draft.post(draft.before_close(8), *accounts, draft.size_between(0.8, 0.99))
    return f"{debit} to {credit}", [entry]


def round_trip(draft: JournalDraft) -> Planted:
    """Money leaves and comes back as revenue, or comes in for the close and leaves again."""
    bank, size = draft.chart.account("cash"), draft.size_between(0.88, 0.995)
    name = business_name(draft.random, "Holdings") if draft.names_parties else None
    if draft.random.random() < 0.35:
        loan = draft.chart.account("loan")
        return "cash lent over the close", [
            draft.post(draft.before_close(4), bank, loan, size, name),
            draft.post(draft.days_after(draft.period_end, 1, 10), loan, bank, size, name),
        ]
    day = draft.pick().date
    kept = draft.random.choice([0, 0, 0.01, 0.02])
    out = draft.post(day, draft.chart.account("expense"), bank, size, name)
    revenue, returned = draft.chart.account("revenue"), cents(float(size) * (1 - kept))
    back = draft.post(draft.days_after(day, 1, 14), bank, revenue, returned, name)
    return "back as revenue" + (", less a fee" if kept else ""), [out, back]


def parked_in_suspense(draft: JournalDraft) -> Planted:
    suspense, credit = draft.chart.account("suspense"), draft.random.choice(["cash", "expense"])
    account, size = draft.chart.account(credit), draft.size_between(0.65, 0.97)
    return f"from {credit}", [
        draft.post(draft.pick().date, suspense, account, draft.near(size))
        for _ in range(draft.random.choice([1, 2, 4, 9]))
    ]


def many_small_entries(draft: JournalDraft) -> Planted:
    """One adjustment, cut into pieces that no test of size would select."""
    debit = draft.chart.account(draft.random.choice(["fixed", "stock", "accrual"]))
    credit, size = draft.chart.account("expense"), draft.size_between(0.4, 0.7)
    days = draft.random.choice([5, 25])
    return f"within {days} days", [
        draft.post(draft.before_close(days), debit, credit, draft.near(size))
        for _ in range(draft.random.randint(8, 20))
    ]


def overclaimed_tax(draft: JournalDraft) -> Planted:
    entry = draft.pick_flow(
        ("expense",),
        ("payable", "cash"),
        lambda entry: len(entry.postings) == 3 and draft.lines_on(entry, "tax"),
    )
    [tax] = draft.lines_on(entry, "tax")
    extra = cents(tax.amount * Decimal(draft.random.uniform(0.5, 1.5)))
    entry.main_debit.amount -= extra
    tax.amount += extra
    return "on a purchase", [entry]


def dormant_account(draft: JournalDraft) -> Planted:
    last_used = {
        line.account: entry.date
        for entry in sorted(draft.real, key=lambda entry: entry.date)
        for line in entry.postings
    }
    idle_since = draft.period_end - timedelta(days=170)
    model = draft.pick_flow(
        ("expense", "payable", "loan"),
        ("payable", "cash"),
        lambda entry: last_used[entry.main_debit.account] < idle_since,
    )
    size = max(draft.size_between(0.7, 0.97), model.size)
    return "paid from again", [
        draft.copy(model, draft.before_close(30), draft.near(size))
        for _ in range(draft.random.randint(1, 3))
    ]
