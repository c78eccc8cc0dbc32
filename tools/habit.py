"""The shared mechanism of the checks: judge a hit by its subject's habits, then keep the best."""

from collections.abc import Callable, Mapping

from ..findings import Criteria, Hit
from ..findings.score import SCORE_SQL
from ..ledger import Book, Row
from .contract import Result


def chance_sql(alike: str, history: str, book_rate: str, lean: float = 10) -> str:
    """SQL for how often this subject does such a thing.

    `alike` of the subject's `history` rows show the trait, both counted without the hit itself.
    The whole book's rate counts as `lean` more rows, so it decides where history is short.
    """
    return f"((({alike}) + {lean} * ({book_rate}))::DOUBLE / (({history}) + {lean}))"


def best_hits(
    book: Book,
    criteria: Criteria,
    sql: str,
    describe: Callable[[Row], Hit],
    parameters: Mapping[str, object] | None = None,
) -> Result:
    """Score and cut a query's candidates in SQL, and describe only those that remain.

    The query yields `rows` (a list of row ids), `chance`, `exposure` and whatever `describe` reads.
    """
    decided = f"list_has_any(rows, {sorted(criteria.decided_rows)}::BIGINT[])"
    kept = book.query(
        f"""SELECT *, count(*) OVER () AS candidates,
                   row_number() OVER (ORDER BY {SCORE_SQL} DESC, rows) AS place
            FROM ({sql})
            QUALIFY place <= {criteria.max_findings} OR {decided} ORDER BY place""",
        parameters,
    )
    left_out = kept[0].candidates - len(kept) if kept else 0
    return Result(hits=[describe(row) for row in kept], left_out=left_out)
