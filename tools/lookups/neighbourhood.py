import numpy as np
from pydantic import Field

from ...ledger import Book, quote_name
from ..contract import Options, Result, ToolError, tool
from ..network.description import describe
from ..network.graph import Link, Network, network_of
from ..network.keys import Key
from ..profiles.columns import Integers


class Around(Options):
    row: int | None = Field(default=None, description="A row_id")
    party: str | None = Field(default=None, description="Or a vendor, card, device or address")
    hops: int = Field(default=1, ge=1, le=2)
    budget: int = Field(default=1500, ge=200, le=20_000, description="Characters")


@tool()
def neighbourhood(book: Book, options: Around) -> Result:
    """Show what a row or a party is linked to through a shared card, device, address, email,
    bank account or vendor, with known outcomes."""
    network = network_of(book)
    if options.row is not None:
        heading, centre = [], np.array([network.place_of(options.row)])
    elif options.party and options.party.strip():
        name, centre = _party(book, network, options.party.strip())
        heading = [name[: options.budget // 4]]
    else:
        raise ToolError("give a row or a party")
    budget = options.budget - sum(len(line) + 1 for line in heading)
    lines = heading + describe(book, network, centre, options.hops, budget)
    return Result(notes=["\n".join(lines)])


def _party(book: Book, network: Network, name: str) -> tuple[str, Integers]:
    """The value with that name, or else the most used one that contains it, and its rows."""
    keys = [key for key in network.keys if len(key.parts) == 1]
    found = book.query(
        f"""SELECT key, name, first FROM {_names(book, keys)}
            WHERE contains(spellings, lower($name))
            ORDER BY contains(spellings, '|' || lower($name) || '|') DESC, key, size DESC, first
            LIMIT 10""",
        {"name": name},
    )
    for match in found:
        key = keys[match.key]
        if (code := int(key.codes[network.place_of(match.first)])) >= 0:
            return key.label([match.name]) + ":", network.members(Link(key, code))
    raise ToolError(f"no {' or '.join(key.name for key in keys)} that links rows matches {name!r}")


def _names(book: Book, keys: list[Key]) -> str:
    """A table of each key's values, with a vendor's every spelling and number."""
    selects: list[str] = []
    for place, cell in enumerate(key.parts[0] for key in keys):
        spellings = "party, vendor, vendor_id" if cell == quote_name("party") else cell
        selects.append(
            f"""SELECT {place} AS key, {cell} AS name, min(row_id) AS first, count(*) AS size,
                       '|' || lower(concat_ws('|', {spellings})) || '|' AS spellings
                FROM lines WHERE {cell} IS NOT NULL GROUP BY 2, 5"""
        )
    return book.derive("link_names", " UNION ALL ".join(selects))
