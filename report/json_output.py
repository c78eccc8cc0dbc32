"""`findings.json`, and the lines that `inspect --json` prints."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import chain, count
from typing import Any

from pydantic_core import to_json

from ..findings import Audit, Table
from ..ledger import Source
from .wording.text import ACTIVE, plain_decimal

NO_MONEY = frozenset(("rows", "factors", "reasons", "set_aside"))  # and they can be very long


def as_json(audit: Audit) -> str:
    document = audit.model_dump(exclude={"sources", "unread"})
    document["sources"] = _sources(audit.sources, audit.unread)
    ordered = {name: document[name] for name in Audit.model_fields if name in document}
    return _dump(ordered, indent=2)


def source_lines(sources: Sequence[Source], unread: Mapping[str, str]) -> list[str]:
    return [_dump(source) for source in _sources(sources, unread)]


def table_json(table: Table) -> str:
    """A list of objects. A column's name that repeats gets a number, so that none is lost."""
    names: list[str] = []
    for column in table.columns:
        candidates = chain([column], (f"{column}_{n}" for n in count(1)))
        names.append(next(name for name in candidates if name not in names))
    return _dump([dict(zip(names, _plain_money(row), strict=True)) for row in table.rows])


def _sources(sources: Sequence[Source], unread: Mapping[str, str]) -> list[dict[str, Any]]:
    described = [source.model_dump() for source in sources]
    for source in described:
        for line in source["set_aside"]:
            if line.get("sheet") is None:
                line.pop("sheet", None)
    return described + [{"file": file, "error": error} for file, error in unread.items()]


def _dump(value: object, indent: int | None = None) -> str:
    plain = _plain_money(value)
    text = to_json(plain, indent=indent, inf_nan_mode="null", bytes_mode="hex", fallback=str)
    # JSON itself escapes only the first 32 codes, and a terminal obeys others too.
    return ACTIVE.sub(lambda code: f"\\u{ord(code[0]):04x}", text.decode())


def _plain_money(value: Any) -> Any:
    if isinstance(value, Decimal):
        return plain_decimal(value)
    if isinstance(value, dict):
        return {key: each if key in NO_MONEY else _plain_money(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain_money(each) for each in value]
    return value
