"""The mistakes that a book itself later put right."""

from ...ledger import Book

# An exact amount that a vendor was paid a few times at most, and credited once, soon afterwards.
_REVERSALS = """
    SELECT party, abs(spend) AS sum, min(date) FILTER (spend < 0) AS credited,
           list(row_id) FILTER (spend < 0) AS credits,
           list((row_id, date, hash(account, unit)) ORDER BY row_id) FILTER (spend > 0) AS charges
    FROM lines WHERE party IS NOT NULL GROUP BY party, currency, sum
    HAVING len(credits) = 1 AND len(charges) <= 3 AND credited - charges[1][2] BETWEEN 1 AND 180"""


def without_corrections(book: Book) -> tuple[Book, list[tuple[str, list[int]]]]:
    """The book before the corrections, and the rows that they were for.

    A credit with a new charge on the same day under another coding is a recoding. One with a new
    charge later on is a payment sent again, and no mistake that a check could see.
    """
    removed: list[int] = []
    mistakes: list[tuple[str, list[int]]] = []
    for case in book.query(_REVERSALS + " ORDER BY credits"):
        before = [charge for charge in case.charges if charge[1] < case.credited]
        after = case.charges[len(before) :]
        if not after:
            mistakes.append(("reversed", [before[-1][0]]))
            removed += case.credits
        elif len(after) == 1 and after[0][1] == case.credited and after[0][2] != before[-1][2]:
            mistakes.append(("recoded", [before[-1][0]]))
            removed += [*case.credits, after[0][0]]
    return book.where(f"row_id NOT IN (SELECT unnest({removed}::BIGINT[]))"), mistakes
