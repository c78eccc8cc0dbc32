"""A row's neighbourhood, laid out for the report."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...findings import Criteria, Links, Point
from ...ledger import Book
from .graph import Link, network_of
from .keys import link_keys

MOST_ROWS = 24


def neighbourhood_picture(book: Book, rows: Sequence[int], _: Criteria) -> Links | None:
    import networkx as nx

    if not link_keys(book):
        return None
    network = network_of(book)
    graph = network.graph(np.array([network.place_of(rows[0])]))
    neighbours = [neighbour.place for neighbour in network.neighbours(graph)]
    if not neighbours:
        return None
    graph.remove_nodes_from(neighbours[MOST_ROWS:])
    [values] = book.rows(rows[:1], ", ".join(key.text_sql for key in network.keys))

    def point(node: Link | int, x: float, y: float) -> Point:
        if isinstance(node, Link):
            name = node.key.label(values[network.keys.index(node.key)])
            return Point(x=x, y=y, label=f"{name} ({node.size:,} rows)", group="shared value")
        if node < 0:
            return Point(x=x, y=y, label="This row", marked=True, group="this row")
        outcome = network.outcome(node) or "outcome unknown"
        return Point(x=x, y=y, label=outcome, group=outcome)

    numbered: Any = nx.convert_node_labels_to_integers(graph)
    layout: Any = nx.spring_layout(numbered, seed=0, iterations=30)
    return Links(
        title="Rows that share a rare value with this one",
        nodes=[point(node, *layout[place].round(3)) for place, node in enumerate(graph)],
        edges=list(numbered.edges),
        note=f"Up to {MOST_ROWS} rows: those that share the most, then the nearest in time.",
    )
