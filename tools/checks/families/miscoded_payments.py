"""A bill charged to another account than its payee's usual one."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book
from ...contract import Result, check
from ...profiles.bills import items
from ...profiles.parties import payees
from ..candidates import BILLS, Candidate, in_any_book, payment_hits
from .settled import DEPARTURE_FACTORS, departure_reasons, departures_sql

MISCODED = in_any_book(
    Scorecard(
        "miscoded",
        base=1.5,
        factors=DEPARTURE_FACTORS
        | {
            "both_ways": (-3, "Other payees are charged to both accounts"),
            "new_to_unit": (1.5, "The department uses this account for nothing else"),
            "like_sized": (0.5, "The amount is like the payee's usual ones"),
        },
        money=0.25,
        crowding=-1.5,
        matter="coding",
    )
)


@check(needs=(*BILLS, "party", "account"))
def miscoded_payments(book: Book, criteria: Criteria) -> Result:
    """Find a payment charged to another account, for a vendor who has one settled account.
    It counts for less when other vendors are often charged to both.

    Innocent explanation: the vendor supplied something different this time.

    Next step: read the invoice, and check the account against what was bought.
    """
    sql = f"""
        WITH departures AS ({departures_sql(book, "account", usual_rate=2e-3, least_history=6)}),
        used AS MATERIALIZED (
            SELECT DISTINCT party, account FROM {items(book)} WHERE party IS NOT NULL
        ), pairings AS (
            SELECT value, settled, count(*) - 1 AS sharers
            FROM (SELECT DISTINCT value, settled FROM departures)
            JOIN used AS stray ON stray.account = value
            JOIN used AS usual ON usual.account = settled AND usual.party = stray.party
            GROUP BY ALL
        )
        SELECT departures.*, sharers, log10(1 + sharers) AS both_ways,
               unit IS NOT NULL AND unit_uses <= len(rows) AS new_to_unit,
               spend BETWEEN usual / 3 AND usual * 3 AS like_sized
        FROM departures JOIN pairings USING (value, settled) JOIN {payees(book)} USING (payee)
        JOIN (SELECT row_id, unit, spend FROM {items(book)}) ON row_id = rows[1]
        JOIN (SELECT unit AS user_of, account, count(*) AS unit_uses
              FROM {items(book)} GROUP BY ALL)
            ON user_of IS NOT DISTINCT FROM unit AND account = value
        WHERE len(rows) <= 1 + history // 10"""
    return payment_hits(book, criteria, sql, _describe, scorecard=MISCODED)


def _describe(case: Candidate) -> Hit:
    facts = case.facts
    return case.hit(
        f"{case.money(facts.exposure)} {case.to} was charged to {facts.value}",
        *departure_reasons(case),
        "" if facts.sharers else "No other payee is charged to both accounts.",
    )
