from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import RESULT, SETTLING, accounts, entries, opposites, postings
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
        "other_size": (-2, "Its size is unlike the others', so it may be other business"),
        "settles": (-2, "It settles an open account, and may need no coding"),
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
        WITH headers AS (
            SELECT entry_no, size, wording AS entry_wording,
                   hash(source, credit_account) AS if_debit,
                   hash(debit_account, source, 'credit') AS if_credit,
                   IF(party IS NULL, NULL, hash(party)) AS payee
            FROM {entries(book)} WHERE NOT carried_over AND NOT many_parties
        ), in_context AS MATERIALIZED (
            -- A bill and its payment name one payee, so the other side is part of the context.
            SELECT row_id, entry_no, hash(account) AS coded, amount, size, by_party, payee,
                   hash(IF(by_party, payee, coalesce(wording, entry_wording)), currency,
                        IF(is_debit, if_debit, if_credit)) AS context
            FROM {postings(book)} JOIN headers USING (entry_no),
                 (VALUES (true), (false)) AS bases(by_party)
            WHERE IF(by_party, payee, entry_wording) IS NOT NULL
        ), uses AS MATERIALIZED (
            SELECT by_party, context, entry_no, coded, payee, min(row_id) AS telling,
                   abs(sum(amount)) AS exposure, exposure / any_value(size) AS share
            FROM in_context
            SEMI JOIN (SELECT context FROM in_context GROUP BY context
                       HAVING min(coded) < max(coded)) USING (context)
            GROUP BY by_party, context, entry_no, coded, payee
        ), contexts AS (
            SELECT context, count(DISTINCT entry_no) AS history FROM uses GROUP BY context
        ), codings AS MATERIALIZED (
            SELECT context, coded, history, count(*) AS times, avg(share) AS usual_share,
                   max(exposure) AS largest,
                   times >= {LEAST_HISTORY} AND times >= {USUAL} * history AS usual,
                   times <= {MOST_STRAYS} AND times <= {1 - USUAL} * history AS stray
            FROM uses JOIN contexts USING (context) GROUP BY context, coded, history
        ), strayed AS MATERIALIZED (
            SELECT * FROM uses JOIN codings USING (context, coded)
            -- A narration says nothing against an account that is this payee's usual one.
            WHERE stray AND (by_party OR hash(payee, coded) NOT IN (
                SELECT hash(payee, coded) AS use FROM in_context WHERE by_party
                GROUP BY use HAVING count(*) >= {LEAST_HISTORY}))
        ), displaced AS (
            SELECT context, entry_no, arg_max(coded, (times, coded)) AS usual_coded,
                   max(times) AS usual_times, max(largest) AS usual_largest
            FROM (SELECT context, entry_no, max(share) AS share FROM strayed GROUP BY ALL)
            JOIN (FROM codings WHERE usual) USING (context)
            ANTI JOIN uses USING (context, entry_no, coded)
            WHERE share / usual_share BETWEEN 0.25 AND 4  -- a sale does not stand in for its tax
            GROUP BY ALL
        ), switches AS MATERIALIZED (
            SELECT *, count(DISTINCT context) OVER (PARTITION BY by_party, usual_coded, coded)
                       AS peers
            FROM strayed JOIN displaced USING (context, entry_no) QUALIFY peers <= {COMMON}
        )
        SELECT e.* REPLACE (p.currency AS currency), by_party, own.account, telling, exposure,
               usual.account AS usual_account, usual_times, history, hash(context, coded) AS cause,
               count(DISTINCT coded) OVER (PARTITION BY context) - 1 AS alike,
               count(DISTINCT context) OVER () / population AS rate,
               {habit_rarity_sql("alike", "history - times", "rate")} AS rarity,
               log10(peers) AS shared_switch, usual_times >= 0.9 * history AS consistent,
               (own.nature IN {RESULT}) <> (usual.nature IN {RESULT}) AS other_nature,
               own.nature = 'revenue' AND usual.nature = 'revenue' AS other_product,
               least(log10(greatest(exposure / usual_largest, 1)), 2) AS other_size,
               own.nature IN ('payable', 'receivable') AND kind IN ('payment', 'receipt')
                   AS settles
        FROM switches JOIN {entries(book)} AS e USING (entry_no)
        JOIN (SELECT row_id AS telling, currency FROM {postings(book)}) AS p USING (telling)
        JOIN {accounts(book)} AS own ON hash(own.account) = coded
        JOIN {accounts(book)} AS usual ON hash(usual.account) = usual_coded
        ANTI JOIN {opposites(book)} USING (entry_no),
             (SELECT count(*) + 20 AS population FROM in_context)
        -- Which bank pays a bill, or whether it is paid at once, is no matter of coding.
        WHERE NOT (own.nature IN {SETTLING} AND usual.nature IN {SETTLING}
                   AND (own.nature = usual.nature OR own.account = credit_account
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
