"""The two sides of a bank reconciliation: each statement, and the books' record of that account."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .....ledger import Book, quote_name
from .clearing import LATE, SOON, Item

RUNS = re.compile(r"(?i)batch|run\b|che(ck|que)|payment.?(ref|n|id|meth)|lauf|remise|deposit|slip")
OPENING = r"opening|brought forward|b/fw?d?\b|nouveaux?|eroffnung|vortrag|apertura|beginning bal"
DAY = "date - DATE '0001-01-01' + 1"  # as `date.toordinal` counts


@dataclass(frozen=True)
class Sides:
    bank: list[Item]
    books: list[Item]
    account: str | None  # of the journal; None for a list of payments, or if none fits
    currency: str | None


def sides(book: Book) -> Iterator[Sides]:
    """Statements that fit the same account of the journal, such as its months, are one."""
    files = book.query("SELECT DISTINCT file, sheet, currency FROM main.bank_fields ORDER BY ALL")
    by_account: dict[tuple[str | None, str | None], list[Item]] = {}
    for file, sheet, currency in files:
        own = """file = $file AND sheet IS NOT DISTINCT FROM $sheet
            AND currency IS NOT DISTINCT FROM $currency"""
        place = {"file": file, "sheet": sheet, "currency": currency}
        account = _cash_account(book, own, place) if book.kind == "journal" else None
        rows = book.query(
            f"""SELECT row_id, {DAY}, round(amount * 100)::BIGINT,
                concat_ws(' ', nullif(vendor, description), description)
            FROM main.bank_fields WHERE {own} AND amount != 0 AND date IS NOT NULL""",
            place,
        )
        by_account.setdefault((account, currency), []).extend(Item(*row) for row in rows)
    for (account, currency), items in by_account.items():
        if items:
            items.sort(key=lambda item: (item.day, item.row_id))
            yield Sides(items, _books(book, account, currency, items), account, currency)


def _cash_account(book: Book, own: str, place: dict[str, object]) -> str | None:
    """The account whose entries are most often on the statement, for its size."""
    return book.value(
        f"""WITH stated AS (SELECT date, amount FROM main.bank_fields WHERE {own}),
        posted AS (
            SELECT account, date, amount FROM lines WHERE amount != 0
                AND date BETWEEN (SELECT min(date) FROM stated) AND (SELECT max(date) FROM stated)),
        found AS (
            SELECT account, count(DISTINCT (date, amount)) AS found FROM posted
            SEMI JOIN stated ON stated.amount = posted.amount
                AND abs(stated.date - posted.date) <= {SOON}
            GROUP BY account)
        SELECT account FROM found
        JOIN (SELECT account, count(*) AS size FROM posted GROUP BY 1) USING (account)
        ORDER BY found * found / (size + found) DESC, account LIMIT 1""",
        place,
    )


def _books(book: Book, account: str | None, currency: str | None, bank: list[Item]) -> list[Item]:
    runs = [f"{quote_name(name)}::VARCHAR" for name in book.columns if RUNS.search(name)][:3]
    groups = ", ".join(
        ["party", "entry", "source", "invoice", "description", "vendor_id IS NULL", *runs]
    )
    wanted = "account = $account" if book.kind == "journal" else "$account IS NULL"
    rows = book.query(
        f"""SELECT row_id, {DAY}, round({"amount" if account else "-spend"} * 100)::BIGINT,
            concat_ws(' ', vendor, description, invoice, {", ".join(runs) or "NULL"}), ({groups})
        FROM lines WHERE {wanted} AND amount != 0 AND coalesce(currency = $currency, true)
            AND {DAY} BETWEEN {bank[0].day - LATE} AND {bank[-1].day + 3 * SOON}
            AND NOT regexp_matches(strip_accents(lower(concat(description, source))), '{OPENING}')
        ORDER BY 2, 1""",
        {"account": account, "currency": currency},
    )
    return [Item(*row) for row in rows]
