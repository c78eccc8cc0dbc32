"""Which column holds the values that another table lists."""

import re
from collections.abc import Iterable

from ...store import Store
from ...table import Column

FEWEST_VALUES = 3  # fewer could be shared by chance
ENDING = 8  # the characters that are compared, so that an account is found inside its IBAN


def most_listed(
    store: Store, columns: Iterable[Column], cells: str, by_ending: bool = False
) -> Column | None:
    """The column with most of its values among `cells`, a query of one column, if over half."""
    cut = -ENDING if by_ending else 0
    keys = {
        column: {re.sub("[^a-z0-9]", "", cell.lower())[cut:] for cell in column.sample} - {""}
        for column in columns
    }
    keys = {column: own for column, own in keys.items() if len(own) >= FEWEST_VALUES}
    if not keys:
        return None
    wanted = store.save_rows({"key": "VARCHAR"}, zip({k for own in keys.values() for k in own}))
    rows = store.rows(
        f"""FROM {wanted} WHERE key IN (
            SELECT regexp_replace(lower(cell), '[^a-z0-9]+', '', 'g')[{cut}:]
            FROM ({cells}) AS listed(cell))"""
    )
    listed = {key for (key,) in rows}
    shares = {column: len(own & listed) / len(own) for column, own in keys.items()}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] > 0.5 else None


def is_distinctive(column: Column) -> bool:
    """Two runs of small numbers overlap whatever they count."""
    return column.share(lambda cell: len(cell) > 5 or not cell.isdigit()) > 0.5
