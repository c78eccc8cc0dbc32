"""What a user keys and an approver signs: a journal's entries, or else single payments."""

from .....ledger import Book
from ....contract import NotApplicable
from ....profiles.journal import entries, postings


def records(book: Book) -> str:
    """A relation with the columns of `entries` that say who made a record, when and for what."""
    if book.kind == "journal":
        return entries(book)
    return """(
        SELECT row_id AS entry_no, date, posted_at, "user", approver, source, party, description,
               abs(spend) AS size, currency, currency AS size_currency, false AS carried_over,
               spend < 0 AS is_credit
        FROM lines WHERE spend <> 0 AND date IS NOT NULL)"""


def lines_of_records(book: Book) -> str:
    if book.kind == "journal":
        return postings(book)
    return "(SELECT row_id, row_id AS entry_no, amount FROM lines)"


def nouns(book: Book) -> tuple[str, str]:
    return ("entry", "entries") if book.kind == "journal" else ("payment", "payments")


def need_whole_book(book: Book) -> None:
    """For a check that reports what a book lacks."""
    if book.cut_from:
        raise NotApplicable("needs the whole book, since any part of it has gaps")
