"""Plant schemes in a copy of any journal."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from random import Random

from ...ledger import Book
from ...tools.profiles.journal import accounts, is_beancount
from . import journal_reserved_schemes as reserved
from . import journal_schemes
from . import journal_statement_schemes as statements
from . import journal_theft_schemes as thefts
from .draft import NoRoom
from .journal_draft import JournalDraft
from .journal_files import Entry, entries_of, write_entries
from .scheme import Scheme

Schemes = dict[str, Callable[[JournalDraft], journal_schemes.Planted]]
# Those that remove entries come first, so that they never remove another scheme.
SCHEMES: Schemes = {
    "missing month": journal_schemes.missing_month,
    "deleted entries": journal_schemes.deleted_entries,
    "unbalanced": journal_schemes.unbalanced,
    "booked twice": journal_schemes.booked_twice,
    "wrong account": journal_schemes.wrong_account,
    "implausible amount": journal_schemes.implausible_amount,
    "rare accounts": journal_schemes.rare_accounts,
    "period-end entry": journal_schemes.period_end_entry,
    "reversed after the close": journal_schemes.reversed_after_close,
    "backdated": journal_schemes.backdated,
    "unusual user": journal_schemes.unusual_user,
    "odd hours": journal_schemes.odd_hours,
    "self-approved": journal_schemes.self_approved,
}
FURTHER_SCHEMES: Schemes = {
    "lapping": thefts.lapping,
    "theft written off": thefts.theft_written_off,
    "ghost payee": thefts.ghost_payee,
    "transposed digits": thefts.transposed_digits,
    "wrong side": thefts.wrong_side,
    "statement paid again": thefts.statement_paid_again,
    "overpaid bill": thefts.overpaid_bill,
    "revenue undone": statements.revenue_undone,
    "invented revenue": statements.invented_revenue,
    "capitalised expense": statements.capitalised_expense,
    "reserve released": statements.reserve_released,
    "round trip": statements.round_trip,
    "parked in suspense": statements.parked_in_suspense,
    "many small entries": statements.many_small_entries,
    "overclaimed tax": statements.overclaimed_tax,
    "dormant account": statements.dormant_account,
}
RESERVED_SCHEMES: Schemes = {
    "billed and paid directly": reserved.billed_and_paid_directly,
    "false refunds": reserved.false_refunds,
    "costs put off": reserved.costs_put_off,
    "stock written up": reserved.stock_written_up,
    "padded monthly charge": reserved.padded_monthly_charge,
    "receipts diverted": reserved.receipts_diverted,
}


@dataclass(frozen=True)
class PlantedJournal:
    path: Path
    schemes: list[Scheme]
    period_end: date  # that the schemes gather around


def plant_in_journal(
    book: Book, target: Path, seed: int, each: int = 2, schemes: Schemes = SCHEMES
) -> PlantedJournal:
    """Write the book with `each` of every scheme for which it has the columns and the room.

    The copy takes `target`'s name, and is Beancount if the book is, else CSV.
    """
    target = target.with_suffix(".beancount" if is_beancount(book) else ".csv")
    natures = dict(book.query(f"SELECT account, nature FROM {accounts(book)}"))
    draft = JournalDraft(entries_of(book), natures, Random(seed))
    marks: list[tuple[str, str, list[Entry]]] = []
    for name, scheme in schemes.items():
        for _ in range(each):
            with suppress(NoRoom):
                marks.append((name, *scheme(draft)))
    write_entries(draft.entries, target)
    planted = [
        Scheme(name, form, tuple(line for entry in entries for line in entry.lines))
        for name, form, entries in marks
    ]
    return PlantedJournal(target, planted, draft.period_end)
