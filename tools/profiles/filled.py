"""Which columns of `lines` this book uses."""

from ...ledger import Book

PLACE = ("row_id", "file", "sheet", "line")


def filled_columns(book: Book) -> list[str]:
    """The columns that hold a value in some row, in the table's order."""

    def find() -> list[str]:
        with book.cursor() as cursor:
            [counts] = cursor.execute("SELECT count(COLUMNS(*)) FROM lines").fetchall()
            names = [column[0] for column in cursor.description]
        return [name for name, filled in zip(names, counts, strict=True) if filled]

    return book.once("filled columns", find)
