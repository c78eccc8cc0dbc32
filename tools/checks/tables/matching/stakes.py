"""What the checks on reference tables have in common: the payments at stake, and a misfit."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from .....findings import Hit, Scorecard
from .....findings.wording import count, money
from .....ledger import Book, Row
from ....contract import Result
from .payees import paid

MISFIT = Scorecard("tables_do_not_fit", base=5)
FEWEST_TO_MISFIT = 5
# For a query grouped over `paid`: what `Payments.of` reads.
TOTALS = """list(row_id ORDER BY spend DESC, row_id) AS payments, min(date) AS first_day,
    max(date) AS last_day, min(currency) AS currency,
    if(count(DISTINCT currency) > 1, NULL, sum(spend)) AS exposure"""


@dataclass(frozen=True)
class Payments:
    rows: Sequence[int] = ()  # the largest first
    total: Decimal | None = None
    currency: str | None = None
    first: date | None = None
    last: date | None = None

    @classmethod
    def of(cls, row: Row) -> "Payments":
        return cls(row.payments or (), row.exposure, row.currency, row.first_day, row.last_day)

    def around(self, references: Iterable[int]) -> tuple[int, ...]:
        """The reference rows come early, where a reader will see them."""
        return tuple(dict.fromkeys([*self.rows[:3], *references, *self.rows[3:]]))

    def __str__(self) -> str:
        """Such as `3 payments, GBP 410.00 in all, from 2025-01-06 to 2025-03-03`."""
        words = count(len(self.rows), "payment")
        if self.total is not None:
            amount = money(self.total, self.currency)
            words += f", {amount} in all," if len(self.rows) > 1 else f" of {amount}"
        if self.first and self.first != self.last:
            return f"{words} from {self.first} to {self.last}"
        return f"{words} on {self.first}" if self.first else words.rstrip(",")


def in_period(book: Book) -> str:
    """SQL for whether `row_id` is under audit."""
    return "row_id NOT IN (FROM main.history_rows)" if book.history_size else "true"


def payments_of(book: Book, groups: Sequence[Sequence[tuple[int, int | None]]]) -> list[Payments]:
    """What each group of payees was paid; only into one account, where its key is given."""
    wanted = [[place, *member] for place, group in enumerate(groups) for member in group]
    rows = book.query(
        f"""SELECT place, {TOTALS} FROM {paid(book)}
        JOIN (SELECT one[1] AS place, one[2] AS payee, one[3] AS only_key
            FROM (SELECT unnest(from_json($wanted, '[["HUGEINT"]]')) AS one)) USING (payee)
        LEFT JOIN main.bank_keys USING (row_id)
        WHERE {in_period(book)} AND (only_key IS NULL OR only_key = key) GROUP BY place""",
        {"wanted": json.dumps(wanted)},
    )
    found = {row.place: Payments.of(row) for row in rows}
    return [found.get(place, Payments()) for place in range(len(groups))]


def few_fail(failed: int, tested: int) -> bool:
    return failed <= max(3, tested / 10)


def most_fail(failed: int, tested: int) -> bool:
    return failed >= FEWEST_TO_MISFIT and 2 * failed > tested


def misfit(title: str, reason: str, rows: Sequence[int]) -> Result:
    """One finding in place of a thousand."""
    hit = Hit(
        rows=tuple(rows[:5]),
        title=title,
        reasons=(
            reason,
            "So many would not fail if the two belonged together; none is listed singly.",
        ),
        scorecard=MISFIT,
        at_most="medium",
        innocent_explanation=(
            "The files are of different companies or periods, or one is an extract."
        ),
        next_step="Ask for both again, in full, for the same company and period. "
        "`crossfoot inspect` shows how each was read, and --as corrects it.",
    )
    return Result(hits=[hit], notes=[f"{title}: {reason}"])
