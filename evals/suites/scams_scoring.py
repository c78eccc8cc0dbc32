"""Score the `scams` suite from its log."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from ...findings import Table
from ..harness import Plot, Record, Scores
from ..stats import Estimate, mean_rate, proportion

MAIN = "cross-validated"


class Guess(NamedTuple):
    seed: int
    source: str
    language: str
    scam: bool
    score: float

    @property
    def flagged(self) -> bool:
        return self.score >= 0.5


def score(records: list[Record]) -> Scores:
    guesses: dict[str, list[Guess]] = {}
    for record in records:
        guesses.setdefault(record.arm, []).extend(_guesses(record))
    main = {arm: [g for g in own if g.source == MAIN] for arm, own in guesses.items()}
    tables = [_confusion(main), _by_language(main), _transfer(guesses), _terms(records)]
    curves = {arm: _curve(own) for arm, own in main.items() if arm != "majority"}
    return Scores(
        {arm: _metrics(own) for arm, own in main.items()},
        [table for table in tables if table.rows],
        [Plot("Precision and recall, first seed", "Recall", "Precision", curves)],
        [
            "Figures are means over seeds, whose folds share their messages: the intervals show "
            "the luck of the split, not of the sample. A missing answer counts as wrong.",
            "`crossfoot` is retrained in each fold. Where the folder has the SMS phishing set, it "
            "and `svm_same_data` also learn from four fifths of that. `transformer` is logistic "
            "regression on a frozen multilingual MiniLM. `agent` and `crossfoot_same_cases` see "
            "one balanced sample.",
        ],
    )


def _guesses(record: Record) -> list[Guess]:
    truth = record.truth
    if record.group == "message":
        return [Guess(0, MAIN, "", truth, 1 - truth if record.value is None else record.value)]
    scores = record.value["scores"] if record.value else [1 - scam for scam in truth["labels"]]
    columns = zip(truth["sets"], truth["languages"], truth["labels"], scores, strict=True)
    return [Guess(truth["seed"], *each) for each in columns]


def _accuracy(guesses: list[Guess]) -> Estimate:
    return proportion(sum(guess.flagged == guess.scam for guess in guesses), len(guesses))


def _metrics(guesses: list[Guess]) -> dict[str, Estimate]:
    from sklearn.metrics import average_precision_score, f1_score

    seeds = [[g for g in guesses if g.seed == seed] for seed in sorted({g.seed for g in guesses})]
    f1 = [f1_score([g.scam for g in s], [g.flagged for g in s], average="macro") for s in seeds]
    area = [average_precision_score([g.scam for g in s], [g.score for g in s]) for s in seeds]
    accuracies = [_accuracy(seed) for seed in seeds]
    return {
        "accuracy": mean_rate([a.value for a in accuracies]) if seeds[1:] else accuracies[0],
        "macro_f1": mean_rate([float(value) for value in f1]),
        "average_precision": mean_rate([float(value) for value in area]),
    }


def _curve(guesses: list[Guess]) -> tuple[Any, Any]:
    from sklearn.metrics import precision_recall_curve

    first = [guess for guess in guesses if guess.seed == 0]
    precision, recall, _ = precision_recall_curve([g.scam for g in first], [g.score for g in first])
    return recall, precision


def _confusion(main: dict[str, list[Guess]]) -> Table:
    cells = [(True, True), (True, False), (False, True), (False, False)]
    rows: list[list[object]] = []
    for arm, own in main.items():
        counts = Counter((g.scam, g.flagged) for g in own if g.seed == 0)
        rows.append([arm, *(counts[cell] for cell in cells)])
    columns = ["Arm", "Scams caught", "Scams missed", "False alarms", "Honest passed"]
    return Table(title="Confusion matrices, first seed", columns=columns, rows=rows)


def _by_language(main: dict[str, list[Guess]]) -> Table:
    languages = sorted({g.language for own in main.values() for g in own} - {""})
    rows: list[list[object]] = [
        [arm, *(f"{_accuracy([g for g in own if g.language == x]).value:.3f}" for x in languages)]
        for arm, own in main.items()
        if own[0].language
    ]
    return Table(title="Accuracy by language", columns=["Arm", *languages], rows=rows)


def _transfer(guesses: dict[str, list[Guess]]) -> Table:
    rows: list[list[object]] = []
    for source in sorted({g.source for own in guesses.values() for g in own} - {MAIN}):
        for arm, own in guesses.items():
            if tested := [guess for guess in own if guess.source == source]:
                rates = (_flagged(g for g in tested if g.scam == side) for side in (True, False))
                rows.append([source, arm, len(tested), *rates])
    columns = ["Set", "Arm", "Messages", "Scams caught", "False alarms"]
    return Table(title="Transfer, with repeats removed", columns=columns, rows=rows)


def _flagged(guesses: Iterable[Guess]) -> str:
    flags = [guess.flagged for guess in guesses]
    return str(proportion(sum(flags), len(flags)))


def _terms(records: list[Record]) -> Table:
    terms: Counter[str] = Counter()
    for record in records:
        if record.arm == "crossfoot" and record.value and record.truth["seed"] == 0:
            terms.update(record.value["terms"])
    rows: list[list[object]] = [list(each) for each in terms.most_common(15)]
    return Table(
        title="Terms that weighed most for crossfoot", columns=["Term", "Messages"], rows=rows
    )
