"""Small sets of cards, devices or vendors that are used with each other and with little else."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..profiles.columns import Integers
from .graph import Link, Network
from .keys import Key

TIGHT = 0.25  # of the rows of the rarer of two values, to be shared with the other
MOST_VALUES = 200  # a larger set is a market, not a ring


@dataclass(frozen=True)
class Ring:
    rows: Integers
    links: list[Link]  # the most used first


def tight_clusters(network: Network, fewest: int, most: int) -> tuple[list[Ring], int]:
    """The first `most` of the clusters with `fewest` values of some key, and how many there are.

    Those with the most known fraud come first, then those whose values are most interwoven.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    keys = [key for key in network.keys if len(key.names) == 1]
    keys = [key for key in keys if key.declared] or keys  # a department is no identity
    if len(keys) < 2:
        return [], 0
    starts = np.cumsum([0, *(len(key.sizes) for key in keys)])
    edges = np.hstack(
        [
            _ties(keys[a], keys[b]) + starts[[a, b], None]
            for a, b in combinations(range(len(keys)), 2)
        ]
    )
    ties = coo_array((np.ones(edges.shape[1]), tuple(edges)), shape=(starts[-1], starts[-1]))
    clusters, cluster_of = connected_components(ties, directed=False)
    by_key = np.split(cluster_of, starts[1:-1])
    values = np.array([np.bincount(part, minlength=clusters) for part in by_key])
    frauds = np.max(
        [
            np.bincount(part[key.codes[network.labels == 1]], minlength=clusters)
            for key, part in zip(keys, by_key, strict=True)
        ],
        axis=0,
    )
    weave = np.bincount(cluster_of[edges[0]], minlength=clusters)
    found = np.flatnonzero((values.max(axis=0) >= fewest) & (values.sum(axis=0) <= MOST_VALUES))
    found = found[np.lexsort((-weave[found], -frauds[found]))]
    rings: list[Ring] = []
    for cluster in found[:most]:
        links = [
            Link(key, int(code))
            for key, part in zip(keys, by_key, strict=True)
            for code in np.flatnonzero(part == cluster)
        ]
        rows = np.unique(np.concatenate([network.members(link) for link in links]))
        rings.append(Ring(rows, sorted(links, key=lambda link: -link.size)))
    return rings, len(found)


def _ties(first: Key, second: Key) -> Integers:
    """Two rows of codes: the pairs of values that mostly go together."""
    linked = ~first.hubs[first.codes] & ~second.hubs[second.codes]
    width = len(second.sizes)
    both = first.codes[linked].astype(np.int64) * width + second.codes[linked]
    pairs, shared = np.unique(both, return_counts=True)
    one, other = np.divmod(pairs, width)
    sizes = np.sort([first.sizes[one], second.sizes[other]], axis=0)
    # A busy value meets many one-off values by chance, and is tied to none of them.
    tight = (shared >= TIGHT * sizes[0]) & (shared >= sizes[1] / 50)
    return np.array([one[tight], other[tight]])
