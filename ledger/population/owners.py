"""Whose rows a table holds, where it says: an account, a card or a company."""

import re

from ..cells.dates import is_date
from ..columns.vocabulary import words
from ..store import Store
from ..table import SourceTable

OWNER = re.compile(
    r"account|acct|iban|card|entity|company|branch|subsidiary|organi[sz]ation|body|fund|bukrs"
    r"|konto|mandant|compte|societe|rekening|cuenta|conta|conto"
)
LONG_NUMBER = re.compile(r"\d[\d -]{4,}\d|(?<=[*xX#])\d{4}")


def different_owners(store: Store, one: SourceTable, other: SourceTable, each: str | None) -> bool:
    """`each` is what the user says tells entities apart: a column, the file or the sheet."""
    ours, theirs = _stated(store, one, each), _stated(store, other, each)
    if any(ours[header] != theirs[header] for header in ours.keys() & theirs.keys()):
        return True
    numbers, others = _numbers_in(one.title), _numbers_in(other.title)
    return bool(numbers and others and not numbers & others)


def _stated(store: Store, table: SourceTable, each: str | None) -> dict[str, str]:
    """The columns that name an owner and hold one value throughout."""
    told = words(each or "")
    places = {"file": table.source.file, "sheet": table.grid.sheet or ""}
    place = {told: places[told]} if told in places else {}
    columns = [
        column
        for column in table.columns
        if column.distinct == 1
        if column in table.units
        or OWNER.search(words(column.header))
        or told == words(column.header)
    ]
    if not columns:
        return place
    # An IBAN ends with the account number that another format gives alone.
    ends = (rf"regexp_replace(lower(min({c.text})), '[^\pL\pN]', '', 'g')" for c in columns)
    values = store.row(f"SELECT {', '.join(ends)} FROM {table.relation}")
    stated = {words(c.header): value for c, value in zip(columns, values, strict=True) if value}
    return {h: value[-7:] if value[-7:].isdigit() else value for h, value in stated.items()} | place


def _numbers_in(title: str) -> set[str]:
    lines = [line for line in title.splitlines() if OWNER.search(words(line))]
    found: list[str] = LONG_NUMBER.findall("\n".join(lines))
    return {re.sub(r"\D", "", number) for number in found if not is_date(number[:10].strip())}
