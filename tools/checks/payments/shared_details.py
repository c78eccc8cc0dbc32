"""Vendors with one bank account or address between them."""

from ....findings import Criteria, Hit, Scorecard
from ....findings.wording import count
from ....ledger import Book
from ...contract import Result, check
from ..candidates import PAYMENTS, Candidate, in_any_book, payment_hits
from ..habit import chance_sql, rarity_sql

_MOST_VENDORS = 8  # more is a factoring house, an office block or a placeholder
SHARED = in_any_book(
    Scorecard(
        "shared_details",
        base=3.5,
        factors={
            "rarity": (1, "Vendors in this book seldom share details"),
            "bank": (1.5, "It is a bank account that they share"),
            "many": (-3, "Several vendors share it, as at a factor or an office block"),
        },
        money=0.25,
        matter="party",
    )
)


@check(needs=(*PAYMENTS, "party", "bank_account|address"))
def shared_details(book: Book, criteria: Criteria) -> Result:
    """Find different vendors that share a bank account or an address.

    Innocent explanation: companies of one group, a change of name, or a factoring house.

    Next step: ask for each vendor's set-up form, and confirm the details with a known contact.
    """
    roles = filter(book.has, ("bank_account", "address"))
    sql = " UNION ALL ".join(f"FROM ({_sharing(role)})" for role in roles)
    return payment_hits(book, criteria, sql, _describe, scorecard=SHARED)


def _sharing(role: str) -> str:
    """The smaller vendors' payments come first, then one to the vendor that was paid most often."""
    book_rate = chance_sql("count_if(vendors > 1) OVER () - 1", "count(*) OVER ()", "0.005", 100)
    return rf"""
        WITH written AS MATERIALIZED (
            SELECT party, {role} AS written, count(*) AS payments, max(row_id) AS latest,
                   regexp_replace(upper({role}), '[^\pL\pN]', '', 'g') AS detail
            FROM (SELECT row_id, party, {role} FROM lines WHERE party IS NOT NULL AND spend > 0)
            GROUP BY party, {role}
        ), shared AS (
            SELECT detail, count(DISTINCT party) AS vendors, max((payments, party, latest)) AS main,
                   {book_rate} AS rate
            FROM written
            -- Placeholders such as "n/a" and "0000" are short, or have no real number.
            WHERE length(detail) >= 5 AND (regexp_matches(detail, '[1-9]') OR length(detail) >= 15)
            GROUP BY detail QUALIFY vendors BETWEEN 2 AND {_MOST_VENDORS}
        )
        SELECT list(row_id ORDER BY turn, spend DESC, row_id)[:9] || [main[3]]
                   || list(row_id ORDER BY turn, spend DESC, row_id)[10:] AS rows,
               if(count(DISTINCT coalesce(currency, '')) = 1, sum(spend), NULL) AS exposure,
               list_sort(list_distinct(list(party))) || [main[2]] AS parties, '{role}' AS role,
               least({rarity_sql("rate")}, 3) AS rarity, role = 'bank_account' AS bank,
               log10(vendors - 1) AS many
        FROM (SELECT row_id, spend, currency, lines.party, detail, vendors, main, rate,
                     row_number() OVER (PARTITION BY detail, lines.party ORDER BY row_id) AS turn
              FROM shared JOIN written USING (detail)
              JOIN (SELECT row_id, spend, currency, party, {role} FROM lines) AS lines
                  ON lines.party = written.party AND {role} = written
              WHERE lines.party <> main[2] AND spend > 0)
        GROUP BY detail, vendors, main, rate"""


def _describe(case: Candidate) -> Hit:
    facts = case.facts
    *smaller, main = facts.parties
    kind, names = facts.role.replace("_", " "), ", ".join(smaller)
    total = f", {case.money(facts.exposure)} in all" if facts.exposure else ""
    return case.hit(
        f"{names} and {main} have the same {kind}",
        f"{count(len(facts.parties), 'vendor')} use the {kind} {getattr(case.first, facts.role)}.",
        f"{main} is paid most often. {names} received "
        f"{count(len(facts.rows) - 1, 'payment')}{total}.",
        pattern=True,
    )
