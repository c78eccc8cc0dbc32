"""What an extract leaves out: everything under some amount, or whole months."""

from datetime import date
from itertools import pairwise

from ..book import Book
from ..wording import money


def note_coverage(book: Book) -> None:
    if book.has("amount") and book.kind == "payments":
        _note_floors(book)
    if book.has("date"):
        _note_missing_months(book)


def _note_floors(book: Book) -> None:
    """Real spending thins out towards its smallest amount; an extract is crowded there."""
    floors = book.query(
        """WITH smallest AS (
            SELECT file, min(spend) AS floor FROM lines WHERE spend > 0 GROUP BY file)
        SELECT file, floor FROM lines JOIN smallest USING (file) WHERE spend > 0 AND floor >= 100
        GROUP BY ALL HAVING count(DISTINCT spend) FILTER (spend < 2 * floor) >= 10
            AND count_if(spend < 2 * floor) > count(*) / 8 AND max(spend) > 10 * floor
            AND count(DISTINCT currency) < 2
        ORDER BY file"""
    )
    if floors and len(floors) == sum(source.rows > 0 for source in book.sources):
        floor = min(row.floor for row in floors)
        book.amount_floor = float(floor)
        book.notes.append(f"No payment is under {money(floor):,}, so this looks like an extract.")
    else:
        book.notes += [
            f"{row.file} has no payment under {money(row.floor):,}, so it looks like an extract."
            for row in floors
        ]


def _note_missing_months(book: Book) -> None:
    counts: dict[int, int] = dict(
        book.query(
            """SELECT year(date) * 12 + month(date) - 1,
                count(DISTINCT entry) + count_if(entry IS NULL)
            FROM lines WHERE date IS NOT NULL GROUP BY 1"""
        )
    )
    usual = sum(count * count for count in counts.values()) / sum(counts.values())
    if usual < 10:
        return
    covered = sorted(month for month, count in counts.items() if count >= usual / 8)
    gaps = [
        _span(before + 1, after - 1)
        for before, after in pairwise(covered)
        if any(counts.get(month, 0) <= usual / 200 for month in range(before + 1, after))
    ]
    if gaps:
        book.notes.append(f"Months missing, or nearly empty: {'; '.join(gaps)}.")
    if stray := [m for m in counts if not covered[0] - 60 < m < covered[-1] + 60]:
        book.notes.append(
            f"Some rows are dated years from the rest, in {_name(min(stray))}: perhaps mistyped."
        )


def _span(first: int, last: int) -> str:
    return _name(first) if first == last else f"{_name(first)} to {_name(last)}"


def _name(month: int) -> str:
    return f"{date(month // 12, month % 12 + 1, 1):%B %Y}"
