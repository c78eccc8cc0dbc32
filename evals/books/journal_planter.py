"""Plant schemes in a copy of any journal."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from random import Random

from ...ledger import Book
from ...tools.profiles.journal import is_beancount
from . import journal_schemes
from .draft import NoRoom
from .journal_draft import JournalDraft
from .journal_files import Entry, entries_of, write_entries
from .scheme import Scheme

# Those that remove entries come first, so that they never remove another scheme.
SCHEMES: dict[str, Callable[[JournalDraft], journal_schemes.Planted]] = {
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


@dataclass(frozen=True)
class PlantedJournal:
    path: Path
    schemes: list[Scheme]
    period_end: date  # that the schemes gather around


def plant_in_journal(book: Book, target: Path, seed: int, each: int = 2) -> PlantedJournal:
    """Write the book with `each` of every scheme for which it has the columns and the room.

    The copy takes `target`'s name, and is Beancount if the book is, else CSV.
    """
    target = target.with_suffix(".beancount" if is_beancount(book) else ".csv")
    draft = JournalDraft(entries_of(book), Random(seed))
    marks: list[tuple[str, str, list[Entry]]] = []
    for name, scheme in SCHEMES.items():
        for _ in range(each):
            with suppress(NoRoom):
                marks.append((name, *scheme(draft)))
    write_entries(draft.entries, target)
    schemes = [
        Scheme(name, form, tuple(line for entry in entries for line in entry.lines))
        for name, form, entries in marks
    ]
    return PlantedJournal(target, schemes, draft.period_end)
