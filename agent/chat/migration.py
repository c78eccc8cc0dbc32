"""Carry a conversation of the first format over to a book as it is read today.

That format named a thread after the roles that its release gave the columns. Roles also decide the
order of rows, so both the name and the row ids may differ now.
"""

import re
from typing import Any

from ...ledger import Book
from ..toolbox.profile import extent
from ..verify.figures import FIGURE

SavedTurn = Any


def is_about(book: Book, turns: list[SavedTurn]) -> bool:
    """Every turn opened with the book's size and dates."""
    return bool(turns) and turns[0]["shown"][0]["text"].partition("\n")[0] == extent(book)


def migrated(book: Book, turns: list[SavedTurn]) -> list[SavedTurn]:
    """Where the ids have moved, rows are named by their lines, which have not."""
    lines = {
        row: line
        for turn in turns
        for shown in turn["shown"]
        for row, line in zip(shown["rows"], shown["lines"], strict=False)
    }
    if dict(book.rows(list(lines), "row_id, line")) == lines:
        return turns

    def by_line(match: re.Match[str]) -> str:
        is_command = match.string.endswith("/", 0, match.start())  # /rows takes lines already
        if not match["listed"] or match["noun"].lower() == "line" or is_command:
            return match[0]
        listed = match[0].removeprefix(match["noun"])
        return "line" + re.sub(r"\d+", lambda row: str(lines.get(int(row[0]), "?")), listed)

    return [
        turn
        | {
            "messages": [
                message | {"content": FIGURE.sub(by_line, message["content"])}
                for message in turn["messages"]
            ],
            "shown": [shown | {"rows": []} for shown in turn["shown"]],
        }
        for turn in turns
    ]
