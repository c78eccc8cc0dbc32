"""Gather the hits that concern the same matter."""

from collections import defaultdict
from collections.abc import Iterable

from ..models.hit import Hit

ROWS_READ = 10  # of a finding, by someone going down the list


def merge(hits: Iterable[Hit]) -> list[list[Hit]]:
    """Group hits, given best first. Each must match its group's first, so nothing chains.

    Hits on the very same rows are always one, since a finding is known by its rows.
    """
    groups: list[list[Hit]] = []
    by_rows: dict[object, list[Hit]] = {}
    groups_at: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
    for hit in hits:
        rows, matter = frozenset(hit.rows), _matter(hit)
        key = rows or (hit.check, hit.title)
        if key not in by_rows:
            near = sorted({number for row in rows for number in groups_at.get((matter, row), ())})
            alike = (groups[n] for n in near if _overlap(rows, frozenset(groups[n][0].rows)))
            by_rows[key] = next(alike, [])
        if not by_rows[key]:
            for row in rows if hit.probability is None else ():
                groups_at[matter, row].append(len(groups))
            groups.append(by_rows[key])
        by_rows[key].append(hit)
    return _without_twins(groups)


def rows_of(group: list[Hit]) -> list[int]:
    return list(dict.fromkeys(row for hit in group for row in hit.rows))


def _matter(hit: Hit) -> str:
    return (hit.scorecard and hit.scorecard.matter) or hit.check


def _overlap(first: frozenset[int], second: frozenset[int]) -> bool:
    """A hit on a few rows stays apart from one on hundreds, where nobody would see it."""
    fewer, more = sorted((len(first), len(second)))
    if more > ROWS_READ:
        return fewer >= 0.8 * more and len(first & second) >= 0.8 * more
    shared = len(first & second)
    return shared == fewer or 2 * shared > more


def _without_twins(groups: list[list[Hit]]) -> list[list[Hit]]:
    """Groups that grew to hold the very same rows would share an id, so they are one."""
    by_rows: dict[object, list[Hit]] = {}
    for group in groups:
        key = frozenset(rows_of(group)) or (group[0].check, group[0].title)
        by_rows.setdefault(key, []).extend(group)
    return list(by_rows.values())
