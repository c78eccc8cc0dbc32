"""Short names for files, where a person reads them."""

from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath


def short_names(files: Iterable[str]) -> dict[str, str]:
    """Each path's name, with as many of its folders as tell it from the others."""
    parts = {file: PurePath(file).parts for file in files}
    endings = Counter(each[start:] for each in parts.values() for start in range(len(each)))
    names: dict[str, str] = {}
    for file, each in parts.items():
        unique = [start for start in range(len(each)) if endings[each[start:]] == 1]
        names[file] = str(PurePath(*each[unique[-1] :])) if unique else file
    return names
