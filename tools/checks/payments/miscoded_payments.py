"""A payment charged to another account than the vendor's usual one."""

from ....findings import Criteria, Hit
from ....ledger import Book
from ...contract import Result, check
from .charges import PAYMENTS
from .hits import Candidate, payment_hits
from .settled import departure_reasons, departures_sql


@check(needs=(*PAYMENTS, "party", "account"))
def miscoded_payments(book: Book, criteria: Criteria) -> Result:
    """Find a payment charged to another account, for a vendor who has one settled account.
    It counts for less when other vendors are often charged to both.

    Innocent explanation: the vendor supplied something different this time.

    Next step: read the invoice, and check the account against what was bought.
    """
    sql = f"""
        WITH departures AS ({departures_sql(book, "account", prior=2e-3, least_history=6)}),
        used AS (
            SELECT DISTINCT party, account FROM lines WHERE party IS NOT NULL
        ), pairings AS (
            SELECT value, settled, count(*) - 1 AS both_ways
            FROM (SELECT DISTINCT value, settled FROM departures)
            JOIN used AS stray ON stray.account = value
            JOIN used AS usual ON usual.account = settled AND usual.party = stray.party
            GROUP BY ALL
        )
        SELECT * REPLACE (chance * (0.02 + both_ways / 3) * len(rows)
                          * if(unit IS NULL, 0.3, if(unit_uses <= len(rows), 0.1, 1)) AS chance)
        FROM departures JOIN pairings USING (value, settled)
        JOIN (SELECT row_id, unit FROM lines) ON row_id = rows[1]
        JOIN (SELECT unit AS user_of, account, count(*) AS unit_uses FROM lines GROUP BY ALL)
            ON user_of IS NOT DISTINCT FROM unit AND account = value
        WHERE len(rows) <= 1 + history // 10"""
    return payment_hits(book, criteria, sql, _describe)


def _describe(case: Candidate) -> Hit:
    facts = case.facts
    return case.hit(
        f"{case.money(facts.exposure)} to {case.payee} was charged to {facts.value}",
        *departure_reasons(case),
        "" if facts.both_ways else "No other vendor is charged to both accounts.",
    )
