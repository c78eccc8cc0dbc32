"""The hit for one row that a detector or a language model finds strange."""

from collections.abc import Mapping, Sequence

from ...findings import Hit, Priority, Scorecard
from ...findings.wording import money
from ...ledger import Book, Row


def rows_in_brief(book: Book, row_ids: Sequence[int]) -> list[Row]:
    return book.rows(row_ids, "row_id, amount, currency, party, account")


def row_hit(
    row: Row,
    what: str,
    reasons: Sequence[str],
    scorecard: Scorecard,
    factors: Mapping[str, float],
    at_most: Priority = "medium",
) -> Hit:
    """For one of `rows_in_brief`. The title is `what`, then the amount and whose it is."""
    amount = None if row.amount is None else money(row.amount, row.currency)
    which = ", ".join(filter(None, [amount, row.party or row.account]))
    return Hit(
        rows=(row.row_id,),
        title=f"{what}: {which}" if which else what,
        reasons=tuple(reasons),
        scorecard=scorecard,
        factors={name: float(value) for name, value in factors.items()},
        exposure=None if row.amount is None else abs(row.amount),
        currency=row.currency,
        subject=row.party,
        at_most=at_most,
    )
