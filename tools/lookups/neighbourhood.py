import numpy as np
from pydantic import Field

from ...ledger import Book
from ..contract import Options, Result, ToolError, tool
from ..network.description import describe
from ..network.graph import Link, Network, network_of
from ..profile import Integers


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
    for test in ("lower({}) = lower($name)", "contains(lower({}), lower($name))"):
        for key in sorted(network.keys, key=lambda key: key.parts != ('"party"',)):
            if len(key.parts) > 1:
                continue
            spellings = ["party", "vendor", "vendor_id"] if key.parts == ('"party"',) else key.parts
            found = book.query(
                f"""SELECT min(row_id) AS first, {key.parts[0]} AS name FROM lines
                    WHERE ({" OR ".join(map(test.format, spellings))})
                    GROUP BY 2 HAVING {key.parts[0]} IS NOT NULL
                    ORDER BY count(*) DESC, 1 LIMIT 1""",
                {"name": name},
            )
            if found and (code := int(key.codes[network.place_of(found[0].first)])) >= 0:
                return key.label([found[0].name]) + ":", network.members(Link(key, code))
    raise ToolError(f"no {' or '.join(key.name for key in network.keys)} matches {name!r}")
