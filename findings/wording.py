"""Numbers, counts and quotations as an auditor writes them."""

from decimal import Decimal


def money(amount: Decimal | float, currency: str | None = None) -> str:
    """Such as `GBP 4,120.00`. A sum under a cent keeps its digits."""
    digits = f"{amount:,.2f}" if amount == 0 or abs(amount) >= 0.01 else f"{amount:.2g}"
    return f"{currency} {digits}" if currency else digits


def count(number: int, noun: str, plural: str | None = None) -> str:
    """Such as `1 entry` or `1,204 entries`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def times(ratio: Decimal | float) -> str:
    """Such as `2.6 times` or `1,380 times`."""
    return f"{ratio:,.{0 if ratio >= 10 else 1}f}".removesuffix(".0") + " times"


def quoted(text: str, width: int = 60) -> str:
    line = " ".join(text.split())
    return f"“{line if len(line) <= width else line[: width - 1].rstrip() + '…'}”"
