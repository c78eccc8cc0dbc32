"""Payments into a bank account that the vendor list does not give."""

from ....findings import Criteria, Hit, Scorecard
from ....ledger import Book, Row
from ...contract import NotApplicable, Result, check
from ..habit import best_hits
from .matching.payees import paid, vendor_records
from .matching.stakes import TOTALS, Payments, in_period, misfit, most_fail

UNLISTED_ACCOUNT = Scorecard(
    "unlisted_accounts",
    base=6,
    factors={
        "listed_before": (1.5, "Earlier payments went to the listed account"),
        "superseded": (-4, "It looks like the vendor's old account"),
    },
    matter="bank_account",
)


@check(needs=("vendors", "party", "bank_account"))
def unlisted_accounts(book: Book, criteria: Criteria) -> Result:
    """Find payments into a bank account that differs from the vendor list.

    Innocent explanation: the vendor changed banks, or has a second account or a factor.

    Next step: ring the vendor on a number that you already hold, and ask whose account it is.
    """
    if book.references["vendors"].fields.isdisjoint({"bank_account", "iban"}):
        raise NotApplicable("needs bank accounts in the table of vendors")
    used = book.derive(
        "accounts_used",
        f"""WITH listed AS MATERIALIZED (
            SELECT DISTINCT record AS payee, key
            FROM {vendor_records(book)} JOIN main.bank_keys USING (row_id)),
        used AS (
            SELECT payee, key, min(date) AS first_used, max(date) AS last_used, count(*) AS size
            FROM {paid(book)} JOIN main.bank_keys USING (row_id)
            WHERE payee IN (SELECT payee FROM listed) GROUP BY payee, key)
        SELECT used.*, listed.key IS NOT NULL AS is_listed
        FROM used LEFT JOIN listed USING (payee, key)""",
    )
    sql = f"""WITH strays AS (
            SELECT *, min(first_used) FILTER (is_listed) OVER (PARTITION BY payee) AS listed_from,
                min(first_used) OVER (PARTITION BY payee) AS paid_from
            FROM {used} QUALIFY NOT is_listed)
        SELECT payee, min(party) AS party, min(own.bank_account) AS account, listed_from, {TOTALS},
            payments AS rows, min(coalesce(listed.bank_account, listed.iban)) AS listed_account,
            listed_from <= first_used AS listed_before,
            first_used = paid_from AND last_used <= listed_from AND size > 1 AS superseded
        FROM (FROM {paid(book)} JOIN main.bank_keys USING (row_id) WHERE {in_period(book)}) AS own
        JOIN strays USING (payee, key)
        JOIN (SELECT row_id AS payee, bank_account, iban FROM main.vendors_fields) AS listed
            USING (payee)
        WHERE spend > 0 GROUP BY payee, key, listed_from, first_used, last_used, paid_from, size"""
    failed, tested = book.query(f"SELECT count_if(NOT is_listed), count(*) FROM {used}")[0]
    if most_fail(failed or 0, tested):
        examples = book.query(f"FROM ({sql}) ORDER BY payee, rows LIMIT 2")
        reason = f"{failed:,} of the {tested:,} accounts that vendors were paid into are not on it."
        rows = [row_id for row in examples for row_id in (row.rows[0], row.payee)]
        return misfit("The vendor list's bank accounts do not fit the payments", reason, rows)
    return best_hits(book, criteria, sql, _describe, scorecard=UNLISTED_ACCOUNT)


def _describe(row: Row) -> Hit:
    payments = Payments.of(row)
    listed = f"gives {row.listed_account}" if row.listed_account else "gives another"
    reasons = [f"{payments} went to account {row.account}, but the vendor list {listed}."]
    if row.listed_from:
        reasons.append(f"The listed account was first paid on {row.listed_from}.")
    return Hit(
        rows=payments.around([row.payee]),
        title=f"{row.party} is paid into an account that is not on the vendor list",
        reasons=tuple(reasons),
        exposure=payments.total,
        currency=payments.currency,
        subject=row.party,
    )
