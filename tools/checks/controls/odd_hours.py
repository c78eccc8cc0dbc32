from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book, Row
from ...contract import Result, check
from ..journal.entries import entry_hit, entry_hits, habit_rarity_sql, records
from ..journal.entries.factors import MANY_ALIKE, RARITY
from ..journal.entries.records import nouns

RARE = 0.03  # of a user's entries on other days
LEAST_ENTRIES = 20
WELL_KNOWN = 30  # days of work, after which even a daytime hour can be out of character
WEEKEND = 24  # stands beside the hours 0 to 23 as one more time to work
CARD = Scorecard(
    "odd_hours",
    2.5,
    RARITY
    | MANY_ALIKE
    | {
        "at_night": (1, "It was keyed at night"),
        "in_daytime": (-1, "It is a working hour for others"),
        "by_date_alone": (-2.5, "Only its date is known, not when it was keyed"),
    },
)


@check(needs=("journal|payments", "date", "amount"))
def odd_hours(book: Book, criteria: Criteria) -> Result:
    """Find entries and payments keyed at an hour, or on a weekend, when that user does not
    otherwise work. Night batches and businesses that trade at weekends set their own norm. Without
    a time of entry, the date is used.

    Innocent explanation: overtime during a close, or work from another time zone.

    Next step: confirm with the user that they made the entry, and compare the access log.
    """
    # Closing entries carry the first or last day of a month, whichever weekday that is.
    day = "posted_at::DATE" if book.has("posted_at") else "date"
    counts = "true" if book.has("posted_at") else "day(date) > 1 AND date < last_day(date)"
    # One day's entries are keyed together, so a long batch is not a long history.
    history = "least(history, 100 * other_days)"
    habit = habit_rarity_sql("alike_days", history, "days_in_book / total")
    sql = f"""
        WITH timed AS MATERIALIZED (
            SELECT entry_no, hash("user") AS person, {day} AS day,
                   unnest([IF(posted_at::TIME > TIME '00:00', hour(posted_at), NULL),
                           IF(isodow({day}) > 5, {WEEKEND}, NULL)]) AS slot
            FROM {records(book)} WHERE {day} IS NOT NULL AND {counts} AND NOT carried_over
        ), days AS MATERIALIZED (
            SELECT person, day, count(*) // 2 AS that_day,
                   sum(that_day) OVER (PARTITION BY person) - that_day AS history,
                   count(*) OVER (PARTITION BY person) - 1 AS other_days,
                   sum(that_day) OVER () AS total
            FROM timed GROUP BY person, day
        ), nearby AS (
            SELECT person, day, IF(slot = {WEEKEND}, slot, (slot + step + 24) % 24) AS near,
                   sum(entries) AS entries
            FROM (SELECT person, day, slot, count(*) AS entries FROM timed
                  WHERE slot IS NOT NULL GROUP BY ALL), range(-1, 2) AS steps(step)
            WHERE slot < {WEEKEND} OR step = 0 GROUP BY ALL
        ), habits AS (
            SELECT person, day, near AS slot,
                   sum(entries) OVER own - entries AS alike, count(*) OVER own - 1 AS alike_days,
                   sum(entries) OVER (PARTITION BY near) - entries AS alike_in_book,
                   count(*) OVER (PARTITION BY near) AS days_in_book
            FROM nearby WINDOW own AS (PARTITION BY person, near)
        ), odd AS (
            SELECT *, alike_in_book <= {RARE} * total AS quiet,
                   slot NOT BETWEEN 6 AND 21 AS off_duty
            FROM habits JOIN days USING (person, day)
            WHERE total - that_day >= {LEAST_ENTRIES} AND alike <= {RARE} * history
              AND (quiet AND slot NOT BETWEEN 8 AND 17 OR other_days >= {WELL_KNOWN}
                   OR off_duty AND history >= {LEAST_ENTRIES})
        )
        SELECT e.*, day, slot, alike, history, size AS exposure, hash(person, day) AS cause,
               {habit} AS rarity, slot <> {WEEKEND} AND off_duty AS at_night,
               NOT off_duty AS in_daytime, posted_at IS NULL AS by_date_alone
        FROM timed JOIN odd USING (person, day, slot) JOIN {records(book)} AS e USING (entry_no)"""
    return entry_hits(book, criteria, CARD, sql, lambda entry: _describe(entry, nouns(book)))


def _describe(entry: Row, noun: tuple[str, str]) -> Hit:
    verb = "keyed" if entry.posted_at else "dated"
    by = f" by {entry.user}" if entry.user and entry.posted_at else ""
    if entry.slot == WEEKEND:
        when, then = f"on a {entry.day:%A}", "at a weekend"
    else:
        when, then = f"at {entry.posted_at:%H:%M}", "around that hour"
    whose = f"{entry.user}'s" if entry.user else "the"
    if entry.history:
        normal = (
            f"Of {whose} {count(entry.history, *noun)} on other days, {entry.alike or 'none'} "
            f"{'were' if entry.alike > 1 else 'was'} {verb} {then}."
        )
    else:
        normal = f"Hardly anyone works {then}, and this user made no {noun[0]} on any other day."
    return entry_hit(
        entry,
        f"{verb.capitalize()}{by} {when}, {entry.day}",
        f"It was {verb}{by} {when}, {entry.day}. {normal}",
    )
