from dataclasses import replace

from ....findings import Criteria, Hit
from ....findings.wording import count
from ....ledger import Book, Row
from ...contract import Result, check
from .entries import entries, entry_hit, entry_hits, settled_chance_sql

LEAST_DAYS, ALWAYS_LATE = 10, 45


@check(needs=("journal", "date", "amount", "posted_at"))
def backdating(book: Book, criteria: Criteria) -> Result:
    """Find entries keyed long after their date, or long before it, and anything keyed after the
    period end into the period. What one user keyed on one day is one finding.

    Innocent explanation: late paperwork, a catch-up of routine entries, or an agreed adjustment
    during the close.

    Next step: ask why the entry was keyed then, and whether the period had already been reported.
    """
    end = (
        f"DATE '{criteria.period_end}'" if criteria.period_end else "make_date(year(date), 12, 31)"
    )
    timed = f"""
        SELECT *, posted_at::DATE AS keyed, keyed - date AS delay, {end} AS period_end,
               date <= period_end AND keyed > period_end AS after_close
        FROM {entries(book)} WHERE posted_at IS NOT NULL AND NOT carried_over"""
    [usual] = book.query(
        f"""SELECT count(*) AS total, max(date) AS last_date, quantile_disc(delay, 0.5) AS delay,
                   quantile_disc(delay, 0.9) AS long_delay, avg(after_close::INT) AS after_close
            FROM ({timed})"""
    )
    if not usual.total:
        return Result()
    notes: list[str] = []
    late = min(max(LEAST_DAYS, 1.25 * usual.long_delay), ALWAYS_LATE)
    mostly_late = usual.total >= 10 and usual.delay > ALWAYS_LATE
    mostly_after = usual.total >= 10 and usual.after_close > 0.5
    if mostly_late:
        late = 1.5 * usual.long_delay
        notes.append(f"Half of all entries were keyed {usual.delay} days or more after their date.")
    if mostly_after:
        notes.append(f"{usual.after_close:.0%} of entries were keyed after their period had ended.")
    # Where the book runs on into January and no period end is given, the usual delay is allowed.
    grace = (
        "0"
        if criteria.period_end
        else f"IF(period_end >= DATE '{usual.last_date}', 0, {max(usual.long_delay, 5)})"
    )
    sql = f"""
        WITH timed AS MATERIALIZED ({timed}), noticed AS MATERIALIZED (
            SELECT *, after_close AND NOT {mostly_after} AND delay > {grace} AS crosses,
                   hash("user", keyed, crosses, delay < 0) AS cause
            FROM timed WHERE crosses OR delay > {late} OR delay < -{ALWAYS_LATE}
        ), sittings AS (
            SELECT cause, max(abs(delay)) AS longest,
                   count(*) OVER (PARTITION BY any_value("user") ORDER BY longest DESC) - 1
                       AS alike,
                   count(*) OVER (ORDER BY longest DESC) / {usual.total + 20} AS rate
            FROM noticed GROUP BY cause
        ), users AS (
            SELECT hash("user", source) AS work, count(*) AS history
            FROM timed GROUP BY ALL
        )
        SELECT *, size AS exposure,
               greatest(history - count(*) OVER (PARTITION BY cause), 0) AS other_entries,
               greatest(rate / 30, {settled_chance_sql("alike", "other_entries", "rate")})
                   * CASE WHEN delay < 0 THEN 3 WHEN crosses AND delay > {late} THEN 0.02
                          WHEN crosses THEN 0.05
                          WHEN delay > {2 * late} THEN 0.3 ELSE 1 END AS chance
        FROM noticed JOIN sittings USING (cause) JOIN users ON work = hash("user", source)"""
    result = entry_hits(book, criteria, sql, lambda entry: _describe(entry, usual.long_delay))
    return replace(result, notes=notes)


def _describe(entry: Row, long_delay: int) -> Hit:
    by = f" by {entry.user}" if entry.user else ""
    apart = f"{count(abs(entry.delay), 'day')} {'after' if entry.delay > 0 else 'before'} its date"
    hit = entry_hit(
        entry,
        f"Keyed{by} on {entry.keyed}, "
        + (f"into the period ended {entry.period_end}" if entry.crosses else apart),
        f"It was keyed{by} on {entry.keyed}, {apart}.",
        f"That is after the period ended on {entry.period_end}."
        if entry.crosses
        else f"Nine entries in ten are keyed within {count(max(long_delay, 1), 'day')}.",
    )
    return replace(hit, variety="after the close" if entry.crosses else "")
