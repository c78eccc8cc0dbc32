"""Schemes planted in generated books or the user's own: how many does each arm put near the top?"""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from itertools import chain
from pathlib import Path

from ...api import Session, Settings
from ...findings import Table
from ...findings.ranking.merging import ROWS_READ
from ...ledger import Book, ReadError, read
from ..baselines.classic_journal import classic_journal_cases
from ..baselines.classic_payments import classic_payment_cases
from ..baselines.notebook_outliers import largest_first, pyod_cases
from ..books import Scheme
from ..books.company import APPROVAL_LIMIT, write_company
from ..books.journal import write_journal
from ..books.journal_planter import plant_in_journal
from ..books.planter import FURTHER_SCHEMES, SCHEMES, plant_in_payments
from ..harness import Answer, Arm, EvalCase, EvalError, Plot, Record, Scores, Setup, Suite
from ..stats import Estimate, proportion
from . import schemes_verdicts

DEPTHS = (100, 50, 25)
NO_LIMIT, FURTHER = "payments, no limit given", "payments, further schemes"
_KINDS = ("payments", NO_LIMIT, FURTHER, "journal", "beancount")


@dataclass(frozen=True)
class BookToAudit:
    path: Path
    settings: Settings


def build(setup: Setup) -> Suite:
    settings = Settings(embedding_model="spelling") if setup.small else Settings()
    arms = [
        Arm("crossfoot", _crossfoot, _KINDS),
        Arm("classic", _baseline(_classic), _KINDS),
        Arm("pyod", _baseline(lambda book, _: pyod_cases(book)), _KINDS),
        Arm("largest", _baseline(lambda book, _: largest_first(book)), _KINDS),
    ]
    model_arms = schemes_verdicts.arms(setup)
    parts = [(arms, _books(setup, settings)), (model_arms, schemes_verdicts.cases(setup))]
    cases = setup.wanted_cases(parts)
    return Suite(cases, arms + model_arms, floors={"found_in_100": 0.9, "found_in_50": 0.85})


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
            yield from _planted(setup.folder / name, setup.folder, seed, settings)


def _planted(source: Path, folder: Path, seed: int, settings: Settings) -> list[EvalCase]:
    target = folder / f"planted-{source.stem}-{seed}.csv"
    try:
        book = read([source])
    except ReadError as error:
        raise EvalError(str(error)) from error
    with book:
        if book.kind == "journal":
            journal = plant_in_journal(book, target, seed)
            closed = settings.model_copy(update={"period_end": journal.period_end})
            kind = "beancount" if journal.path.suffix == ".beancount" else "journal"
            return [_case(kind, BookToAudit(journal.path, closed), journal.schemes)]
        if not book.has("party", "date", "amount"):
            raise EvalError(f"{source}: planting needs a journal, or vendors, dates and amounts")
        usual = plant_in_payments(book, target, seed, schemes=SCHEMES)
        second = target.with_stem(f"further-{source.stem}-{seed}")
        further = plant_in_payments(book, second, seed, schemes=FURTHER_SCHEMES)
    mapped = settings.model_copy(update={"map": usual.options.roles})
    limited = mapped.model_copy(update={"approval_limit": [usual.approval_limit]})
    return [
        _case("payments", BookToAudit(target, limited), usual.schemes),
        _case(NO_LIMIT, BookToAudit(target, mapped), usual.schemes),
        _case(FURTHER, BookToAudit(second, limited), further.schemes),
    ]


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
    """Apart for each way of planting, so that no scheme counts twice in one figure."""
    usual = [outcome for outcome in outcomes if outcome.kind not in (NO_LIMIT, FURTHER)]
    rates = {f"found_in_{n}": proportion(_found(usual, n), len(usual)) for n in DEPTHS}
    for name, kind in (("no_limit_found_in_100", NO_LIMIT), ("further_found_in_100", FURTHER)):
        if own := [outcome for outcome in outcomes if outcome.kind == kind]:
            rates[name] = proportion(_found(own, 100), len(own))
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
        found = [" / ".join(str(_found(seen, n)) for n in sorted(DEPTHS)) for seen in of_arm]
        rows.append([kind, name, len(of_arm[0]), *found])
    return Table(
        title="Found in the first 25 / 50 / 100",
        columns=["Book", "Scheme", "Planted", *outcomes],
        rows=rows,
    )
