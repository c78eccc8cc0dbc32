"""The payment tests of audit software, each sorted by money and read in turn."""

from decimal import Decimal
from itertools import zip_longest

from ...ledger import Book

_EACH = 200


def classic_payment_cases(book: Book, limit: Decimal) -> list[list[int]]:
    """Row ids of each exception: the largest of every test first, then each test's second."""
    tests = [
        _groups("party, spend, date"),
        _groups("party, spend, invoice_key", "invoice_key IS NOT NULL"),
        _groups("party, spend, date_trunc('month', date)", having="count(DISTINCT date) > 1"),
        _groups("spend, invoice_key", "invoice_key IS NOT NULL", "count(DISTINCT party) > 1"),
        _groups("party, unit, date", f"spend < {limit}", f"sum(spend) > {limit} AND count(*) <= 6"),
        _groups("party", f"spend >= 0.9 * {limit} AND spend < {limit}"),
        _groups("party", "spend % 100 = 0", "count(*) >= 3"),
        _groups("bank_account", "bank_account IS NOT NULL", "count(DISTINCT party) > 1"),
        _groups("address", "address IS NOT NULL", "count(DISTINCT party) > 1"),
        # Nigrini's relative size factor: a vendor's largest payment over its second largest.
        """SELECT [arg_max(row_id, (spend, row_id))] AS rows,
                  max(spend) / max(spend, 2)[2] AS weight
           FROM lines WHERE spend > 0 AND party IS NOT NULL GROUP BY party
           HAVING count(*) >= 4 AND weight >= 3""",
    ]
    lists = [book.query(f"{test} ORDER BY weight DESC, rows LIMIT {_EACH}") for test in tests]
    in_turn = (tuple(case.rows) for turn in zip_longest(*lists) for case in turn if case)
    return [list(rows) for rows in dict.fromkeys(in_turn)]


def _groups(key: str, where: str = "true", having: str = "count(*) > 1") -> str:
    return f"""SELECT list(row_id ORDER BY spend DESC, row_id) AS rows, sum(spend) AS weight
               FROM lines WHERE spend > 0 AND party IS NOT NULL AND {where}
               GROUP BY {key} HAVING {having}"""
