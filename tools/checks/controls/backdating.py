from dataclasses import replace

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book, Row
from ...contract import Result, check
from ..habit import rarity_sql
from ..journal.entries import entry_hit, entry_hits, habit_rarity_sql, records, year_end_month
from ..journal.entries.factors import MANY_ALIKE, RARITY
from ..journal.entries.records import nouns

LEAST_DAYS = {"journal": 10, "payments": 30}  # a bank or a supplier takes time of its own
ALWAYS_LATE = 45
ORDINARY_DAYS = 7  # the last week's paperwork, keyed in the next, is one matter
CARD = Scorecard(
    "backdating",
    2,
    RARITY
    | MANY_ALIKE
    | {
        "crosses": (1.5, "Keyed after its period had ended"),
        "in_due_course": (-2.5, "Keyed within a week of its date"),
        "lateness": (1, "Later than is usual in this book"),
        "no_user": (-1.5, "No user is named, so the time may be a bank's or a system's"),
        "post_dated": (-0.5, "Keyed before its date"),
    },
)


@check(needs=("journal|payments", "date", "amount", "posted_at"))
def backdating(book: Book, criteria: Criteria) -> Result:
    """Find entries and payments keyed long after their date, or long before it, and entries keyed
    after the period end into the period. What one user keyed on one day is one finding.

    Innocent explanation: late paperwork, a catch-up of routine entries, or an agreed adjustment
    during the close.

    Next step: ask why the entry was keyed then, and whether the period had already been reported.
    """
    month = year_end_month(book, criteria)
    end = f"last_day(make_date(year(date) + (month(date) > {month})::INT, {month}, 1))"
    if criteria.period_end:
        end = f"DATE '{criteria.period_end}'"
    noun = nouns(book)[1]
    timed = f"""
        SELECT *, posted_at::DATE AS keyed, keyed - date AS delay, {end} AS period_end,
               date <= period_end AND keyed > period_end AS after_close
        FROM {records(book)} WHERE posted_at IS NOT NULL AND NOT carried_over"""
    [usual] = book.query(
        f"""SELECT count(*) AS total, max(date) AS last_date, quantile_disc(delay, 0.5) AS delay,
                   quantile_disc(delay, 0.9) AS long_delay, avg(after_close::INT) AS after_close
            FROM ({timed})"""
    )
    if not usual.total:
        return Result()
    notes: list[str] = []
    late = min(max(LEAST_DAYS[book.kind], 1.25 * usual.long_delay), ALWAYS_LATE)
    mostly_late = usual.total >= 10 and usual.delay > ALWAYS_LATE
    mostly_after = usual.total >= 10 and usual.after_close > 0.5
    if mostly_late:
        late = 1.5 * usual.long_delay
        notes.append(f"Half of all {noun} were keyed {usual.delay} days or more after their date.")
    if mostly_after:
        notes.append(f"{usual.after_close:.0%} of {noun} were keyed after their period had ended.")
    # The usual delay is allowed, unless the journal is known to have been closed.
    grace = str(late)
    if book.kind == "journal":
        closed = "true" if criteria.period_end else f"period_end >= DATE '{usual.last_date}'"
        grace = f"IF({closed}, 0, {max(usual.long_delay, 5)})"
    sql = f"""
        WITH timed AS NOT MATERIALIZED ({timed}), noticed AS MATERIALIZED (
            SELECT *, after_close AND NOT {mostly_after} AND delay > {grace} AS crosses,
                   crosses AND delay <= {ORDINARY_DAYS} AS in_due_course,
                   IF(in_due_course, hash(period_end), hash("user", keyed, crosses, delay < 0))
                       AS cause
            FROM timed WHERE crosses OR delay > {late} OR delay < -{ALWAYS_LATE}
        ), sittings AS (
            SELECT cause, max(abs(delay)) AS longest,
                   count(*) OVER (PARTITION BY min("user") ORDER BY longest DESC) - 1
                       AS alike,
                   count(*) OVER (ORDER BY longest DESC) / {usual.total + 20} AS rate
            FROM noticed GROUP BY cause
        ), users AS (
            SELECT hash("user", source) AS work, count(*) AS history
            FROM timed GROUP BY ALL
        )
        SELECT *, size AS exposure,
               greatest(history - count(*) OVER (PARTITION BY cause), 0) AS other_entries,
               least({rarity_sql("rate / 30")},
                     {habit_rarity_sql("alike", "other_entries", "rate")}) AS rarity,
               least(log10(greatest(delay / {late}, 1)), 1) AS lateness, delay < 0 AS post_dated,
               "user" IS NULL AS no_user
        FROM noticed JOIN sittings USING (cause) JOIN users ON work = hash("user", source)"""
    result = entry_hits(
        book, criteria, CARD, sql, lambda entry: _describe(entry, usual.long_delay, noun)
    )
    return replace(result, notes=notes)


def _describe(entry: Row, long_delay: int, noun: str) -> Hit:
    by = f" by {entry.user}" if entry.user else ""
    apart = f"{count(abs(entry.delay), 'day')} {'after' if entry.delay > 0 else 'before'} its date"
    hit = entry_hit(
        entry,
        f"Keyed{by} on {entry.keyed}, "
        + (f"into the period ended {entry.period_end}" if entry.crosses else apart),
        f"It was keyed{by} on {entry.keyed}, {apart}.",
        f"That is after the period ended on {entry.period_end}."
        if entry.crosses
        else f"Nine {noun} in ten are keyed within {count(max(long_delay, 1), 'day')}.",
    )
    return replace(hit, variety="after the close" if entry.crosses else "")
