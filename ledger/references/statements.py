"""A bank statement is a reference beside the books, and the population when it is alone."""

import re
from dataclasses import replace

from ..batch import Batch
from ..source import ReadError, ReadOptions
from ..store import Store, quote_name
from ..table import SourceTable
from .recognising.recognition import named
from .recognising.vocabulary import rank_as
from .told import told_table
from .values import MONEY, Piece, number, piece_of

IN_AND_OUT = re.compile(r"(?i)(paid|money|funds) (in|out)|withdrawal|deposit|value date|wertst")
CLEARING_DAYS = 10
CARD = re.compile(r"(?i)card|carte|karte|tarjeta")


def take_statements(
    store: Store, batch: Batch, options: ReadOptions
) -> tuple[Batch, list[SourceTable]]:
    told = {table: told_table(options, table) for table in batch.tables if table.size}
    statements = [table for table, kind in told.items() if kind == "bank"]
    for table in statements:
        if not {"date", "amount"} <= table.values:
            raise ReadError(
                f"{table.source.file}: --as bank needs a column of dates and of amounts"
            )
    rest = [table for table in batch.population if table not in statements]
    books = [table for table in rest if told[table] or _is_books(table)]
    if books:
        beside_journal = any(table.journal for table in books)
        statements += [
            table
            for table in rest
            if table not in books and _is_statement(store, table, books, beside_journal)
        ]
    left = [table for table in batch.tables if table not in statements]
    emptied = {t.source.file for t in statements} - {t.source.file for t in left}
    sources = tuple(source for source in batch.sources if source.file not in emptied)
    return replace(batch.with_tables(left), sources=sources), statements


def _is_books(table: SourceTable) -> bool:
    """Whether it is surely the client's own record."""
    names = named(table)
    if table.journal or table.grid.statement:
        return table.journal
    if "books" in names:
        return True
    if "bank" in names or "balance" in table.roles:
        return False
    own = table.roles.keys() & {"vendor_id", "approver", "user"}
    payee = table.roles.get("vendor") not in (None, table.roles.get("description"))
    says_vendor = payee and rank_as("vendor", table.roles["vendor"].written) is not None
    amount = table.roles.get("amount")
    unsigned = amount and amount.share(lambda cell: "-" in cell) < 0.2 and "side" not in table.roles
    return bool(own or (says_vendor and unsigned)) or (
        payee and ("lines" in names or "invoice" in table.roles)
    )


def _is_statement(
    store: Store, table: SourceTable, books: list[SourceTable], beside_journal: bool
) -> bool:
    headers = [column.written for column in table.columns]
    if not {"date", "amount"} <= table.values or CARD.search(table.source.file.rpartition("/")[2]):
        return False
    if table.balanced or not table.roles.keys() & {"vendor", "description", "balance"}:
        return table.grid.statement or "bank" in named(table)
    if any(headers == [column.written for column in other.columns] for other in books):
        return False
    if table.grid.statement or "balance" in table.roles or any(map(IN_AND_OUT.search, headers)):
        return True
    if table.roles.keys() & {"vendor_id", "approver", "user"}:
        return False
    names = named(table)
    (negative,) = store.row(f"SELECT avg((amount < 0)::INTEGER) FROM {table.relation}")
    signed = (negative or 0) > 0.2 or "debit" in table.roles
    if "bank" in names:
        return signed or "lines" not in names
    return signed and (beside_journal or _echoes(store, table, books))


def _echoes(store: Store, table: SourceTable, books: list[SourceTable]) -> bool:
    """Whether many of its sums are in the books too, a few days earlier or on the day."""
    booked = [
        f"SELECT date, abs(amount) AS size FROM {other.relation}"
        for other in books
        if {"date", "amount"} <= other.values
    ]
    if not booked:
        return False
    (echoed,) = store.row(
        f"""SELECT count_if(own.date - booked.date <= {CLEARING_DAYS})
        FROM (SELECT date, abs(amount) AS size FROM {table.relation}) AS own
        ASOF JOIN ({" UNION ALL ".join(booked)}) AS booked
            ON own.size = booked.size AND own.date >= booked.date"""
    )
    return (echoed or 0) > table.size / 3


def statement_piece(store: Store, table: SourceTable) -> Piece:
    """`amount` is money in, so a payment is negative."""
    (negative,) = store.row(f"SELECT count_if(amount < 0) FROM {table.relation}")
    by_side = table.roles.keys() & {"debit", "credit", "side"} and (
        "side" in table.roles or "amount" not in table.roles
    )
    balance = table.roles.get("balance")
    sign = -1 if by_side or not negative else 1
    if balance:  # which settles it, whether the oldest line comes first or last
        steps = f"""SELECT amount, balance - lag(balance) OVER lines AS down,
                balance - lead(balance) OVER lines AS up
            FROM (SELECT line, amount, {number(table, balance)} AS balance FROM {table.relation})
            WINDOW lines AS (ORDER BY line)"""
        same, opposite = store.row(
            f"SELECT count_if(amount IN (down, up)), count_if(-amount IN (down, up)) FROM ({steps})"
        )
        if same != opposite:
            sign = 1 if (same or 0) > (opposite or 0) else -1
    standard = {
        "date": "date",
        "amount": f"({sign} * amount)::{MONEY}",
        "balance": number(table, balance) if balance else f"NULL::{MONEY}",
        **{
            name: quote_name(name) if name in table.values else "NULL::VARCHAR"
            for name in ("currency", "vendor", "description", "bank_account")
        },
    }
    return piece_of("bank", table, standard)
