"""The words that a model is given, one prompt to a file."""

import re
from collections.abc import Collection
from importlib.resources import files
from string import Template

CONDITION = re.compile(r"\[if ([^\]]+)\] ")


def prompt(name: str, /, **values: object) -> str:
    """The file `NAME.md` with each `$variable` filled in. A missing variable is an error."""
    return prompt_for(name, (), **values)


def prompt_for(name: str, traits: Collection[str], /, **values: object) -> str:
    """A line that starts `[if a b|c]` is kept only where the traits hold a, and b or c."""
    kept: list[str] = []
    for line in files(__name__).joinpath(f"{name}.md").read_text(encoding="utf-8").splitlines():
        condition = CONDITION.match(line)
        needs = condition[1].split() if condition else []
        if all(any(each in traits for each in need.split("|")) for need in needs):
            kept.append(line[condition.end() :] if condition else line)
    return Template("\n".join(kept)).substitute(values).strip()
