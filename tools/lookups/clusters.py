import numpy as np
from pydantic import Field

from ...findings import Table
from ...ledger import Book
from ..contract import Options, Result, tool
from ..network.description import Narrator
from ..network.graph import Network, network_of
from ..network.rings import Ring, tight_clusters

NAMED = 4  # values shown for each cluster


class Clusters(Options):
    fewest: int | None = Field(default=None, ge=2, description="Cards, vendors or devices in one")
    limit: int = Field(default=10, ge=1, le=100)


@tool()
def clusters(book: Book, options: Clusters) -> Result:
    """List tight clusters: small sets of cards, devices, addresses or vendors that are used with
    each other and with little else."""
    network = network_of(book)
    fewest = options.fewest or (2 if book.kind == "payments" else 3)  # people own two cards
    rings, total = tight_clusters(network, fewest, options.limit)
    if not rings:
        return Result(notes=[f"No {fewest} values of one column are tightly linked."])
    return Result(
        table=Table(
            title=f"{total:,} in all; those with most known fraud first, then the most interwoven",
            columns=["row_id", "rows", "known fraud", "known honest", "made of", "most used"],
            rows=[_line(book, network, ring) for ring in rings],
            truncated=total > len(rings),
        )
    )


def _line(book: Book, network: Network, ring: Ring) -> list[object]:
    words = Narrator(book, network, ring.rows, [], ring.links[:NAMED])
    kinds = {key.name: sum(link.key is key for link in ring.links) for key in network.keys}
    labels = network.labels[ring.rows]
    return [
        int(network.row_ids[network.members(ring.links[0])[-1]]),
        len(ring.rows),
        int(np.sum(labels == 1)),
        int(np.sum(labels == 0)),
        ", ".join(f"{number} of {name}" for name, number in kinds.items() if number),
        "; ".join(words.name(link) for link in ring.links[:NAMED]),
    ]
