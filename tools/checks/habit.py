"""The shared mechanism of the checks: judge a hit by its subject's habits, then keep the best."""

from collections.abc import Callable, Mapping

from ...findings import Criteria, Hit
from ...findings.ranking.score import SCORE_SQL
from ...ledger import Book, Row
from ..contract import Result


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
    kept, left_out = best_candidates(book, criteria, sql, parameters)
    return Result(hits=[describe(row) for row in kept], left_out=left_out)


def best_candidates(
    book: Book, criteria: Criteria, sql: str, parameters: Mapping[str, object] | None = None
) -> tuple[list[Row], int]:
    """The rows of the query that survive the cut, best first, and how many did not."""
    decided = f"list_has_any(rows, {sorted(criteria.decided_rows)}::BIGINT[])"
    kept = book.query(
        f"""SELECT *, count(*) OVER () AS candidates,
                   row_number() OVER (ORDER BY round({SCORE_SQL}, 6) DESC, rows) AS place
            FROM ({sql})
            QUALIFY place <= {criteria.max_findings} OR {decided} ORDER BY place""",
        parameters,
    )
    return kept, kept[0].candidates - len(kept) if kept else 0
