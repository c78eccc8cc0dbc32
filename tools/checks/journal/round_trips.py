from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count, money
from ....ledger import Book, Row
from ...contract import Result, check
from ...profiles.journal import entries
from .entries import entry_hit, entry_hits

WITHIN_DAYS = 31
FEE = 0.03  # the share that may be kept on the way
CARD = Scorecard(
    "round_trips",
    4,
    {
        "exact": (1, "The same sum, to the cent"),
        "same_party": (1.5, "Both name one party"),
        "as_revenue": (1, "It comes back as revenue"),
        "usual_sum": (-2, "The book has other sums like it"),
        "days_between": (-0.5, "Some days lie between them"),
    },
    money=1,
)


@check(needs=("journal", "date", "amount", "account"))
def round_trips(book: Book, criteria: Criteria) -> Result:
    """Find money that goes out and comes back within a month, or the reverse, booked as two
    different things. Where both entries name one party, a small fee may have been kept.

    Innocent explanation: a cost that was recharged, money passed on for someone else, or chance.

    Next step: ask for both contracts, and whether the parties are related.
    """
    money_accounts = "('cash', 'control')"
    sql = f"""
        WITH moved AS NOT MATERIALIZED (
            SELECT entry_no, date, size, party, currency,
                   debit_nature IN {money_accounts} AS comes_in,
                   IF(comes_in, credit_account, debit_account) AS booked_to,
                   comes_in AND credit_nature = 'revenue' AS is_revenue
            FROM {entries(book)}
            WHERE NOT carried_over AND kind <> 'transfer' AND NOT many_parties
              AND (debit_nature IN {money_accounts} OR credit_nature IN {money_accounts})
        ), banded AS NOT MATERIALIZED (
            -- Two grids, half a step apart, put near sums in one band of at least one of them.
            SELECT *, hash(currency, size) AS band FROM moved UNION ALL
            SELECT moved.*, hash(currency, party, shift, floor(ln(size) / {2 * FEE} + shift))
            FROM moved, (VALUES (0), (0.5)) AS grids(shift)
            WHERE party IN (SELECT party FROM moved GROUP BY party
                            HAVING min(comes_in) < max(comes_in))
        ), both_ways AS MATERIALIZED (
            FROM banded JOIN (SELECT band, count(*) AS in_band FROM banded GROUP BY band
                              HAVING min(comes_in) < max(comes_in)) USING (band)
        ), trips AS (
            SELECT back.entry_no, [first.entry_no] AS related, back.comes_in,
                   first.date AS first_day, first.size AS first_size,
                   first.booked_to AS first_account, first_size = back.size AS exact,
                   first.party = back.party AS same_party,
                   first.is_revenue OR back.is_revenue AS as_revenue,
                   least(log10(back.in_band - 1), 2) AS usual_sum,
                   log10(1 + back.date - first_day) AS days_between
            FROM both_ways AS back ASOF JOIN both_ways AS first
                ON first.band = back.band AND first.comes_in = NOT back.comes_in
                AND first.entry_no < back.entry_no
            WHERE back.date - first_day <= {WITHIN_DAYS} AND first.booked_to <> back.booked_to
              AND abs(ln(back.size / first_size)) <= {FEE}
              -- Between different parties, only a sum of many digits is no accident.
              AND (same_party OR back.in_band = 2
                   AND length(trim(replace(back.size::TEXT, '.', ''), '0')) >= 5)
        )
        SELECT *, size AS exposure, hash(coalesce(party, entry_no::TEXT)) AS cause
        FROM trips JOIN {entries(book)} USING (entry_no)"""
    return entry_hits(book, criteria, CARD, sql, _describe)


def _describe(entry: Row) -> Hit:
    days = (entry.date - entry.first_day).days
    return entry_hit(
        entry,
        f"{money(entry.size, entry.currency)} {'out and back' if entry.comes_in else 'in and out'}"
        f"{f' with {entry.party}' if entry.same_party else ''} "
        + (f"in {count(days, 'day')}" if days else "on one day"),
        f"On {entry.first_day}, {money(entry.first_size, entry.currency)} went the other way and "
        f"was {'debited' if entry.comes_in else 'credited'} to {entry.first_account}.",
        subject=entry.party,
    )
