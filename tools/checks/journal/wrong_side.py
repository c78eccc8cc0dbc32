from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count, money
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import entries, opposites
from ..habit import chance_sql, rarity_sql
from .entries import entry_hit, entry_hits
from .entries.factors import MANY_ALIKE
from .entries.flows import VOIDED_WITHIN

LEAST_USUAL = 4  # entries the usual way round
MOST = 0.25  # of them, beyond which both ways are usual
UNDOES_WITHIN = 120  # days
ONE_WAY = ("revenue", "expense", "write_off", "payable", "receivable", "payroll")
CREDIT_WORDS = "credit|refund|return|rever|rebate|correct|avoir|rembours|gutschrift|storno|abono"
CARD = Scorecard(
    "wrong_side",
    1.5,
    MANY_ALIKE
    | {
        "rarity": (1.5, "Few entries between these accounts go this way"),
        "odd_for_source": (1, "Its journal or type is that of the usual entries"),
        "same_words": (1, "It is described like the usual entries"),
        "says_credit": (-2, "It is described as a credit note, refund or correction"),
        "two_way": (-2, "Such accounts go both ways by nature"),
        "undoes": (-2.5, "It reverses an earlier entry"),
    },
    money=1,
    matter="coding",
)


@check(needs=("journal", "date", "amount", "account"))
def wrong_side(book: Book, criteria: Criteria) -> Result:
    """Find an entry that debits what its like always credit, and credits what they debit. It ranks
    low if it reverses an earlier entry, or has a journal or type of its own, as credit notes do.

    Innocent explanation: a refund, a credit note or a correction.

    Next step: agree the entry to its document. If the sides are swapped, both accounts are out by
    twice the sum.
    """
    table = entries(book)
    sql = f"""
        WITH sided AS NOT MATERIALIZED (
            SELECT *, hash(debit_account, credit_account) AS pair,
                   hash(credit_account, debit_account) AS opposite
            FROM {table}
            WHERE NOT carried_over AND debit_account <> credit_account AND kind <> 'transfer'
        ), ways AS MATERIALIZED (
            SELECT pair, count(*) AS times FROM sided GROUP BY pair
        ), against AS MATERIALIZED (
            SELECT sided.*, own.times, usual.times AS usual_times
            FROM sided JOIN ways AS own USING (pair) JOIN ways AS usual ON usual.pair = opposite
            WHERE usual.times >= {LEAST_USUAL} AND own.times <= {MOST} * usual.times
        ), sources AS (
            SELECT hash(source) AS source_key, count(*) AS in_source,
                   count_if(entry_no IN (SELECT entry_no FROM against)) - 1 AS against_in_source
            FROM sided GROUP BY ALL
        )
        SELECT against.*, size AS exposure, original_date, hash(pair, party) AS cause,
               least({rarity_sql("times / usual_times")}, 2) AS rarity,
               least({rarity_sql(chance_sql("against_in_source", "in_source", "0.1"))}, 2)
                   AS odd_for_source,
               hash(opposite, wording) IN (SELECT hash(pair, wording) FROM sided
                                           WHERE wording IS NOT NULL) AS same_words,
               regexp_matches(lower(concat_ws(' ', description, source)), '{CREDIT_WORDS}')
                   AS says_credit,
               debit_nature NOT IN {ONE_WAY} AND credit_nature NOT IN {ONE_WAY} AS two_way,
               coalesce(date - original_date <= {UNDOES_WITHIN}, false) AS undoes
        FROM against JOIN sources ON source_key = hash(source)
        LEFT JOIN {opposites(book)} USING (entry_no)
        WHERE coalesce(date - original_date > {VOIDED_WITHIN}, true)"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    return entry_hit(
        entry,
        f"{money(entry.size, entry.currency)} posted against the usual direction: debit "
        f"{entry.debit_account}, credit {entry.credit_account}",
        f"Between these accounts, {count(entry.usual_times, 'entry goes', 'entries go')} the other "
        f"way and {entry.times:,} this way.",
        f"It is the exact opposite of an entry of {entry.original_date}."
        if entry.undoes
        else f"It is the exact opposite of no entry in the {UNDOES_WITHIN} days before it.",
        subject=entry.party or entry.credit_account,
    )
