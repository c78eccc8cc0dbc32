"""What a cell's format says that its number does not: a currency, or Dr and Cr."""

import re

from ...cells.amounts import currency_in

BRACKETS = re.compile(r"\[(?:\$([^\]-]*))?[^\]]*\]")  # [$€-407] shows its sign; [Red] nothing
PADDING = re.compile(r"[_*].")
SIDE = re.compile(r"(?i)(?<![a-z])([dc])r(?![a-z])")
CRORES = re.compile(r"\[[<>]|[0#],+(?![0#,])")  # a scaled figure, whose Cr is ten million
DOLLARS = re.compile(r"(?<![A-Z])[A-Z]{0,2}\$|¥")


def marked(number_format: str) -> str | None:
    """A template for the cell's text, such as `{} EUR`, if the format adds to its meaning."""
    shown = BRACKETS.sub(lambda found: f" {found[1] or ''} ", PADDING.sub("", number_format))
    shown = shown.replace("\\", "").replace('"', " ")
    sides = {side.upper() for side in SIDE.findall(shown)}
    # With a side for each sign, as in `0 "Dr";0 "Cr"`, the number already says which.
    side = f" {sides.pop()}r" if len(sides) == 1 and ";" not in shown else ""
    if CRORES.search(number_format):
        side = ""
    sign = DOLLARS.search(shown)
    currency = currency_in(shown) or (sign[0] if sign else None)
    if not currency and not side:
        return None
    return f"{currency} {{}}{side}" if currency else f"{{}}{side}"
