"""Short names for files, where a person reads them."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from pathlib import PurePath

LONGEST_IN_A_COLUMN = 20


def short_names(files: Iterable[str]) -> dict[str, str]:
    """Each path's name, with as many of its folders as tell it from the others."""
    parts = {file: PurePath(file).parts for file in files}
    endings = Counter(each[start:] for each in parts.values() for start in range(len(each)))
    names: dict[str, str] = {}
    for file, each in parts.items():
        unique = [start for start in range(len(each)) if endings[each[start:]] == 1]
        names[file] = str(PurePath(*each[unique[-1] :])) if unique else file
    return names


def narrow_names(files: Iterable[str]) -> dict[str, str]:
    """For a table's column: long names lose the words that they all share, as in `…2019_05…`."""
    names = short_names(files)
    if len(names) < 2 or max(map(len, names.values())) <= LONGEST_IN_A_COLUMN:
        return names
    shared_start = _shared_start(names.values())
    shared_end = _shared_start(name[::-1] for name in names.values())[::-1]
    start = re.sub(r"[^\W_]*[\W_]*[^\W_]*$", "", shared_start)  # one word stays, for context
    end = re.sub(r"^[^\W_]*", "", shared_end)
    before, after = "…" if start else "", "…" if end else ""
    narrow = {
        file: before + name.removeprefix(start).removesuffix(end) + after
        for file, name in names.items()
    }
    return narrow if len(set(narrow.values())) == len(names) else names


def _shared_start(names: Iterable[str]) -> str:
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in alike)
