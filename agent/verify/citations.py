"""A model cites rows by id. A reader needs the line in their own file."""

import re

from ...ledger import Book, Row
from ...ledger.file_names import short_names
from .figures import FIGURE, rows_in


def cite_lines(book: Book, text: str) -> str:
    """Turn "rows 7 and 9" into "lines 88 and 41". A row that the book lacks is left as it is."""
    ids = rows_in(text)
    if not ids:
        return text
    rows = {row.row_id: row for row in book.rows(ids, "row_id, file, sheet, line")}

    def rewrite(match: re.Match[str]) -> str:
        if not match["listed"] or match["noun"].lower() == "line":
            return match[0]
        named = [int(digits) for digits in re.findall(r"\d+", match[0])]
        if not all(row_id in rows for row_id in named):
            return match[0]
        cited = [rows[row_id] for row_id in named]
        files = {_file(book, row) for row in cited}

        def place(row_id: re.Match[str]) -> str:
            row = rows[int(row_id[0])]
            is_last_of_its_file = len(files) > 1 or row is cited[-1]
            return f"{row.line}{_file(book, row)}" if is_last_of_its_file else str(row.line)

        # Neighbouring rows need not be neighbouring lines, so a range keeps only its ends.
        listed = re.sub(r"(?<=\d)(?:[-–]| to )", " and ", match[0][len(match["noun"]) :])
        return ("Line" if match[0][0] == "R" else "line") + re.sub(r"\d+", place, listed)

    return FIGURE.sub(rewrite, text)


def _file(book: Book, row: Row) -> str:
    """Such as " of ap.csv", where the line alone would not do."""
    is_only_file = [source.file for source in book.sources if source.rows] == [row.file]
    sheets = book.once("sheets", lambda: book.value("SELECT count(DISTINCT sheet) FROM lines"))
    where = f" of sheet {row.sheet}" if row.sheet and sheets > 1 else ""
    if not is_only_file:
        where += f" of {short_names(source.file for source in book.sources)[row.file]}"
    return where
