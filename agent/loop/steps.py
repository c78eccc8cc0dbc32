"""A tool call as the report shows it. Its arguments are the model's words, so they are verified."""

import re

from ...findings import Step
from ...ledger import Book
from ..llm.messages import Call
from ..verify.citations import cite_lines
from ..verify.evidence import Evidence

IN_THE_TRACE = "(see the trace)"
ROW_ARGUMENTS = ("row", "ids")
SQL_LIMIT = re.compile(r"\blimit \d{1,4}\b", re.IGNORECASE)  # a figure that claims nothing


def reported(call: Call, result: str, evidence: Evidence, book: Book) -> Step:
    def is_verified(text: str) -> bool:
        return all(
            figure.kind == "number" and figure.value in evidence.rows  # an id in a query
            for figure in evidence.unsupported(SQL_LIMIT.sub("", text))
        )

    arguments: dict[str, object] = {}
    for name, value in (call.arguments or {}).items():
        if value is None or value == "":
            continue
        if name in ROW_ARGUMENTS:
            noun = "rows" if "," in str(value) else "row"
            words = f"{noun} {str(value).strip('[]')}"
            arguments[name] = cite_lines(book, words) if is_verified(words) else IN_THE_TRACE
        else:
            arguments[name] = value if is_verified(str(value)) else IN_THE_TRACE
    # A result can repeat the arguments.
    shown = cite_lines(book, result) if is_verified(result) else IN_THE_TRACE
    return Step(tool=call.name, arguments=arguments, result=shown)
