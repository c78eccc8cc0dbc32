"""Kinds of purchase that `items` steers by, whatever the book."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal


@cache
def example_phrases(group: Literal["private", "incidental"]) -> dict[str, str]:
    """Each example phrase, with the kind that it stands for."""
    kinds = tomllib.loads(Path(__file__).with_name("kinds.toml").read_text(encoding="utf-8"))
    return {phrase: kind for kind, phrases in kinds[group].items() for phrase in phrases}
