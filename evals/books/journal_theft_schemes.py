"""Ways of losing money through a journal, by theft or by a slip."""

from decimal import Decimal

from .draft import NoRoom, cents
from .journal_draft import JournalDraft
from .journal_files import Entry
from .journal_schemes import Planted
from .names import business_name

MONEY = ("cash", "clearing")


def theft_written_off(draft: JournalDraft) -> Planted:
    """A customer's money is taken, and the debt cleared by another route."""
    route = draft.random.choice(["write_off", "revenue", "expense"])
    account = draft.chart.account(route)
    receipts = [
        draft.pick_flow(MONEY, ("receivable",), draft.is_large)
        for _ in range(draft.random.randint(1, 3))
    ]
    for receipt in receipts:
        receipt.main_debit.account = account
        receipt.describe(draft.random.choice(["Credit note", "Disputed", "Allowance", None]))
    return f"to {route}", receipts


def lapping(draft: JournalDraft) -> Planted:
    """Each customer's money covers the one before, whose own was taken."""
    first = draft.pick_flow(MONEY, ("receivable",), lambda e: e.vendor and draft.is_large(e))
    chain = [first]
    for _ in range(draft.random.randint(2, 4)):
        chain.append(
            draft.pick_flow(
                MONEY,
                ("receivable",),
                lambda entry: (
                    entry.vendor not in (None, *(other.vendor for other in chain))
                    and 0 < (entry.date - chain[-1].date).days < 40
                ),
            )
        )
    for entry, credited in zip(chain[1:], [(e.vendor, e.invoice) for e in chain], strict=False):
        entry.vendor, entry.invoice = credited
    draft.withdraw(first)
    return f"over {len(chain)} customers", chain[1:]


def ghost_payee(draft: JournalDraft) -> Planted:
    debit = draft.random.choice(["payable", "expense"])
    model = draft.pick_flow((debit,), ("cash",), lambda e: e.vendor or not draft.names_parties)
    name, size = business_name(draft.random, "Services"), draft.size_between(0.7, 0.95)
    steady, day = draft.random.random() < 0.5, draft.before_close(20)
    payments: list[Entry] = []
    for _ in range(draft.random.randint(3, 6)):
        payments.append(draft.copy(model, day, size if steady else draft.near(size)))
        payments[-1].vendor = name if draft.names_parties else None
        payments[-1].describe(name)
        day = max(draft.days_after(day, -33, -27), draft.first_day)
    return "paid with no bill" if debit == "payable" else "charged to an expense", payments


def transposed_digits(draft: JournalDraft) -> Planted:
    def is_fixed(entry: Entry) -> bool:
        return sum(other.size == entry.size for other in draft.alike[draft.kind_of(entry)]) >= 5

    if draft.random.random() < 0.5:
        form, entry = "in a payment", draft.pick_flow(("payable",), ("cash",), draft.is_large)
    else:
        form, entry = "in a fixed charge", draft.pick(is_fixed)
    digits = list(f"{entry.size * 100:.0f}")
    places = [at for at in range(2) if "0" != digits[at + 1] != digits[at]]
    if not places:
        raise NoRoom
    at = draft.random.choice(places)
    digits[at], digits[at + 1] = digits[at + 1], digits[at]
    draft.resize(entry, Decimal("".join(digits)) / 100 / entry.size)
    return form, [entry]


def wrong_side(draft: JournalDraft) -> Planted:
    entry = draft.pick(lambda e: len(draft.alike[draft.kind_of(e)]) >= 6 and draft.is_large(e))
    entry.turn_round()
    return "debit and credit swapped", [entry]


def statement_paid_again(draft: JournalDraft) -> Planted:
    def earlier(entry: Entry) -> list[Entry]:
        like = draft.alike[draft.kind_of(entry)]
        return [other for other in like if 0 <= (entry.date - other.date).days < 70]

    last = draft.pick_flow(("payable",), ("cash",), lambda entry: len(earlier(entry)) > 1)
    paid = earlier(last)[-draft.random.randint(2, 4) :]
    total = sum((entry.size for entry in paid), Decimal(0))
    return f"of {len(paid)} bills", [draft.copy(last, draft.days_after(last.date, 3, 25), total)]


def overpaid_bill(draft: JournalDraft) -> Planted:
    payment = draft.pick_flow(("payable",), ("cash",), draft.is_large)
    size = cents(float(payment.size) * draft.random.uniform(1.2, 2))
    draft.resize(payment, size / payment.size)
    return "by a fifth or more", [payment]
