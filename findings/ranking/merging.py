"""Gather the hits that concern the same rows."""

from collections import defaultdict
from collections.abc import Iterable

from ..models.hit import Hit

ROWS_READ = 10  # of a finding, by someone going down the list


def merge(hits: Iterable[Hit]) -> list[list[Hit]]:
    """Group hits, given best first. Each must match its group's first, so nothing chains."""
    groups: list[list[Hit]] = []
    leading_rows: list[frozenset[int]] = []
    groups_of_row: defaultdict[int, list[int]] = defaultdict(list)
    for hit in hits:
        rows = frozenset(hit.rows)
        for number in sorted({number for row in rows for number in groups_of_row.get(row, ())}):
            leader = groups[number][0]
            classified = hit.probability is not None or leader.probability is not None
            if rows == leading_rows[number] or (
                not classified and _one_matter(rows, leading_rows[number])
            ):
                groups[number].append(hit)
                break
        else:
            for row in rows:
                groups_of_row[row].append(len(groups))
            groups.append([hit])
            leading_rows.append(rows)
    return _without_twins(groups)


def rows_of(group: list[Hit]) -> list[int]:
    return list(dict.fromkeys(row for hit in group for row in hit.rows))


def _one_matter(first: frozenset[int], second: frozenset[int]) -> bool:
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
