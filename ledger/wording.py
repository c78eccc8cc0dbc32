"""How the reader's messages write amounts and line numbers."""

from collections.abc import Sequence
from decimal import Decimal


def money(amount: Decimal) -> Decimal:
    """With two decimals, or as many more as it needs."""
    exponent = amount.normalize().as_tuple().exponent
    return Decimal(f"{amount:.{max(2, -int(exponent))}f}")


def some_lines(lines: Sequence[int], count: int | None = None) -> str:
    count = count or len(lines)
    more = f" and {count - 5:,} more" if count > 5 else ""
    noun = "lines" if count > 1 else "line"
    return f"{noun} {', '.join(map(str, lines[:5]))}{more}"
