"""A neighbourhood in words, within a budget of characters."""

from typing import Any

import numpy as np

from ...findings.wording import count, money
from ...ledger import Book
from ..profiles.columns import Integers, shown
from .graph import Link, Neighbour, Network

MOST_NEIGHBOURS = 40


def describe(book: Book, network: Network, centre: Integers, hops: int, budget: int) -> list[str]:
    """Lines that fit the budget when joined by line breaks."""
    links = network.links(centre)
    neighbours = network.neighbours(network.graph(centre, hops))
    near = [n for n in neighbours if n.via is None][:MOST_NEIGHBOURS]
    far = [n for n in neighbours if n.via is not None][:MOST_NEIGHBOURS]
    places = [int(centre[-1]), *(n.place for n in near + far)]
    words = Narrator(book, network, centre, places, links + [n.links[0] for n in far])
    sections = [
        ("Links, rarest first:", [words.link(link) for link in links], 0.6),
        ("Nearest neighbours:", [words.neighbour(n) for n in near], 0.65 if far else 1),
        ("Two hops out:", [words.neighbour(n) for n in far], 1),
    ]
    lines = [words.centre()[: budget // 2]]
    if not links:
        lines.append("It shares no rare value with any other row.")
    for heading, entries, share in sections:
        room = (budget - len("\n".join(lines))) * share - len(heading) - len("\n\n(more not shown)")
        fitting = int((np.cumsum([len(entry) + 1 for entry in entries]) <= room).sum())
        if fitting:
            lines += [heading, *entries[:fitting]]
            if fitting < len(entries):
                lines.append("(more not shown)")
    return lines


class Narrator:
    def __init__(
        self, book: Book, network: Network, centre: Integers, places: list[int], links: list[Link]
    ) -> None:
        self.network, self.rows, self.latest = network, centre, int(centre[-1])
        wanted = list(dict.fromkeys([*places, *(int(network.members(n)[0]) for n in links)]))
        values = "".join(f", {key.text_sql}" for key in network.keys)
        found = book.rows(
            network.row_ids[wanted].tolist(), f"date, amount, currency, party{values}"
        )
        self.cells: dict[int, Any] = dict(zip(wanted, found, strict=True))

    def name(self, link: Link, place: int | None = None) -> str:
        cells = self.cells[int(self.network.members(link)[0]) if place is None else place]
        return link.key.label(cells[4 + self.network.keys.index(link.key)])

    def centre(self) -> str:
        if len(self.rows) > 1:
            return f"{count(len(self.rows), 'row')}{self._outcomes(self.rows)}."
        own = [Link(key, int(key.codes[self.latest])) for key in self.network.keys]
        hubs = [self.name(n, self.latest) for n in own if n.code >= 0 and n.key.hubs[n.code]]
        alone = [self.name(n, self.latest) for n in own if n.size == 1]
        return (
            f"{self._row(self.latest)}."
            + (f" Seen in no other row: {'; '.join(alone)}." if alone else "")
            + (f" Too common to link: {'; '.join(hubs)}." if hubs else "")
        )

    def link(self, link: Link) -> str:
        members, clock = self.network.members(link), self.network.clock
        others = members[~np.isin(members, self.rows)]
        text = f"- {self.name(link)}: {count(len(others), 'other row')}"
        if clock and len(self.rows) == 1:
            near = np.abs(clock.times[others] - clock.times[self.latest]) <= 1
            text += f", {near.sum():,} within {clock.span(1)}"
        text += self._outcomes(others)
        for key in self.network.keys:
            codes = np.unique(key.codes[members])
            if (several := int((~key.hubs[codes]).sum())) > 1 and len(key.names) == 1:
                text += f"; {several:,} values of {key.name}"
        return text

    def neighbour(self, neighbour: Neighbour) -> str:
        if neighbour.via is None:
            how = ", ".join(link.key.name for link in neighbour.links)
            return f"- {self._row(neighbour.place)} shares {how}"
        via = self.network.row_ids[neighbour.via]
        return (
            f"- {self._row(neighbour.place)} shares {self.name(neighbour.links[0])} with row {via}"
        )

    def _row(self, place: int) -> str:
        row, clock = self.cells[place], self.network.clock
        facts = [str(row.date)] if row.date else []
        if clock and not row.date and place != self.latest:
            apart = clock.times[place] - clock.times[self.latest]
            facts.append(f"{clock.span(abs(apart))} {'later' if apart > 0 else 'earlier'}")
        facts += [shown(row.party)] if row.party else []
        facts += [] if row.amount is None else [money(row.amount, row.currency)]
        facts += [outcome] if (outcome := self.network.outcome(place)) else []
        return f"row {self.network.row_ids[place]}" + (f" ({', '.join(facts)})" if facts else "")

    def _outcomes(self, rows: Integers) -> str:
        labels = self.network.labels[rows]
        known = int((~np.isnan(labels)).sum())
        return f"; {(labels == 1).sum():,} fraud of {known:,} known" if known else ""
