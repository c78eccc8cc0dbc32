"""A tool's arguments as a user types them: `/history Acme since=2025-03-01`."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from ..findings import Finding
from ..ledger import Book
from ..tools import Slice, Tool, ToolError
from ..tools.lookups.rows import MOST_ROWS

FINDING_ID = re.compile(r"F-[0-9a-f]+", re.IGNORECASE)
# Users know a row by its line, and never see the row ids that these options take.
ROW_OPTIONS = ("row", "ids")
FREE_TEXT_OPTIONS = ("ids", "message", "query", "value", "party", "vendor")


def option_names(tool: Tool) -> list[str]:
    names = [*tool.options.model_fields, *(Slice.model_fields if tool.is_check else ())]
    return list(dict.fromkeys("line" if name in ROW_OPTIONS else name for name in names))


def named_values(typed: str, names: Sequence[str]) -> tuple[dict[str, Any], str]:
    """Each `name=value`, and the words that are left, without any quotes around them."""
    pair = re.compile(rf"""(?<!\S)({"|".join(names) or "(?!)"})=(?:"([^"]*)"|'([^']*)'|(\S+))""")
    rest = pair.sub("", typed).strip()
    unquoted = rest[1:-1] if rest and rest[0] == rest[-1] and rest[0] in "\"'" else rest
    return {name: "".join(value) for name, *value in pair.findall(typed)}, unquoted


def arguments_from(
    typed: str, tool: Tool, book: Book, finding: Callable[[str], Finding]
) -> dict[str, Any]:
    """Words that are not `name=value` go to the tool's most obvious option."""
    names, fields = option_names(tool), tool.options.model_fields
    arguments, rest = named_values(typed, names)
    if "line" in names and FINDING_ID.fullmatch(rest):
        if not (ids := finding(rest).row_ids):
            raise ToolError("that finding has no rows")
        arguments |= {"ids": ids[:MOST_ROWS]} if "ids" in fields else {"row": ids[0]}
    elif "row" in fields and _is_a_line(book, rest):
        arguments["line"] = rest
    elif rest:
        known = [name for name in FREE_TEXT_OPTIONS if name in fields or name in names]
        if not known or (known[0] != "message" and re.search(r"(?<!\S)[a-z_]+=", rest)):
            raise ToolError(f"/{tool.name} takes {', '.join(f'{n}=' for n in names) or 'nothing'}")
        arguments["line" if known[0] == "ids" else known[0]] = rest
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


def _is_a_line(book: Book, typed: str) -> bool:
    """A number is a line, unless it is a vendor's."""
    vendors = "SELECT count(*) FROM lines WHERE $name IN (party, vendor, vendor_id)"
    return bool(re.fullmatch(r"(.+:)?\d+", typed)) and not book.value(vendors, {"name": typed})


def _rows_at(book: Book, place: str) -> list[int]:
    """`88`, or `march:88` with any part of a file's or sheet's name."""
    file, _, line = place.rpartition(":")
    tables = [(book.audited, "lines"), *((book, name) for name in ("lines", *book.references))]
    for part, table in tables:  # a bare line is one of the period under audit, if it can be
        if rows := part.query(
            f"""SELECT row_id FROM {table} WHERE line = TRY_CAST($line AS BIGINT)
            AND contains(lower(concat_ws(' ', file, sheet)), lower($file)) ORDER BY file, row_id""",
            {"line": line, "file": file},
        ):
            return [row.row_id for row in rows]
    raise ToolError(f"no row was read from line {place}")
