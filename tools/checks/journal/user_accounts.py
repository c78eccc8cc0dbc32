from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import entries, postings
from .entries import both_sql, entry_hit, entry_hits, habit_rarity_sql
from .entries.factors import MANY_ALIKE, RARITY

SELDOM = 6  # entries by this user to the account
ESTABLISHED = 10  # entries by others to it
CARD = Scorecard(
    "user_accounts", 2.5, RARITY | MANY_ALIKE | {"newcomer": (0.5, "This user hardly ever posts")}
)


@check(needs=("journal", "date", "amount", "account", "user"))
def user_accounts(book: Book, criteria: Criteria) -> Result:
    """Find a user who posted to an account that is normally other people's work, including a user
    who hardly ever posts.

    Innocent explanation: cover for an absent colleague, or a change of duties.

    Next step: check the user's access rights and duties, and ask who requested the entry.
    """
    sql = f"""
        WITH work AS MATERIALIZED (
            SELECT "user", account, entry_no, min(row_id) AS telling,
                   hash("user", coalesce(posted_at::DATE, date)) AS sitting
            FROM {postings(book)} JOIN {entries(book)} USING (entry_no)
            WHERE "user" IS NOT NULL AND NOT carried_over GROUP BY ALL
        ), users AS MATERIALIZED (
            SELECT "user", count(*) AS user_entries FROM {entries(book)} GROUP BY ALL
        ), shares AS (
            SELECT "user", account, count(*) AS times, min(sitting) AS sitting,
                   min(entry_no) AS first_entry,
                   sum(times) OVER (PARTITION BY account) - times AS by_others,
                   arg_max("user", (times, "user")) OVER (PARTITION BY account) AS usual_user
            FROM work GROUP BY "user", account
        ), visits AS MATERIALIZED (
            SELECT *, count(DISTINCT first_entry) OVER (PARTITION BY "user") - 1 AS other_visits,
                   count(*) OVER (PARTITION BY account) - 1 AS other_visitors,
                   count(DISTINCT sitting) OVER ()
                       / (SELECT sum(user_entries) FROM users) AS rate
            FROM shares JOIN users USING ("user")
            WHERE times <= {SELDOM} AND by_others >= greatest({ESTABLISHED}, 5 * times)
              AND (times <= 0.25 * user_entries OR user_entries <= {SELDOM})
        ), routines AS (
            SELECT "user", debit_account, credit_account,
                   sum(count(*)) OVER pair - count(*) AS pair_by_others,
                   count_if(count(*) <= {SELDOM}) OVER pair - 1 AS pair_visitors
            FROM {entries(book)} GROUP BY "user", debit_account, credit_account
            WINDOW pair AS (PARTITION BY debit_account, credit_account)
        )
        SELECT e.*, account, telling, times, by_others, usual_user, user_entries, size AS exposure,
               hash("user", IF(user_entries <= {SELDOM}, NULL, account)) AS cause,
               {habit_rarity_sql("other_visits", "user_entries - times", "rate")} AS for_user,
               greatest({habit_rarity_sql("other_visitors", "by_others", "rate")},
                        {habit_rarity_sql("pair_visitors", "pair_by_others", "rate")})
                         AS for_account,
               {both_sql("for_user", "for_account")} AS rarity, user_entries <= {SELDOM} AS newcomer
        FROM work JOIN visits USING ("user", account)
        JOIN {entries(book)} AS e USING (entry_no, "user")
        LEFT JOIN routines USING ("user", debit_account, credit_account)"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    made = count(entry.user_entries, "entry", "entries")
    return entry_hit(
        entry,
        f"{entry.user} posted to {entry.account}, which others normally keep"
        if entry.entry_count <= entry.times
        else f"{entry.user} posted to accounts that others normally keep, such as {entry.account}",
        f"{entry.user} made {made} in all, {entry.times} of them to {entry.account}. Others made "
        f"{entry.by_others:,} to that account, {entry.usual_user} most often.",
        subject=entry.user,
    )
