"""Private purchases planted among a vendor's items, with delivery charges as decoys."""

from functools import cache, partial
from itertools import count, islice
from pathlib import Path

from ...api import Session, Settings
from ...ledger import ReadError, read
from ...tools.embeddings.embedding import SPELLING
from ..baselines.vendor_pca import vendor_pca
from ..books.company import write_company
from ..books.item_planter import DECOY, PRIVATE, plant_items
from ..harness import Answer, Arm, EvalCase, EvalError, Plot, Record, Scores, Setup, Suite
from ..stats import Estimate, proportion
from . import items_verdicts
from .items_verdicts import Planted

DEPTH = 50


def build(setup: Setup) -> Suite:
    arms = [Arm("crossfoot", _crossfoot, ("book",)), Arm("pca", _pca, ("book",))]
    row_arms = items_verdicts.arms(setup.model) if setup.model else []
    source = setup.data or setup.folder / "company.csv"
    if not setup.data:
        write_company(source, size=3000 if setup.small else 30_000, each=0)
    planted = cache(partial(_planted, source, setup))
    seeds = range(setup.seeds or (1 if setup.small else 5))
    books = (EvalCase(book.path.name, book, truth, "book") for book, truth in map(planted, seeds))
    rows = (case for seed in count() for case in items_verdicts.cases(*planted(seed), seed))
    cases = setup.wanted_cases([(arms, books), (row_arms, islice(rows, setup.cases or 60))])
    return Suite(cases, arms + row_arms, floors={"recall_in_50": 0.8, "decoys_passed": 0.85})


def _planted(source: Path, setup: Setup, seed: int) -> tuple[Planted, dict[str, list[int]]]:
    target = setup.folder / f"planted-{seed}.csv"
    try:
        book = read([source])
    except ReadError as error:
        raise EvalError(str(error)) from error
    with book:
        if not book.has("vendor", "date", "amount", "description"):
            raise EvalError(f"{source}: planting needs vendors, dates, amounts and descriptions")
        schemes, options = plant_items(book, target, seed)
    if not schemes:
        raise EvalError(f"{source}: no vendor has enough rows to plant anything among")
    model = SPELLING if setup.small else Settings().embedding_model
    settings = Settings(map=options.roles, only=["items"], embedding_model=model)
    truth = {name: [s.lines[0] for s in schemes if s.name == name] for name in (PRIVATE, DECOY)}
    return Planted(target, settings), truth


def _crossfoot(given: Planted) -> Answer:
    with Session(given.path, given.settings) as session:
        audit = session.audit
    if failed := [run.reason for run in audit.checks if run.status == "failed"]:
        return Answer(None, fault=RuntimeError(failed[0]))
    return Answer({"flags": [[row.line for row in found.rows] for found in audit.findings]})


def _pca(given: Planted) -> Answer:
    with read([given.path], given.settings.read_options) as book:
        found = vendor_pca(book, given.settings.embedding_model)
    return Answer({"flags": [[line] for line in found.lines], "plane": found.plane})


def score(records: list[Record]) -> Scores:
    by_arm: dict[str, list[Record]] = {}
    for record in records:
        if record.group == "book":
            by_arm.setdefault(record.arm, []).append(record)
    metrics = {arm: _rates(own) for arm, own in by_arm.items()}
    verdicts, tables = items_verdicts.score(records)
    notes = [
        "`crossfoot` and `pca` rank whole books. Every flag on a row that was not planted counts "
        "against precision, though the book's own rows may deserve some."
    ]
    if verdicts:
        notes.append(
            "The other arms judge the same single rows, a third each planted, decoy and untouched, "
            "so their precision is not comparable with a whole book's. `agent` is the hybrid: it "
            "investigates what `items` flags, and keeps the flag unless it explains the row."
        )
    return Scores(metrics | verdicts, tables, _plots(by_arm), notes)


def _flags(record: Record) -> list[list[int]]:
    return record.value["flags"] if record.value else []


def _found(records: list[Record], name: str, depth: int | None = None) -> int:
    return sum(
        len({line for flag in _flags(r)[:depth] for line in flag} & set(r.truth[name]))
        for r in records
    )


def _rates(records: list[Record]) -> dict[str, Estimate]:
    planted, decoys = (sum(len(r.truth[name]) for r in records) for name in (PRIVATE, DECOY))
    flags = sum(len(_flags(record)) for record in records)
    return {
        f"recall_in_{DEPTH}": proportion(_found(records, PRIVATE, DEPTH), planted),
        "precision": proportion(_found(records, PRIVATE), flags),
        "recall": proportion(_found(records, PRIVATE), planted),
        "decoys_passed": proportion(decoys - _found(records, DECOY), decoys),
        "flags_per_book": Estimate(flags / len(records)),
    }


def _plots(by_arm: dict[str, list[Record]]) -> list[Plot]:
    depths = range(1, 101)
    curves = {
        arm: (depths, [_found(own, PRIVATE, depth) / len(own) for depth in depths])
        for arm, own in by_arm.items()
    }
    plots: list[Plot] = []
    if curves:
        plots.append(Plot("Private purchases found", "Flags read", "Found per book", {**curves}))
    if record := next((each for each in by_arm.get("pca", []) if _flags(each)), None):
        flagged = {flag[0] for flag in _flags(record)}
        plane = record.value["plane"]
        sides = {
            "not flagged": [point for point in plane if point[0] not in flagged],
            "flagged": [point for point in plane if point[0] in flagged],
        }
        lines = {name: ([p[1] for p in side], [p[2] for p in side]) for name, side in sides.items()}
        title = "The vendor with the worst PCA reconstruction"
        plots.append(Plot(title, "First component", "Second component", {**lines}, "."))
    return plots
