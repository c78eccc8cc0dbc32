"""A tool's arguments as a user types them: `/history Acme since=2025-03-01`."""

import re
from typing import Any

from ..ledger import Book
from ..tools import Slice, Tool, ToolError

# Users know a row by its line, and never see the row ids that these options take.
ROW_OPTIONS = ("row", "ids")
FREE_TEXT_OPTIONS = ("ids", "message", "value", "party", "vendor")


def option_names(tool: Tool) -> list[str]:
    names = [*tool.options.model_fields, *(Slice.model_fields if tool.is_check else ())]
    return list(dict.fromkeys("line" if name in ROW_OPTIONS else name for name in names))


def arguments_from(typed: str, tool: Tool, book: Book) -> dict[str, Any]:
    """Words that are not `name=value` go to the tool's most obvious option."""
    names, fields = option_names(tool), tool.options.model_fields
    pair = re.compile(rf"""(?<!\S)({"|".join(names) or "(?!)"})=(?:"([^"]*)"|'([^']*)'|(\S+))""")
    arguments: dict[str, Any] = {name: "".join(value) for name, *value in pair.findall(typed)}
    if rest := pair.sub("", typed).strip():
        known = [name for name in FREE_TEXT_OPTIONS if name in fields or name in names]
        if not known or (known[0] != "message" and re.search(r"(?<!\S)[a-z_]+=", rest)):
            raise ToolError(f"/{tool.name} takes {', '.join(f'{n}=' for n in names) or 'nothing'}")
        unquoted = rest[1:-1] if rest[0] == rest[-1] and rest[0] in "\"'" else rest
        arguments["line" if known[0] == "ids" else known[0]] = unquoted
    if lines := arguments.pop("line", None):
        ids = [row for place in re.findall(r"[^,]+?(?<=\d)(?=[\s,]|$)|[^\s,].*", lines)
               for row in _rows_at(book, place.strip())]  # fmt: skip
        if "ids" not in fields and len(ids) > 1:
            raise ToolError(f"line {lines} is more than one row; write line=FILE:LINE")
        arguments |= {"ids": ids} if "ids" in fields else {"row": ids[0]}
    for name, field in fields.items():
        if isinstance(arguments.get(name), str) and "list[" in str(field.annotation):
            arguments[name] = [part.strip() for part in arguments[name].split(",")]
    return arguments


def _rows_at(book: Book, place: str) -> list[int]:
    """`88`, or `march:88` with any part of a file's or sheet's name."""
    file, _, line = place.rpartition(":")
    rows = book.query(
        """SELECT row_id FROM lines WHERE line = TRY_CAST($line AS BIGINT)
           AND contains(lower(concat_ws(' ', file, sheet)), lower($file)) ORDER BY file, row_id""",
        {"line": line, "file": file},
    )
    if not rows:
        raise ToolError(f"no row was read from line {place}")
    return [row.row_id for row in rows]
