"""Completeness: opening balances plus the journal must give the closing balances.

A trial balance seldom says where its year ends, or whether it was drawn before the closing entries.
Each possible reading is tried, plainest first, and the one that leaves fewest differences stands.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import product

from ...book import Book
from ...source import Source
from ..completeness import Completeness, Difference
from .account_matching import key_of
from .balances import Balances
from .movements import Journal, Sums, less
from .rolling import ZERO, Figures, Rolled, month_ends, result_accounts, roll

DAY = timedelta(1)


@dataclass(frozen=True)
class Step:
    opening: Balances | None
    closing: Balances
    start: date  # the day before its first
    end: date
    rolled: dict[str, Rolled]
    whole: bool = True  # every account was tested, and not only income and expenses

    @property
    def differing(self) -> list[str]:
        whole_units = all(row.amount == round(row.amount) for row in self.closing.rows)
        has_cents = any(one.movement != round(one.movement) for one in self.rolled.values())
        allowed = Decimal(1) if whole_units and has_cents else Decimal("0.005")
        return [account for account, one in self.rolled.items() if abs(one.gap) >= allowed]


def prove_completeness(book: Book, stated: list[Balances]) -> None:
    """Set `book.completeness`, and say in the records of the files whether they agree."""
    book.completeness = outcome = _completeness(book, stated)
    for source in book.sources:
        if source.table == "trial_balance":
            source.notes += outcome.notes
            if outcome.misfit:
                source.warnings.append(outcome.misfit)
    if outcome.accounts or outcome.misfit:
        record_agreement(book.sources, not outcome.differences and not outcome.misfit)


def record_agreement(sources: list[Source], agrees: bool) -> None:
    for source in sources:
        if source.table in ("lines", "trial_balance") and not source.excluded:
            source.controls["trial balance" if source.table == "lines" else "journal"] = agrees
            source.reconciled = agrees and source.reconciled is not False


def _completeness(book: Book, stated: list[Balances]) -> Completeness:
    if book.kind != "journal" or not book.has("account", "date"):
        return Completeness(notes=("It was not rolled forward, which needs a dated journal.",))
    if not any(row.amount for balances in stated for row in balances.rows):
        return Completeness(notes=("It was not rolled forward: every balance in it is nil.",))
    journal = Journal(book, stated)
    if len(journal.unlisted) > len(journal.keys) / 2:
        return Completeness(
            misfit=f"{len(journal.unlisted):,} of the journal's {len(journal.keys):,} accounts "
            f"are not in the trial balance, such as {min(journal.unlisted)}."
        )
    orders = [list(_steps(journal, order)) for order in _orders(stated)]
    steps = min(orders, key=lambda steps: sum(len(step.differing) for step in steps))
    if not steps:
        return Completeness(notes=("It states no closing balance within the journal's dates.",))
    differences = tuple(d for step in steps for d in _differences(journal, step))
    if differences and book.value("SELECT count(DISTINCT currency) FROM lines") > 1:
        return Completeness(notes=("It was not rolled forward: the journal mixes currencies.",))
    notes = [
        f"With no opening balances for {step.start + DAY}, only income and expenses "
        f"were tested up to {step.end}. Add the trial balance of {step.start}."
        for step in steps
        if not step.whole
    ]
    whole = [step for step in steps if step.whole]
    accounts = len({a for step in (steps if differences else whole) for a in step.rolled})
    if whole and not differences:
        notes.append(
            f"Opening balances plus the journal give the closing balances of all {accounts:,} "
            f"accounts, from {whole[0].start + DAY} to {whole[-1].end}."
        )
    return Completeness(differences, accounts, notes=tuple(notes))


def _orders(stated: list[Balances]) -> list[list[Balances]]:
    """Of two trial balances that say nothing of their dates, either may be the opening one."""
    if len(stated) != 2 or any(one.days or one.is_opening or one.opening for one in stated):
        return [stated]
    return [[replace(first, is_opening=True), last] for first, last in (stated, stated[::-1])]


def _steps(journal: Journal, stated: list[Balances]) -> Iterator[Step]:
    dated = sorted(((_days(journal, one), one) for one in stated), key=lambda pair: pair[0][0])
    before: tuple[list[date], Balances] | None = None
    for ends, closing in dated:
        if before and before[0][0] > journal.last + 31 * DAY:
            return
        only_opens = closing.is_opening and len(dated) > 1 and not before
        if max(ends) >= journal.first and not only_opens:
            if closing.opening:
                starts = _starts(journal, closing.opening, ends[0])
                step = _best(journal, closing.opening, closing, starts, ends)
            elif before and before[0][0] < ends[0]:
                step = _best(journal, before[1], closing, before[0], ends)
                if step.differing and (step.end - step.start).days < 32:
                    closing = _with_idle_accounts(step)
                    again = _best(journal, before[1], closing, before[0], ends)
                    step = min(step, again, key=lambda one: len(one.differing))
                    closing = step.closing
            else:
                step = _with_no_opening(journal, closing, ends)
            ends = [step.end]
            yield step
        before = (ends, closing)
        if ends[0] >= journal.last:
            return


def _with_idle_accounts(step: Step) -> Balances:
    """QuickBooks may print nil, not the balance, for a month in which an account is idle."""
    held = _figures(step.opening) if step.opening else {}
    rows = [
        row if row.amount or step.rolled[key].movement else replace(row, amount=held.get(key, ZERO))
        for row in step.closing.rows
        for key in [key_of(row)]
    ]
    return replace(step.closing, rows=rows)


def _days(journal: Journal, balances: Balances) -> list[date]:
    """The days at whose end it may have been drawn, likeliest first."""
    # A year long past is part of the company's name.
    if not balances.days or (
        not balances.is_exact and balances.days[-1].year < journal.first.year - 2
    ):
        if balances.is_opening:
            return [journal.first - DAY, journal.audited[0] - DAY]
        return [journal.last, journal.audited[1], date(journal.last.year - 1, 12, 31)]
    day = balances.days[-1]
    if not balances.is_exact:
        year_end = next(month_ends(journal.last.replace(year=day.year, day=1), date.max))
        opened = [journal.first - DAY] if balances.is_opening else []
        return [*opened, year_end, day]
    return [day - DAY, day] if day.day == 1 else [day]


def _starts(journal: Journal, opening: Balances, end: date) -> list[date]:
    stated = [day - DAY if day.day == 1 else day for day in opening.days[:1] if day < end]
    year_ago = next(month_ends(end.replace(year=end.year - 1, day=1), date.max))
    usual = [journal.first - DAY, journal.audited[0] - DAY, year_ago, end.replace(day=1) - DAY]
    return [*stated, *(day.replace(day=1) - DAY for day in stated), *usual]


def _best(
    journal: Journal,
    opening: Balances | None,
    closing: Balances,
    starts: list[date],
    ends: list[date],
) -> Step:
    best: Step | None = None
    for step in _readings(journal, opening, closing, starts, ends):
        if not step.differing:
            return step
        luck = 1 if step.end - step.start < 300 * DAY else 0  # a short span seldom holds a close
        if best is None or len(step.differing) + luck < len(best.differing):
            best = step
    assert best
    return best


def _readings(
    journal: Journal,
    opening: Balances | None,
    closing: Balances,
    starts: list[date],
    ends: list[date],
) -> Iterator[Step]:
    last = _figures(closing)
    gross = sum(map(abs, last.values()))
    unsigned = sum(last.values()) > gross / 2
    # The journal may bring the opening balances in as an entry of its own.
    openings: list[Figures] = [_figures(opening), {}] if opening else [{}]
    for start, end in product(dict.fromkeys(starts), dict.fromkeys(ends)):
        if start >= end and (start, end) != (starts[0], ends[0]):
            continue
        moved = journal.between(start, end)
        for first in openings:
            for year_end in (None, start, *month_ends(max(start + DAY, end - 366 * DAY), end), end):
                early = journal.between(start, year_end) if year_end else None
                rolled = roll(journal.chart, first, early, moved, last, unsigned)
                yield Step(opening, closing, start, end, rolled)
            moved_before = less(moved, journal.closing_entries(end))
            rolled = roll(journal.chart, first, None, moved_before, last, unsigned)
            yield Step(opening, closing, start, end, rolled)


def _with_no_opening(journal: Journal, closing: Balances, ends: list[date]) -> Step:
    """In a first year every account starts from nil; in a later one, only income and expenses."""
    starts = [journal.first - DAY, *(day - DAY for day in closing.days[:-1][:1])]
    step = _best(journal, None, closing, starts, ends)
    chart, differing = journal.chart, set(step.differing)
    results = result_accounts(chart, step.rolled)
    carried = [account for account in step.rolled if account not in results]
    agreeing = [a for a in carried if a not in differing and step.rolled[a].closing]
    if any(chart.is_equity(a) and step.rolled[a].closing < 0 for a in agreeing):
        return step  # the capital was paid in within the journal
    brought_in = [a for a in differing if chart.is_equity(a) and not step.rolled[a].after_close]
    if not brought_in and (agreeing or len(differing - results) < 3):
        return step
    most_differ = len(differing & results) > len(results) / 2
    part_year = most_differ and (step.end - journal.first).days < 330
    tested = {} if part_year else {account: step.rolled[account] for account in sorted(results)}
    return replace(step, rolled=tested, whole=False)


def _differences(journal: Journal, step: Step) -> Iterator[Difference]:
    if not (differing := step.differing):
        return
    places = journal.book.query("SELECT file, sheet, line, row_id FROM trial_balance")
    ids = {(file, sheet, line): row_id for file, sheet, line, row_id in places}
    rows: defaultdict[str, list[int]] = defaultdict(list)
    for balances in filter(None, (step.closing, step.opening)):
        for row in balances.rows:
            rows[key_of(row)].append(ids[balances.file, balances.sheet, row.line])
    for account in differing:
        one = step.rolled[account]
        yield Difference(
            journal.chart.names[account],
            tuple(dict.fromkeys(rows[account])),
            tuple(name for name, key in journal.keys.items() if key == account),
            step.start + DAY,
            step.end,
            one.opening,
            one.movement,
            one.closing,
            one.after_close,
        )


def _figures(balances: Balances) -> Sums:
    sums: defaultdict[str, Decimal] = defaultdict(Decimal)
    for row in balances.rows:
        sums[key_of(row)] += row.amount
    return sums
