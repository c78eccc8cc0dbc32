"""Text on its way to or from a model: short, on one line, and quoted so that it stays data."""

import json
from typing import Annotated

from pydantic import AfterValidator, Field

LONGEST_QUOTE = 160


def clip(text: str, length: int) -> str:
    """Cut between words, so that half a number never passes for a whole one."""
    if len(text) <= length:
        return text
    kept = text[: length + 1].rpartition(" ")[0]
    return (kept if len(kept) > length // 2 else text[:length].rstrip("0123456789.,-/")) + "…"


def one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def quoted(text: str, length: int = LONGEST_QUOTE) -> str:
    # "<|" opens the control tokens of most chat templates.
    return json.dumps(clip(one_line(text), length), ensure_ascii=False).replace("<|", "< |")


Prose = Annotated[str, AfterValidator(one_line), Field(max_length=1_200)]
