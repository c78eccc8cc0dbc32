from ....ledger import Book
from ...profiles.bills import bills
from ..candidates import PAYMENTS

__all__ = ["PAYMENTS", "charges"]


def charges(book: Book) -> str:
    return book.derive("charges", f"FROM {bills(book)}")
