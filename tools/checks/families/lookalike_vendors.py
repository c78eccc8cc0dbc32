"""A vendor whose name is nearly that of an established one."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...profiles.bills import bills, items
from ..candidates import BILLS, Candidate, date_sql, in_any_book, payment_hits

_NEIGHBOURS = 3  # each name is compared with so many in each sort order
_MOST_BILLS = 15
_LEGAL_FORM = (
    r"\b(ltd|limited|inc|llc|llp|plc|corp|corporation|co|company|gmbh|sa|sas|sarl|the|and)\b"
)
LOOKALIKE = in_any_book(
    Scorecard(
        "lookalike_vendor",
        base=2.5,
        factors={
            "misspelt": (1.5, "The name differs by a letter or two"),
            "same_words": (-1.5, "The name differs only in its punctuation or legal form"),
            "cut_short": (-1.5, "The name is the other cut short"),
            "alongside": (1.5, "The established vendor is still being paid"),
            "established": (0.5, "The other vendor has a long history"),
            "dearer": (0.5, "Its bills are larger than the established vendor's"),
            "several": (1, "It was paid on several days"),
            "chain": (-2, "Many names in the book are like it"),
            "same_prices": (-2, "It charges the established vendor's own prices"),
            "other_bank": (2, "It has another bank account"),
            "other_number": (1, "It has another vendor number"),
            "new_coding": (-1, "It is coded unlike the established vendor"),
        },
        money=0.25,
        crowding=-2.5,
        matter="party",
    ),
    on_cards=-0.5,
)


@check(needs=(*BILLS, "vendor", "date"))
def lookalike_vendors(book: Book, criteria: Criteria) -> Result:
    """Find a newer, seldom-paid vendor whose name is nearly that of an established one. A false
    vendor is often named so that its invoices pass for the real one's.

    Innocent explanation: a second record for the same vendor, or another company of its group.

    Next step: compare the two records' bank details and addresses, and call the established vendor.
    """
    sql = f"""
        WITH pairs AS MATERIALIZED ({_pairs_sql(book)}), theirs AS MATERIALIZED (
            SELECT spelling, spend, details FROM bills
            WHERE spelling IN (SELECT original FROM pairs)
        ), paid AS (
            SELECT pairs.*, list(row_id ORDER BY spend DESC, row_id) AS own, sum(spend) AS exposure,
                   log10(least(count(DISTINCT day), 4)) AS several,
                   avg(((original, spend) IN (SELECT (spelling, spend) FROM theirs))::INT)
                       AS same_prices,
                   avg(((original, details) NOT IN (SELECT (spelling, details) FROM theirs))::INT)
                       AS new_coding
            FROM pairs JOIN bills USING (spelling)
            WHERE refunds = 0 AND currency IS NOT DISTINCT FROM paid_in GROUP BY ALL
        )
        SELECT *, own[:9] || [example] || own[10:] AS rows FROM paid"""
    return payment_hits(book, criteria, sql, _describe, scorecard=LOOKALIKE)


def _pairs_sql(book: Book) -> str:
    near = ", ".join(
        f"lag(spelling, {step}) OVER (ORDER BY {order}, spelling)"
        for order in ("key", "reverse(key)")
        for step in range(1, _NEIGHBOURS + 1)
    )
    return rf"""
        WITH used AS (
            SELECT spelling, count(*) AS payments, min(day) AS first_day, max(day) AS last_day,
                   avg(size) AS level, max(row_id) AS row_id
            FROM {bills(book)} WHERE bought AND payee IS NOT NULL GROUP BY spelling
        ), worded AS MATERIALIZED (
            SELECT used.*, vendor, vendor_id, bank_account, currency,
                   trim(regexp_replace(regexp_replace(lower(strip_accents(vendor[:80])),
                       '{_LEGAL_FORM}', '', 'g'), '[^\pL\pN]+', ' ', 'g')) AS words
            FROM used JOIN {items(book)} USING (row_id)
        ), records AS MATERIALIZED (
            SELECT *, replace(words, ' ', '') AS key,
                   regexp_replace(key, '\d', '', 'g') AS letters,
                   count(*) OVER (PARTITION BY string_split(words, ' ')[:2]) AS namesakes
            FROM worded WHERE length(letters) >= 5
        ), neighbours AS MATERIALIZED (
            SELECT spelling AS one, unnest(near) AS other
            FROM (SELECT spelling, [{near}] AS near FROM records)
        ), compared AS (
            SELECT new.spelling, old.spelling AS original, old.row_id AS example,
                   old.vendor AS original_name, old.payments AS original_payments,
                   {date_sql("old.first_day")} AS original_since,
                   {date_sql("new.first_day")} AS began,
                   new.currency AS paid_in, new.key = old.key AS same_words,
                   starts_with(old.key, new.key) AND NOT same_words AS cut_short,
                   starts_with(new.words, old.words || ' ')
                       AND NOT contains(new.words[length(old.words) + 2:], ' ') AS extended,
                   CASE WHEN same_words OR cut_short OR abs(length(new.key) - length(old.key)) > 2
                       OR jaro_similarity(new.key, old.key) < 0.8 THEN false
                       ELSE damerau_levenshtein(new.key, old.key)
                           <= 1 + (new.key[:5] = old.key[:5] AND length(old.key) >= 12)::INT
                       END AS misspelt,
                   old.last_day > new.first_day AS alongside,
                   log10(least(old.payments, 30)) AS established,
                   greatest(least((new.level - old.level) / ln(10), 1), -1) AS dearer,
                   least(log10(greatest(old.namesakes - 1, 1)), 1.5) AS chain,
                   new.bank_account <> old.bank_account AS other_bank,
                   new.vendor_id <> old.vendor_id AS other_number
            FROM (FROM neighbours UNION SELECT other, one FROM neighbours) AS pairs
            JOIN records AS new ON new.spelling = one JOIN records AS old ON old.spelling = other
            WHERE new.payments <= {_MOST_BILLS} AND old.payments >= greatest(3, new.payments)
              AND (new.first_day > old.first_day OR old.payments >= 10 * new.payments)
              AND (new.letters <> old.letters OR same_words)
        )
        FROM compared WHERE misspelt OR extended OR cut_short
            OR same_words AND (other_bank OR other_number)
        QUALIFY row_number() OVER (
            PARTITION BY spelling ORDER BY misspelt DESC, original_payments DESC, example) = 1"""


def _describe(case: Candidate) -> Hit:
    facts = case.facts
    return case.hit(
        f'"{case.payee}" is named like the established "{facts.original_name}"',
        f'"{case.payee}" first appears on {facts.began}, and has {case.payments(len(facts.own))}, '
        f"{case.money(facts.exposure)} in all.",
        f'"{facts.original_name}" has {case.payments(facts.original_payments)} since '
        f"{facts.original_since}{', and was still in use afterwards' if facts.alongside else ''}.",
        "Their latest payments went to different bank accounts." if facts.other_bank else "",
        "They have different vendor numbers." if facts.other_number else "",
        pattern=True,
    )
