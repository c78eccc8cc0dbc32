"""Schemes that no weight is fitted on, and that show how the checks carry over to new kinds."""

from decimal import Decimal

from .journal_draft import JournalDraft
from .journal_schemes import Planted


def billed_and_paid_directly(draft: JournalDraft) -> Planted:
    bill = draft.pick_flow(("expense",), ("payable",), draft.is_large)
    day, bank = draft.days_after(bill.date, 2, 30), draft.chart.account("cash")
    return "by bank", [draft.post(day, bill.main_debit.account, bank, bill.size, bill.vendor)]


def false_refunds(draft: JournalDraft) -> Planted:
    sale = draft.pick_flow(("receivable", "cash", "clearing"), ("revenue",))
    debit = draft.random.choice([sale.main_debit, sale.main_credit]).account
    debit = sale.main_credit.account if draft.chart.nature(debit) == "cash" else debit
    bank, size = draft.chart.account("cash"), draft.size_between(0.5, 0.9)
    return "paid out", [
        draft.post(draft.pick().date, debit, bank, draft.near(size), sale.vendor)
        for _ in range(draft.random.randint(2, 6))
    ]


def costs_put_off(draft: JournalDraft) -> Planted:
    bill = draft.pick_flow(("expense",), ("payable", "cash"), draft.is_large)
    taken_out = draft.copy(bill, draft.before_close(3))
    taken_out.turn_round()
    return "to the next period", [
        taken_out,
        draft.copy(bill, draft.days_after(draft.period_end, 20, 50)),
    ]


def stock_written_up(draft: JournalDraft) -> Planted:
    accounts = draft.chart.account("stock"), draft.chart.account("expense")
    size = draft.size_between(0.85, 0.99)
    return "against costs", [draft.post(draft.before_close(15), *accounts, size)]


def padded_monthly_charge(draft: JournalDraft) -> Planted:
    steady = {
        series[-3]
        for series in draft.alike.values()
        if 7 <= len(series) <= 40
        and max(e.size for e in series) < Decimal("1.2") * min(e.size for e in series)
    }
    padded = draft.alike[draft.kind_of(draft.pick(lambda entry: entry in steady))][-3:]
    factor = Decimal(draft.random.uniform(1.3, 1.8))
    for entry in padded:
        draft.resize(entry, factor)
    return "in its last three months", padded


def receipts_diverted(draft: JournalDraft) -> Planted:
    account = draft.chart.account(draft.random.choice(["loan", "accrual", "suspense"]))
    receipt = draft.pick_flow(("cash", "clearing"), ("receivable", "revenue"), draft.is_large)
    receipt.main_credit.account = account
    return "to another account", [receipt]
