from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count, money
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import entries, settling_entries
from ..habit import rarity_sql
from .entries import entry_hit, entry_hits, habit_rarity_sql
from .entries.factors import MANY_ALIKE, RARITY
from .entries.hits import HABIT

WITHIN_DAYS = 100
BATCH = 8  # this many repeats of one kind in a month have one cause
REVERSED_WITHIN = 45  # days
CARD = Scorecard(
    "booked_twice",
    2,
    RARITY
    | MANY_ALIKE
    | {
        "same_paper": (2, "Both carry one document number"),
        "other_paper": (-1, "Their document numbers differ"),
        "other_words": (-0.5, "Their descriptions differ"),
        "other_unit": (-1, "They are for different units"),
        "soon_after": (1, "The second follows within days"),
        "month_apart": (-2, "They are a month or more apart"),
        "fixed_price": (-0.5, "The book has this entry often"),
        "usual_batch": (-1.5, "Other months have as many such repeats"),
        "sale": (-0.5, "They are sales or receipts"),
    },
    money=1,
    matter="repeat",
)


@check(needs=("journal", "date", "amount", "account"))
def booked_twice(book: Book, criteria: Criteria) -> Result:
    """Find an entry that repeats an earlier one, account for account and sum for sum. Entries that
    recur at their usual interval are passed over, as are those that were reversed and payments
    that each settle a bill.

    Innocent explanation: two real transactions at one price, or two instalments that fell close
    together.

    Next step: ask for the document behind each entry, and check that they are not the same one.
    """
    table = entries(book)
    sql = f"""
        WITH settling AS MATERIALIZED ({settling_entries(book)}), repeated AS (
            SELECT content, count(*) >= 4 AND count(DISTINCT date) > 2 AS fixed_price
            FROM {table} GROUP BY content HAVING count(*) > 1
        ), papers AS (
            -- A reference that a whole batch carries is not that of one document.
            SELECT invoice_key AS paper FROM {table} GROUP BY ALL HAVING count(*) <= 5
        ), paired AS (
            SELECT *, lag(entry_no) OVER copies AS related, lag(date) OVER copies AS earlier,
                   lag(entry) OVER copies AS other_entry,
                   date - earlier AS gap, paper = lag(paper) OVER copies AS same_paper,
                   description IS NOT DISTINCT FROM lag(description) OVER copies AS same_words,
                   unit IS NOT DISTINCT FROM lag(unit) OVER copies AS same_unit,
                   abs(epoch(posted_at) - epoch(lag(posted_at) OVER copies)) AS seconds_apart,
                   try_cast(regexp_extract(entry, '[0-9]+$') AS BIGINT) AS number,
                   abs(number - lag(number) OVER copies) AS numbers_apart,
                   seconds_apart > 600 OR seconds_apart <= 5 AND numbers_apart > 100 AS keyed_apart
            FROM {table} JOIN repeated USING (content) LEFT JOIN papers ON paper = invoice_key
            WINDOW copies AS (PARTITION BY content, party
                              ORDER BY date, unit, description, posted_at, entry, entry_no)
        ), classed AS (
            -- Repeats are judged against others with a like gap and the same things in common.
            SELECT *, hash((gap > 0)::INT + (gap > 10)::INT + (gap > 24)::INT + (gap > 45)::INT,
                           same_paper, same_words, same_unit,
                           same_words AND same_unit AND keyed_apart) AS likeness,
                   hash(party, debit_account, credit_account) AS peer,
                   median(nullif(gap, 0)) OVER series AS usual_gap,
                   count(*) OVER series + 1 AS copies
            FROM paired WHERE related IS NOT NULL WINDOW series AS (PARTITION BY content, party)
        ), counted AS (
            SELECT *, count(*) OVER (PARTITION BY likeness, peer) - 1 AS alike,
                   count(DISTINCT date) FILTER (gap = 0) OVER series AS twin_days,
                   twin_days >= 3 AND count_if(gap = 0) OVER series
                       >= twin_days * count_if(gap = 0) OVER (PARTITION BY content, party, date)
                       AS usual_twins,
                   count(*) OVER (PARTITION BY likeness, fixed_price) - 0.5 AS alike_in_book
            FROM classed WINDOW series AS (PARTITION BY content, party)
        ), peers AS (
            SELECT hash(party, debit_account, credit_account) AS peer, count(*) AS history
            FROM {table} GROUP BY ALL
        ), population AS (
            SELECT coalesce(fixed_price, false) AS fixed_price, count(*) AS population
            FROM {table} LEFT JOIN repeated USING (content) GROUP BY ALL
        ), standing AS (
            SELECT counted.*, history, population FROM counted
            JOIN peers USING (peer) JOIN population USING (fixed_price)
            ASOF LEFT JOIN (SELECT mirror AS undoes, date AS undone FROM {table}
                            WHERE mirror IN (SELECT content FROM repeated))
                ON undoes = content AND undone >= earlier
            WHERE NOT coalesce(undone <= date + {REVERSED_WITHIN}, false) AND gap <= {WITHIN_DAYS}
              AND NOT (entry_no IN (FROM settling) AND related IN (FROM settling))
              AND CASE WHEN copies = 2 OR usual_gap IS NULL THEN true
                       WHEN gap < 0.75 * usual_gap - 1 THEN gap > 0 OR NOT usual_twins
                       ELSE copies = 3 AND (same_paper OR twin_days = 0 AND gap < 28
                                            AND gap <> usual_gap) END
        )
        SELECT * REPLACE ([related] AS related), size AS exposure,
               alike_in_book / population AS rate,
               least({rarity_sql("rate / 2")}, {habit_rarity_sql("alike", "history - 2", "rate")})
                   AS rarity,
               NOT same_paper AS other_paper, NOT same_words AS other_words,
               NOT same_unit AS other_unit, gap <= 10 AS soon_after,
               gap > 27 AND same_paper IS NOT true AS month_apart,
               kind IN ('sale', 'receipt') AS sale,
               count(*) OVER (PARTITION BY likeness, last_day(date)) >= {BATCH} AS batch,
               IF(batch, hash(likeness, last_day(date)), hash(content, party)) AS cause
        FROM standing"""
    striking = f"""
        SELECT *, batch AND count(DISTINCT last_day(date)) FILTER (batch)
                      OVER (PARTITION BY likeness) >= {HABIT} AS usual_batch
        FROM ({sql}) QUALIFY same_paper OR rarity > IF(month_apart, 2, 0.3)"""
    return entry_hits(book, criteria, CARD, striking, _describe)


def _describe(entry: Row) -> Hit:
    when = f"{count(entry.gap, 'day')} earlier, on {entry.earlier}" if entry.gap else "on that day"
    other = f"Entry {entry.other_entry}" if entry.other_entry else "Another entry"
    shared = [
        name
        for name, same in (
            ("reference", entry.same_paper),
            ("description", entry.same_words and entry.description),
        )
        if same
    ]
    if entry.copies > 3 and 0 < (entry.usual_gap or 0) <= WITHIN_DAYS:
        normal = f"This entry recurs, but usually {entry.usual_gap:.0f} days apart."
    elif entry.history > 2:
        normal = (
            f"Of {count(entry.history - 2, 'other entry', 'other entries')} on these accounts"
            f"{f' for {entry.party}' if entry.party else ''}, {entry.alike or 'none'} "
            "repeated in this way."
        )
    else:
        normal = ""
    twice = entry.entries_shown == 2 * entry.entry_count
    subject = entry.party or entry.debit_account or entry.credit_account
    return entry_hit(
        entry,
        f"{money(entry.size, entry.currency)} booked {'twice' if twice else 'again'} for {subject}",
        f"{other} posted the same sums to the same accounts {when}"
        f"{', with the same ' + ' and '.join(shared) if shared else ''}. No entry up to "
        f"{REVERSED_WITHIN} days later reverses it exactly.",
        normal,
        subject=subject,
    )
