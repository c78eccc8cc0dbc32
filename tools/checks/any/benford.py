"""The leading digits of the amounts, against Benford's law."""

import math
from bisect import bisect_left
from collections import Counter

from ....findings import Bars
from ....findings.wording import money
from ....ledger import Book
from ...contract import NotApplicable, Result, check
from ..families.limits import main_currency

# Nigrini, Benford's Law (2012): the test, the values it needs, and the upper ends of its bands.
_TESTS = (
    ("First digit", range(1, 10), 1000, (0.006, 0.012, 0.015)),
    ("First two digits", range(10, 100), 3000, (0.0012, 0.0018, 0.0022)),
)
_BANDS = ("close conformity", "acceptable conformity", "marginal conformity", "nonconformity")
_SMALLEST = 10  # anything less has no second digit before the point


@check(needs=("payments|transactions|journal", "amount"))
def benford(book: Book) -> Result:
    """Compare the first and first two digits of the amounts with Benford's law, by Nigrini's mean
    absolute deviation (MAD). This is context about the whole book, and never a finding.

    Innocent explanation: fixed prices, standard fees and recurring bills all bend the digits.

    Next step: look at the amounts that begin with the digits most in excess.
    """
    if book.amount_floor:
        raise NotApplicable(f"the book holds nothing under {money(book.amount_floor)}")
    currency = main_currency(book)
    pairs: dict[int, int] = dict(
        book.query(
            f"""SELECT left(spend::TEXT, 2)::INTEGER, count(*) FROM lines
                WHERE spend >= {_SMALLEST} AND currency IS NOT DISTINCT FROM $currency
                GROUP BY 1""",
            {"currency": currency},
        )
    )
    total = sum(pairs.values())
    charts = [
        _chart(title, digits, pairs, bands)
        for title, digits, needed, bands in _TESTS
        if total >= needed
    ]
    if not charts:
        raise NotApplicable(f"needs 1,000 amounts of {_SMALLEST} or more, and there are {total:,}")
    return Result(exhibits=[*charts], notes=[chart.note for chart in charts])


def _chart(title: str, digits: range, pairs: dict[int, int], bands: tuple[float, ...]) -> Bars:
    counts = Counter[int]()
    for pair, amounts in pairs.items():
        counts[pair if pair in digits else pair // 10] += amounts
    total = counts.total()
    seen = [counts[digit] / total for digit in digits]
    expected = [math.log10(1 + 1 / digit) for digit in digits]
    excess = [share - due for share, due in zip(seen, expected, strict=True)]
    deviation = sum(map(abs, excess)) / len(digits)
    most = excess.index(max(excess))
    return Bars(
        title=f"Benford's law: {title.lower()}",
        labels=[str(digit) for digit in digits],
        values=seen,
        expected=expected,
        note=f"{title} of {total:,} amounts: MAD {deviation:.4f}, "
        f"{_BANDS[bisect_left(bands, deviation)]} with Benford's law. Most in excess is "
        f"{digits[most]}, at {seen[most]:.1%} against {expected[most]:.1%}.",
    )
