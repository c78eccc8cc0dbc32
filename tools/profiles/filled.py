"""Which columns of its tables this book uses."""

from ...ledger import Book

PLACE = ("row_id", "file", "sheet", "line")


def filled_columns(book: Book, table: str = "lines") -> list[str]:
    """The columns that hold a value in some row, in the table's order. All, if it has no rows."""
    relation = "lines" if table == "history" else table

    def find() -> list[str]:
        with book.cursor() as cursor:
            [counts] = cursor.execute(f"SELECT count(COLUMNS(*)) FROM {relation}").fetchall()
            names = [column[0] for column in cursor.description]
        return [name for name, filled in zip(names, counts, strict=True) if filled] or names

    return book.once(("filled columns", relation), find)
