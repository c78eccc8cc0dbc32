"""Read the reference tables that were taken out, and put them in the book."""

from collections import defaultdict
from dataclasses import dataclass, replace

from ..assemble.reconcile import describe_source
from ..book import Book
from ..source import ReadOptions, Source
from ..store import Store
from ..table import SourceTable
from .bank_details.bank_accounts import key_accounts
from .bank_details.staff import mask_staff
from .history import mark_history
from .purchases import note_purchases
from .recognising.kinds import FORMS
from .statements import statement_piece
from .stored import store_reference
from .taking import Found
from .trial_balance.balances import Balances, read_balances
from .values import Dating, Piece, piece_of, read_piece, rows_sql

NAMING = {kind: form.naming for kind, form in FORMS.items()} | {
    "bank": ("date", "amount", "description"),
    "voided": ("date", "amount", "vendor"),
}
VOIDED = ("date", "amount", "currency", "vendor", "vendor_id", "invoice", "entry", "description")


@dataclass(frozen=True)
class Waiting:
    """The tables, kept in the schema `waiting` until `lines` is built and their ids are known."""

    own_columns: dict[str, list[str]]  # by table
    sources: list[Source]
    balances: list[Balances]
    staff: list[SourceTable]
    dating: Dating


def read_references(
    store: Store,
    found: list[Found],
    statements: list[SourceTable],
    voided: list[SourceTable],
    dating: Dating,
) -> Waiting:
    pieces: list[Piece] = []
    balances: list[Balances] = []
    for one in found:
        if one.kind == "trial_balance":
            piece, stated = read_balances(store, one.table, dating)
            balances += stated
        else:
            piece = read_piece(store, one.table, one.kind, dating)
        pieces.append(piece)
    sources = _sources([p for p, one in zip(pieces, found, strict=True) if not one.is_population])
    for file, source in {table.source.file: table.source for table in statements}.items():
        own = [replace(t, excluded=None) for t in statements if t.source.file == file]
        sources.append(describe_source(store, source, own).model_copy(update={"table": "bank"}))
    pieces += [statement_piece(store, table) for table in statements]
    pieces += [_voided_piece(table) for table in voided]
    by_kind: defaultdict[str, list[Piece]] = defaultdict(list)
    for piece in pieces:
        by_kind[piece.kind].append(piece)
    store.run("CREATE SCHEMA waiting")
    own_columns: dict[str, list[str]] = {}
    for kind in filter(by_kind.__contains__, NAMING):
        rows, own_columns[kind] = rows_sql(by_kind[kind])
        store.run(f"CREATE TABLE waiting.{kind} AS FROM {rows}")
    return Waiting(own_columns, sources, balances, [p.table for p in by_kind["staff"]], dating)


def attach_references(store: Store, book: Book, waiting: Waiting, options: ReadOptions) -> None:
    store.run("CREATE SCHEMA IF NOT EXISTS reading")
    first_id = book.size
    for kind, own in waiting.own_columns.items():
        reference = store_reference(store, kind, f"waiting.{kind}", own, NAMING[kind], first_id)
        if reference.ids:
            book.references[kind], first_id = reference, reference.ids.stop
    book.sources += waiting.sources
    if book.references.keys() & {"vendors", "staff"}:
        key_accounts(store, _accounts_sql(book))
    if "staff" in book.references:
        mask_staff(store, book, waiting.staff)
    if book.references.keys() & {"orders", "receipts", "prices"}:
        note_purchases(store, book, waiting.dating)
    mark_history(store, book, options)
    book.balances = waiting.balances
    store.run("DROP SCHEMA waiting CASCADE")


def _voided_piece(table: SourceTable) -> Piece:
    kinds = {"date": "DATE", "amount": "DECIMAL(30, 4)"}
    standard = {
        name: f"{name if name in table.values else 'NULL'}::{kinds.get(name, 'VARCHAR')}"
        for name in VOIDED
    }
    return piece_of("voided", table, standard)


def _sources(pieces: list[Piece]) -> list[Source]:
    """A record for each file and table: a workbook may hold several tables."""
    sources: dict[tuple[str, str], Source] = {}
    for piece in pieces:
        table = piece.table
        blank = Source(file=table.source.file, sha256=table.source.sha256, table=piece.kind)
        source = sources.setdefault((blank.file, piece.kind), blank)
        source.rows += table.size
        source.columns |= {field: column.header for field, column in table.roles.items()}
        source.set_aside += sorted(table.set_aside, key=lambda aside: aside.line)
        source.warnings += table.warnings
        source.notes += dict.fromkeys(table.notes)
    return list(sources.values())


def _accounts_sql(book: Book) -> str:
    cells = [("lines", "bank_account")] + [
        (table, column)
        for table in ("vendors", "staff", "bank")
        for column in ("bank_account", "iban")
        if table in book.references and column in book.references[table].fields
    ]
    return " UNION ALL ".join(
        f"SELECT row_id, {column} AS cell FROM {table} WHERE cell IS NOT NULL"
        for table, column in cells
    )
