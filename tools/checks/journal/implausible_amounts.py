from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import money
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import SETTLING, accounts, entries, postings, settling_entries
from ..habit import rarity_sql
from .entries import entry_hit, entry_hits
from .entries.factors import MANY_ALIKE, RARITY

LEAST_PEERS = 5
MOST_APART = 6  # more postings than this beyond the rest are a normal size of their own
TAIL = 12  # postings from which the spread of large sums is judged
CARD = Scorecard(
    "implausible_amounts",
    1,
    RARITY
    | MANY_ALIKE
    | {
        "steady": (0.5, "The like postings hardly vary"),
        "same_digits": (1, "The same digits are posted with the point elsewhere"),
        "too_small": (-1, "It is too small, not too large"),
        "company": (-1, "Other postings are as far out"),
        "sale": (-0.5, "It is a sale or a receipt"),
    },
    matter="size",
)


@check(needs=("journal", "date", "amount", "account"))
def implausible_amounts(book: Book, criteria: Criteria) -> Result:
    """Find a posting far larger than all others to its account, or than those for its payee or
    narration, and one far smaller than a steady series. A large sum that recurs is normal, and a
    payment that settles a bill is judged by that bill.

    Innocent explanation: a real one-off, such as a year's charge or a large order.

    Next step: agree the amount to the invoice, contract or calculation, digit by digit.
    """
    sql = f"""
        WITH sized AS (
            SELECT row_id, entry_no, date, abs(amount) AS sum_posted,
                   hash(account, is_debit, p.currency) AS side, party, unit,
                   hash(coalesce(p.wording, e.wording), debit_account, credit_account) AS wording,
                   coalesce(p.wording, e.wording) IS NOT NULL AS worded, account, p.currency
            FROM {postings(book)} AS p JOIN {entries(book)} AS e USING (entry_no)
            JOIN {accounts(book)} USING (account)
            ANTI JOIN ({settling_entries(book)}) USING (entry_no)
            -- The bank and the tax only follow the size of what was bought or sold.
            WHERE NOT carried_over AND (nature <> 'tax' OR kind = 'payment')
              AND (nature NOT IN {SETTLING}
                   OR debit_nature IN {SETTLING} AND credit_nature IN {SETTLING}
                      AND (nature <> 'cash' OR kind = 'transfer'))
        ), compared AS NOT MATERIALIZED (
            SELECT *, 'account' AS basis, side AS peer FROM sized UNION ALL
            SELECT *, 'party', hash(side, party) FROM sized WHERE party NOT NULL UNION ALL
            SELECT *, 'wording', hash(side, wording) FROM sized WHERE worded UNION ALL
            SELECT *, 'unit', hash(side, unit, 'unit') FROM sized WHERE unit NOT NULL
        ), peers AS (
            SELECT peer, count(*) AS history,
                   max(sum_posted::DOUBLE, {MOST_APART + TAIL}) AS largest,
                   min(sum_posted::DOUBLE, 2) AS least,
                   quantile_disc(sum_posted::DOUBLE, [0.2, 0.5, 0.8]) AS usual
            FROM compared GROUP BY peer HAVING history >= {LEAST_PEERS}
        ), breaks AS (
            -- A break is a step in size that few postings lie beyond.
            SELECT *, usual[3] < 1.3 * usual[1] AS steady,
                   list_max([n FOR n IN range(1, 1 + least({MOST_APART}, greatest(1, history // 8)))
                             IF largest[n] >= largest[n + 1] * IF(steady, 1.4, 1.7)]) AS beyond,
                   steady AND least[1] * 5 <= least[2] AND least[2] * 2 > usual[2] AS drops,
                   -- How fast sizes thin out below the break (Hill's estimate of a power law).
                   largest[coalesce(beyond, 0) + 1:coalesce(beyond, 0) + {TAIL}] AS tail,
                   list_avg([ln(size) FOR size IN tail]) - ln(tail[-1]) AS spacing,
                   greatest(1, 1 / greatest(spacing, 0.33)) AS steepness
            FROM peers
        ), apart AS MATERIALIZED (
            SELECT compared.*, history, usual[2] AS typical, steepness, beyond, steady,
                   sum_posted::DOUBLE > usual[2] AS too_large,
                   IF(too_large, largest[beyond + 1], least[2]) AS nearest,
                   IF(too_large, sum_posted / nearest, nearest / sum_posted) AS ratio
            FROM compared JOIN (FROM breaks WHERE beyond NOT NULL OR drops) USING (peer)
            WHERE sum_posted::DOUBLE >= largest[beyond] OR drops AND sum_posted::DOUBLE = least[1]
        ), recurring AS (
            SELECT a.row_id FROM apart AS a JOIN apart AS b USING (peer)
            WHERE abs(a.date - b.date) > 25 AND a.sum_posted / b.sum_posted BETWEEN 0.8 AND 1.25
              AND a.party IS NOT DISTINCT FROM b.party AND a.wording IS NOT DISTINCT FROM b.wording
            GROUP BY a.row_id, peer
            HAVING count(*) > 1 OR bool_or(abs(a.date - b.date) % 365 NOT BETWEEN 20 AND 345)
        ), usual_for_party AS (
            SELECT row_id FROM apart JOIN peers ON peers.peer = hash(side, party)
            WHERE basis <> 'party' AND party NOT NULL AND sum_posted / usual[2] BETWEEN 0.7 AND 1.4
        ), slipped AS (
            -- The same digits elsewhere on the account, enough of them to be no accident.
            SELECT row_id, max(original) AS original
            FROM (SELECT row_id, side, sum_posted * unnest([0.001, 0.01, 0.1, 10, 100]) AS original
                  FROM apart)
            SEMI JOIN (SELECT side, sum_posted AS original FROM sized) USING (side, original)
            WHERE original % 1 <> 0 OR original % 10 <> 0 AND original > 1000 GROUP BY row_id
        )
        SELECT e.* REPLACE (apart.currency AS currency), row_id AS telling, account, basis, history,
               typical, nearest, too_large, ratio, sum_posted, original,
               IF(too_large, sum_posted, typical::DECIMAL(38, 2) - sum_posted) AS exposure,
               hash(peer, IF(beyond < 3, e.date, NULL)) AS cause,
               {rarity_sql("pow(least(ratio, 30), -steepness) / history")} AS rarity, steady,
               original IS NOT NULL AS same_digits, NOT too_large AS too_small,
               log10(beyond) AS company, kind IN ('sale', 'receipt') AS sale
        FROM apart ANTI JOIN recurring USING (row_id) ANTI JOIN usual_for_party USING (row_id)
        LEFT JOIN slipped USING (row_id) JOIN {entries(book)} AS e USING (entry_no)"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    posted = money(entry.sum_posted, entry.currency)
    peers = {
        "account": "",
        "party": f" for {entry.party}",
        "wording": " with this narration",
        "unit": f" in {entry.unit}",
    }
    if entry.too_large:
        comparison = f"{entry.ratio:,.1f} times the top of the usual range"
    else:
        comparison = "a small fraction of the next smallest"
    subject = entry.party if entry.basis == "party" else entry.account
    shift = max(entry.typical / float(entry.sum_posted), float(entry.sum_posted) / entry.typical)
    slipped = any(abs(shift / power - 1) < 0.02 for power in (10, 100, 1000))
    meant = entry.original or (entry.typical if slipped else None)
    return entry_hit(
        entry,
        f"{posted} is unusually {'large' if entry.too_large else 'small'} for {subject}",
        f"The {posted} posted to {entry.account} is {comparison}, "
        f"{money(entry.nearest, entry.currency)}. The median of {entry.history:,} like postings"
        f"{peers[entry.basis]} is {money(entry.typical, entry.currency)}.",
        f"Moving the decimal point gives {money(meant, entry.currency)} or so, as posted elsewhere."
        if meant
        else "",
        subject=subject,
    )
