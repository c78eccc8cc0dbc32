"""A model cites rows by id. A reader needs the line in their own file."""

import re

from ..ledger import Book, Row
from .figures import FIGURE, figures


def cite_lines(book: Book, text: str) -> str:
    """Turn "rows 7 and 9" into "lines 88 and 41". A row that the book lacks is left as it is."""
    ids = [int(figure.value) for figure in figures(text) if figure.kind == "row"]
    if not ids:
        return text
    rows = {row.row_id: row for row in book.rows(ids, "row_id, file, sheet, line")}

    def rewrite(match: re.Match[str]) -> str:
        if not match["listed"] or match["noun"].lower() == "line":
            return match[0]
        if not all(int(digits) in rows for digits in re.findall(r"\d+", match[0])):
            return match[0]
        noun = "Line" if match[0][0] == "R" else "line"
        cited = match[0][len(match["noun"]) :]
        # Neighbouring rows need not be neighbouring lines, so a range keeps only its ends.
        cited = re.sub(r"(?<=\d)(?:[-–]| to )", " and ", cited)
        return noun + re.sub(r"\d+", lambda row: _place(book, rows[int(row[0])]), cited)

    return FIGURE.sub(rewrite, text)


def _place(book: Book, row: Row) -> str:
    where = [row.file] * (len(book.sources) > 1 or row.file != book.sources[0].file)
    where += [f"sheet {row.sheet}"] * bool(row.sheet)
    return f"{row.line} ({', '.join(where)})" if where else str(row.line)
