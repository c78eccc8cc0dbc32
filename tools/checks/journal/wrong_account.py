from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import RESULT, SETTLING, accounts, cancelling, entries, postings
from .entries import entry_hit, entry_hits, habit_rarity_sql
from .entries.factors import RARITY

LEAST_HISTORY = 3  # entries on the usual account
MOST_STRAYS = 6
USUAL = 0.7  # the share of entries that makes an account the usual one
COMMON = 4  # where more payees than this switch between two accounts, either account is right
CARD = Scorecard(
    "wrong_account",
    2.5,
    RARITY
    | {
        "shared_switch": (-1.5, "Other payees switch between these accounts too"),
        "other_nature": (1, "The two accounts are of different kinds"),
        "other_product": (-1.5, "Both are revenue accounts"),
        "consistent": (1, "Nearly all the others went to the usual account"),
    },
    money=1,
    matter="coding",
)


@check(needs=("journal", "date", "amount", "account", "party|description"))
def wrong_account(book: Book, criteria: Criteria) -> Result:
    """Find a posting that went to another account than this payee or narration nearly always does.

    Innocent explanation: the payee supplied something different this time, or the coding was
    changed on purpose.

    Next step: read the invoice or voucher, and agree the account to what it describes.
    """
    sql = f"""
        WITH lines_in_context AS (
            -- A bill and its payment name one payee, so the other side is part of the context.
            SELECT p.*, party, size, e.wording AS entry_wording,
                   hash(source, is_debit, IF(is_debit, credit_account, debit_account)) AS side
            FROM {postings(book)} AS p JOIN {entries(book)} AS e USING (entry_no)
            WHERE NOT carried_over AND NOT many_parties
        ), uses AS MATERIALIZED (
            SELECT by_party, context, entry_no, account, min(row_id) AS telling,
                   abs(sum(amount)) AS exposure, currency AS line_currency,
                   exposure / any_value(size) AS share
            FROM (SELECT *, true AS by_party, hash(party, side) AS context
                  FROM lines_in_context WHERE party IS NOT NULL
                  UNION ALL
                  SELECT *, false, hash(coalesce(wording, entry_wording), side)
                  FROM lines_in_context WHERE entry_wording IS NOT NULL)
            GROUP BY by_party, context, entry_no, account, currency
        ), contexts AS (
            SELECT context, count(DISTINCT entry_no) AS history FROM uses GROUP BY context
        ), codings AS MATERIALIZED (
            SELECT context, account, history, count(*) AS times, avg(share) AS usual_share,
                   times >= {LEAST_HISTORY} AND times >= {USUAL} * history AS usual,
                   times <= {MOST_STRAYS} AND times <= {1 - USUAL} * history AS stray
            FROM uses JOIN contexts USING (context) GROUP BY context, account, history
        ), strayed AS MATERIALIZED (
            SELECT * FROM uses JOIN codings USING (context, account) WHERE stray
        ), displaced AS (
            SELECT context, entry_no, arg_max(account, (times, account)) AS usual_account,
                   max(times) AS usual_times
            FROM (SELECT context, entry_no, max(share) AS share FROM strayed GROUP BY ALL)
            JOIN (FROM codings WHERE usual) USING (context)
            ANTI JOIN uses USING (context, entry_no, account)
            WHERE share / usual_share BETWEEN 0.25 AND 4  -- a sale does not stand in for its tax
            GROUP BY ALL
        ), switches AS MATERIALIZED (
            SELECT *, count(DISTINCT context) OVER (PARTITION BY by_party, usual_account, account)
                       AS peers
            FROM strayed JOIN displaced USING (context, entry_no) QUALIFY peers <= {COMMON}
        )
        SELECT e.* REPLACE (line_currency AS currency), by_party, account, telling, exposure,
               usual_account, usual_times, history, hash(context, account) AS cause,
               count(DISTINCT account) OVER (PARTITION BY context) - 1 AS alike,
               count(DISTINCT context) OVER () / population AS rate,
               {habit_rarity_sql("alike", "history - times", "rate")} AS rarity,
               log10(peers) AS shared_switch, usual_times >= 0.9 * history AS consistent,
               (own.nature IN {RESULT}) <> (usual.nature IN {RESULT}) AS other_nature,
               own.nature = 'revenue' AND usual.nature = 'revenue' AS other_product
        FROM switches JOIN {entries(book)} AS e USING (entry_no)
        JOIN (SELECT account, nature FROM {accounts(book)}) AS own USING (account)
        JOIN (SELECT account AS usual_account, nature FROM {accounts(book)}) AS usual
            USING (usual_account)
        ANTI JOIN ({cancelling(book)}) USING (entry_no),
             (SELECT sum(times) + 20 AS population FROM codings WHERE usual)
        -- Which bank pays a bill, or whether it is paid at once, is no matter of coding.
        WHERE NOT (own.nature IN {SETTLING} AND usual.nature IN {SETTLING}
                   AND (own.nature = usual.nature OR account = credit_account
                        OR kind IN ('sale', 'receipt')))"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    name = entry.party if entry.by_party else f'"{entry.description[:60]}"'
    peers = f"for {entry.party}" if entry.by_party else "with this narration"
    return entry_hit(
        entry,
        f"{name} posted to {entry.account}, not {entry.usual_account}",
        f"Of {entry.history:,} like entries {peers}, {entry.usual_times:,} went to "
        f"{entry.usual_account}. This one went to {entry.account} instead.",
        subject=name,
    )
