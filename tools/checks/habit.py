"""The shared mechanism of the checks: measure against a subject's habits, then keep the best."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from ...findings import Criteria, Hit, Scorecard
from ...findings.ranking.score import LEAST_CHANCE, MONEY_RANGE, large_amounts
from ...findings.ranking.weights import read_weights, weights_of
from ...ledger import Book, Row
from ..contract import Result


def chance_sql(alike: str, history: str, book_rate: str, lean: float = 10) -> str:
    """SQL for how often this subject does such a thing.

    `alike` of the subject's `history` rows show the trait, both counted without the hit itself.
    The whole book's rate counts as `lean` more rows, so it decides where history is short.
    """
    return f"((({alike}) + {lean} * ({book_rate}))::DOUBLE / (({history}) + {lean}))"


def rarity_sql(chance: str) -> str:
    """A chance as a factor: 0 for always, 1 for one in ten, 2 for one in a hundred."""
    return f"(-log10(least(greatest({chance}, {LEAST_CHANCE}), 1)))"


def levelled_sql(rarity: str) -> str:
    """A rarity that a model gives, as a factor. No model of business is right about the extremes,
    so each doubling counts the same, and beyond one in a hundred million nothing does."""
    return f"round(log2(1 + least(greatest({rarity}, 0), 8)), 6)"


def best_hits(
    book: Book,
    criteria: Criteria,
    sql: str,
    describe: Callable[[Row], Hit],
    scorecard: Scorecard,
    parameters: Mapping[str, object] | None = None,
) -> Result:
    """Score and cut a query's candidates in SQL, and describe only those that remain.

    The query yields `rows` (a list of row ids), `exposure`, a number or truth value for each factor
    of the scorecard, and whatever `describe` reads.
    """
    kept, left_out = best_candidates(book, criteria, sql, scorecard, parameters)
    return Result(hits=[measured(describe(row), row, scorecard) for row in kept], left_out=left_out)


def measured(hit: Hit, row: Row, scorecard: Scorecard) -> Hit:
    """The hit with the factors that its row of the query holds."""
    factors = {name: float(getattr(row, name) or 0) for name in scorecard.factors}
    return replace(hit, scorecard=scorecard, factors=factors)


def best_candidates(
    book: Book,
    criteria: Criteria,
    sql: str,
    scorecard: Scorecard,
    parameters: Mapping[str, object] | None = None,
) -> tuple[list[Row], int]:
    """The rows of the query that survive the cut, best first, and how many did not."""
    decided = f"list_has_any(rows, {sorted(criteria.decided_rows)}::BIGINT[])"
    audited = "list_max(rows) NOT IN (FROM main.history_rows)" if book.history_size else "true"
    points = score_sql(book, criteria, scorecard)
    kept = book.query(
        f"""SELECT *, count(*) OVER () AS candidates,
                   row_number() OVER (ORDER BY round({points}, 6) DESC, rows) AS place
            FROM ({sql}) WHERE coalesce({audited}, true)
            QUALIFY place <= {criteria.max_findings} OR {decided} ORDER BY place""",
        parameters,
    )
    return kept, kept[0].candidates - len(kept) if kept else 0


def score_sql(book: Book, criteria: Criteria, scorecard: Scorecard) -> str:
    """The score but for its constant. The cut judges all currencies by the smallest."""
    large = min(large_amounts(book).values(), default=1)
    money = f"log10(greatest(abs(coalesce(exposure::DOUBLE, {large})) / {large}, 1e-{MONEY_RANGE}))"
    values = {name: f'coalesce("{name}"::DOUBLE, 0)' for name in scorecard.factors}
    weights = weights_of(scorecard, read_weights(criteria.weights))
    return " + ".join(
        f"{weights[name]} * {value}" for name, value in {**values, "money": money}.items()
    )
