"""The few rows around a row or a party, as a graph. The whole book's graph is never built."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...ledger import Book
from ..contract import NotApplicable, ToolError
from ..profiles.columns import Floats, Integers, numbers, row_ids
from .clock import clock_of
from .keys import Key, link_keys

MOST_LINKS = 12  # followed from the centre, and from each neighbour
ROWS_PER_LINK = 12
SECOND_HOP_FROM = 6  # of the nearest neighbours


@dataclass(frozen=True)
class Link:
    """One value of one key, such as one device."""

    key: Key
    code: int

    @property
    def size(self) -> int:
        return int(self.key.sizes[self.code])


@dataclass(frozen=True)
class Neighbour:
    place: int
    links: list[Link]  # shared with the centre or, two hops out, with `via`
    via: int | None = None


class Network:
    """Rows are named by their place in `row_ids`."""

    def __init__(self, book: Book) -> None:
        self.keys, self.clock, self.row_ids = link_keys(book), clock_of(book), row_ids(book)
        self.times: Floats = self.clock.times if self.clock else np.arange(book.size, dtype=float)
        self.labels = numbers(book, "label::INT").astype(np.float32)
        in_time = np.argsort(self.times, kind="stable").astype(np.int32)
        self._order = {k: in_time[np.argsort(k.codes[in_time], kind="stable")] for k in self.keys}
        self._ends = {k: (k.codes < 0).sum() + k.sizes.cumsum() for k in self.keys}

    def place_of(self, row_id: int) -> int:
        place = int(np.searchsorted(self.row_ids, row_id))
        if place == len(self.row_ids) or self.row_ids[place] != row_id:
            raise ToolError(f"there is no row {row_id}")
        return place

    def outcome(self, place: int) -> str | None:
        label = self.labels[place]
        return None if np.isnan(label) else "known fraud" if label else "known honest"

    def members(self, link: Link) -> Integers:
        """Earliest first."""
        end = self._ends[link.key][link.code]
        return self._order[link.key][end - link.size : end]

    def links(self, centre: Integers) -> list[Link]:
        """The values that rows outside the centre share with it, rarest first. Hubs are not."""
        found: list[Link] = []
        for key in self.keys:
            codes, inside = np.unique(key.codes[centre], return_counts=True)
            codes = codes[~key.hubs[codes] & (key.sizes[codes] > inside)]
            rarest = codes[np.argsort(key.sizes[codes], kind="stable")[:MOST_LINKS]]
            found += [Link(key, int(code)) for code in rarest]
        return sorted(found, key=lambda link: link.size)[:MOST_LINKS]

    def graph(self, centre: Integers, hops: int = 1) -> Any:
        """A networkx graph of rows and the links between them. The centre is the one node -1."""
        import networkx as nx

        graph: Any = nx.Graph()
        graph.add_node(-1)
        self._grow(graph, -1, centre, centre)
        if hops > 1:
            for neighbour in self.neighbours(graph)[:SECOND_HOP_FROM]:
                self._grow(graph, neighbour.place, np.array([neighbour.place]), centre)
        return graph

    def neighbours(self, graph: Any) -> list[Neighbour]:
        """One hop out before two; then those that share the most, and the rarest, links."""
        import networkx as nx

        found: list[Neighbour] = []
        paths: dict[Any, list[Any]] = nx.single_source_shortest_path(graph, -1)
        for node, path in paths.items():
            if isinstance(node, int) and node >= 0:
                links = [link for link in graph[path[-3]] if graph.has_edge(link, node)]
                found.append(Neighbour(node, links, path[-3] if len(path) > 3 else None))

        def remoteness(neighbour: Neighbour) -> tuple[bool, float]:
            rarity = sum(np.log(len(self.row_ids) / link.size) for link in neighbour.links)
            return neighbour.via is not None, -round(float(rarity), 6)

        return sorted(found, key=remoteness)  # ties stay in order of nearness in time

    def _grow(self, graph: Any, node: int, rows: Integers, centre: Integers) -> None:
        links = [link for link in self.links(rows) if link not in graph]
        reached: list[int] = []
        for link in links:
            members = self.members(link)
            members = members[~np.isin(members, centre) & (members != node)]
            apart = np.abs(self.times[members] - self.times[rows].max())
            reached += members[np.argsort(apart, kind="stable")[:ROWS_PER_LINK]].tolist()
        for link in links:
            graph.add_edge(node, link)
            graph.add_edges_from((link, row) for row in reached if link.key.codes[row] == link.code)


def network_of(book: Book) -> Network:
    if not link_keys(book):
        raise NotApplicable("needs a column that links rows, such as a card, device or vendor")
    return book.once("network", lambda: Network(book))
