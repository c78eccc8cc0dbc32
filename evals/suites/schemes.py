"""Schemes planted in generated books or the user's own: how many does each arm put near the top?"""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ...api import Session, Settings
from ...findings import Table
from ...findings.ranking.merging import ROWS_READ
from ...ledger import Book, ReadError, read
from ...tools.profiles.columns import Floats
from ..baselines.classic_journal import classic_journal_cases
from ..baselines.classic_payments import classic_payment_cases
from ..baselines.notebook_outliers import largest_first, pyod_cases
from ..books import Scheme, journal_planter
from ..books.company import APPROVAL_LIMIT, write_company
from ..books.journal import write_journal
from ..books.planter import FURTHER_SCHEMES, plant_in_payments
from ..harness import Answer, Arm, EvalCase, EvalError, Plot, Record, Scores, Setup, Suite
from ..language_scorers import language_scorers
from ..stats import Estimate, proportion
from . import schemes_documents, schemes_verdicts

DEPTHS = (100, 50, 25)
NO_LIMIT, FURTHER = "payments, no limit given", "payments, further schemes"
JOURNAL_FURTHER, JOURNAL_RESERVED = "journal, further schemes", "journal, reserved schemes"
SMALL = "payments, 300 rows"  # few enough for a language model on a CPU
# Each has a figure of its own, so that no scheme counts twice in one.
_APART = {
    SMALL: ("small", 25),
    NO_LIMIT: ("no_limit", 100),
    FURTHER: ("further", 100),
    JOURNAL_FURTHER: ("journal_further", 50),
    JOURNAL_RESERVED: ("journal_reserved", 50),
}
_KINDS = ("payments", "journal", "beancount", *_APART)


@dataclass(frozen=True)
class BookToAudit:
    path: Path
    settings: Settings


_Copy = tuple[str, BookToAudit, list[Scheme]]  # with its kind, and what was planted in it


def build(setup: Setup) -> Suite:
    settings = Settings(embedding_model="spelling") if setup.small else Settings()
    arms = [
        Arm("crossfoot", _crossfoot, _KINDS),
        Arm("classic", _baseline(_classic), _KINDS),
        Arm("pyod", _baseline(lambda book, _: pyod_cases(book)), _KINDS),
        Arm("largest", _baseline(lambda book, _: largest_first(book)), _KINDS),
    ]
    language_arms = [
        Arm(name, _baseline(partial(_by_score, scorer)), (SMALL,))
        for name, scorer in language_scorers(setup).items()
    ]
    parts = [
        (arms, _books(setup, settings)),
        (language_arms, _small_books(setup, settings)),
        (schemes_verdicts.arms(setup), schemes_verdicts.cases(setup)),
        (schemes_documents.arms(setup), schemes_documents.cases(setup, settings)),
    ]
    every_arm = [arm for own, _ in parts for arm in own]
    floors = {"found_in_100": 0.9, "found_in_50": 0.85}
    return Suite(setup.wanted_cases(parts), every_arm, floors)


def _books(setup: Setup, settings: Settings) -> Iterator[EvalCase]:
    for seed in range(setup.seeds or (1 if setup.small else 3)):
        if setup.data:
            yield from _planted(setup.data, setup.folder, seed, settings)
            continue
        path = setup.folder / f"company-{seed}.csv"
        schemes = write_company(path, seed, size=3000 if setup.small else 30_000, each=2)
        limited = settings.model_copy(update={"approval_limit": [APPROVAL_LIMIT]})
        yield _case("payments", BookToAudit(path, limited), schemes)
        for name in ("journal.csv", "ledger.beancount"):
            write_journal(setup.folder / name, seed)
            yield from islice(_planted(setup.folder / name, setup.folder, seed, settings), 1)


def _small_books(setup: Setup, settings: Settings) -> Iterator[EvalCase]:
    limited = settings.model_copy(update={"approval_limit": [APPROVAL_LIMIT]})
    for seed in range(setup.cases or 3):
        path = setup.folder / f"small-{seed}.csv"
        yield _case(SMALL, BookToAudit(path, limited), write_company(path, seed, size=300))


def _by_score(scorer: Callable[[Book], Floats], book: Book, _: Settings) -> list[list[int]]:
    return [[row] for row in np.argsort(-scorer(book), kind="stable").tolist()]


def _planted(source: Path, folder: Path, seed: int, settings: Settings) -> Iterator[EvalCase]:
    """The usual schemes first, and then copies with the others."""
    try:
        book = read([source])
    except ReadError as error:
        raise EvalError(str(error)) from error
    with book:
        if book.kind != "journal" and not book.has("party", "date", "amount"):
            raise EvalError(f"{source}: planting needs a journal, or vendors, dates and amounts")
        plant = _in_journal if book.kind == "journal" else _in_payments
        target = folder / f"planted-{source.stem}-{seed}.csv"
        for kind, given, schemes in plant(book, target, seed, settings):
            if schemes or kind not in _APART:
                yield _case(kind, given, schemes)


def _in_payments(book: Book, target: Path, seed: int, settings: Settings) -> Iterator[_Copy]:
    usual = plant_in_payments(book, target, seed)
    mapped = settings.model_copy(update={"map": usual.options.roles})
    limited = mapped.model_copy(update={"approval_limit": [usual.approval_limit]})
    yield "payments", BookToAudit(target, limited), usual.schemes
    yield NO_LIMIT, BookToAudit(target, mapped), usual.schemes
    second = target.with_stem(f"{target.stem}-further")
    further = plant_in_payments(book, second, seed, schemes=FURTHER_SCHEMES)
    yield FURTHER, BookToAudit(second, limited), further.schemes


def _in_journal(book: Book, target: Path, seed: int, settings: Settings) -> Iterator[_Copy]:
    for kind, suffix, each, schemes in (
        ("journal", "", 2, journal_planter.SCHEMES),
        (JOURNAL_FURTHER, "-further", 1, journal_planter.FURTHER_SCHEMES),
        (JOURNAL_RESERVED, "-reserved", 2, journal_planter.RESERVED_SCHEMES),
    ):
        copy = target.with_stem(target.stem + suffix)
        planted = journal_planter.plant_in_journal(book, copy, seed, each, schemes)
        closed = settings.model_copy(update={"period_end": planted.period_end})
        if kind == "journal" and planted.path.suffix == ".beancount":
            kind = "beancount"
        yield kind, BookToAudit(planted.path, closed), planted.schemes


def _case(kind: str, given: BookToAudit, schemes: list[Scheme]) -> EvalCase:
    if not schemes:
        raise EvalError(f"{given.path.name}: the book is too small to plant anything in")
    return EvalCase(given.path.name, given, [asdict(scheme) for scheme in schemes], kind)


def _crossfoot(given: BookToAudit) -> Answer:
    with Session(given.path, given.settings) as session:
        findings = session.audit.findings[: max(DEPTHS)]
    return Answer([[row.line for row in finding.rows[:ROWS_READ]] for finding in findings])


def _classic(book: Book, settings: Settings) -> list[list[int]]:
    if book.kind == "journal":
        return classic_journal_cases(book, settings.period_end)
    return classic_payment_cases(book, min(settings.approval_limit, default=Decimal(0)))


def _baseline(rank: Callable[[Book, Settings], list[list[int]]]) -> Callable[[BookToAudit], Answer]:
    def answer(given: BookToAudit) -> Answer:
        with read([given.path], given.settings.read_options) as book:
            cases = [rows[:ROWS_READ] for rows in rank(book, given.settings)[: max(DEPTHS)]]
            line_of = dict(book.rows(list(chain(*cases)), "row_id, line"))
        return Answer([[line_of[row] for row in rows] for rows in cases])

    return answer


@dataclass(frozen=True)
class _Outcome:
    kind: str
    scheme: str
    place: int | None


def score(records: list[Record]) -> Scores:
    outcomes: dict[str, list[_Outcome]] = {}
    for record in records:
        if record.group in _KINDS:
            for scheme in (Scheme(**planted) for planted in record.truth):
                outcome = _Outcome(record.group, scheme.name, scheme.place_in(record.value or []))
                outcomes.setdefault(record.arm, []).append(outcome)
    verdicts = schemes_verdicts.score([r for r in records if r.group not in _KINDS])
    verdicts.metrics.update(schemes_documents.rates(records))
    if not outcomes:
        return verdicts
    depths = range(1, max(DEPTHS) + 1)
    curves = {
        arm: (depths, [_found(seen, depth) / len(seen) for depth in depths])
        for arm, seen in outcomes.items()
    }
    return replace(
        verdicts,
        metrics={arm: _rates(seen) for arm, seen in outcomes.items()} | verdicts.metrics,
        tables=[_by_scheme(outcomes), *verdicts.tables],
        plots=[Plot("Planted schemes found", "Cases read", "Share found", {**curves})],
        notes=[f"A scheme is found when one of its rows is among a case's first {ROWS_READ}."],
    )


def _found(outcomes: list[_Outcome], depth: int) -> int:
    return sum(outcome.place is not None and outcome.place <= depth for outcome in outcomes)


def _rates(outcomes: list[_Outcome]) -> dict[str, Estimate]:
    usual = [outcome for outcome in outcomes if outcome.kind not in _APART]
    rates = {f"found_in_{n}": proportion(_found(usual, n), len(usual)) for n in DEPTHS if usual}
    for kind, (name, depth) in _APART.items():
        if own := [outcome for outcome in outcomes if outcome.kind == kind]:
            rates[f"{name}_found_in_{depth}"] = proportion(_found(own, depth), len(own))
    return rates


def _by_scheme(outcomes: dict[str, list[_Outcome]]) -> Table:
    names = sorted({(o.kind, o.scheme) for seen in outcomes.values() for o in seen})
    totals = sorted({(kind, "all") for kind, _ in names})
    rows: list[list[object]] = []
    for kind, name in totals + names:
        of_arm = [
            [o for o in seen if o.kind == kind and name in ("all", o.scheme)]
            for seen in outcomes.values()
        ]
        found = [
            " / ".join(str(_found(seen, n)) for n in sorted(DEPTHS) if seen) for seen in of_arm
        ]
        rows.append([kind, name, max(map(len, of_arm)), *found])
    return Table(
        title="Found in the first 25 / 50 / 100",
        columns=["Book", "Scheme", "Planted", *outcomes],
        rows=rows,
    )
