"""Scam messages under 5-fold cross-validation, and transfer to other collections."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ...agent import direct
from ...agent.llm.model import Model
from ...findings import Criteria
from ...ledger import Book, ReadError, ReadOptions, read_frame
from ...tools import ToolError, find_tool
from ...tools.checks.text.scam_messages.scores import THRESHOLD, scam_scores
from ...tools.checks.text.scam_messages.training import Labelled, essence, fit, read_labelled
from ..baselines import word_classifiers
from ..books.messages import generate_messages
from ..frames import in_frame_order
from ..harness import Answer, Arm, EvalCase, EvalError, Setup, Suite
from .scams_scoring import MAIN, score

__all__ = ["build", "score"]

FOLDS = 5
MAIN_FILE = "bangla_english_523.csv"
EXTRA_FILE = "sms_phishing_5971.csv"  # the shipped weights learn from this one too
OTHER_FILES = (EXTRA_FILE, "uci_sms.tsv", "banglabarta.csv")


@dataclass(frozen=True)
class Fold:
    training: Labelled
    extra: Labelled  # everyday SMS and more scams, none of them among `texts`
    texts: list[str]


def build(setup: Setup) -> Suite:
    def baseline(name: str, classify: Callable[[Labelled, Sequence[str]], Any]) -> Arm:
        return Arm(name, lambda fold: _answer(classify(fold.training, fold.texts)), ("fold",))

    main, others = _sets(setup.data)
    arms = [
        Arm("crossfoot", _crossfoot, ("fold",)),
        baseline("logistic", word_classifiers.logistic),
        baseline("svm", word_classifiers.svm),
        baseline("ensemble", word_classifiers.ensemble),
        baseline("majority", lambda known, texts: [np.mean([s for _, s in known])] * len(texts)),
    ]
    if EXTRA_FILE in others:
        arms.append(Arm("svm_same_data", _svm_on_both, ("fold",)))
    if not setup.small:
        arms.append(baseline("transformer", word_classifiers.transformer))
    singly = _message_arms(setup.model) if setup.model else []
    seeds = range(setup.seeds or (1 if setup.small else 5))
    parts = [
        (arms, chain.from_iterable(_folds(main, others, seed) for seed in seeds)),
        (singly, islice(_messages(main, others, setup.folder), setup.cases or 100)),
    ]
    return Suite(setup.wanted_cases(parts), arms + singly, floors={"accuracy": 0.88})


def _message_arms(model: Model) -> list[Arm]:
    return [
        Arm("crossfoot_same_cases", lambda given: _by_score(*given), ("message",)),
        Arm("agent", lambda given: _agent(model, *given), ("message",), uses_model=True),
    ]


def _sets(data: Path | None) -> tuple[Labelled, dict[str, Labelled]]:
    """The set to cross-validate, and the others without any message seen in an earlier one."""
    if data is None:
        return generate_messages(), {}
    if data.is_dir() and not (data / MAIN_FILE).exists():
        raise EvalError(f"{data} has no {MAIN_FILE}; name one file of labelled messages instead")
    try:
        main = read_labelled(data / MAIN_FILE if data.is_dir() else data)
        raw = {name: read_labelled(data / name) for name in OTHER_FILES if (data / name).exists()}
    except (ReadError, ToolError) as error:
        raise EvalError(str(error)) from error
    if min(sum(scam == side for _, scam in main) for side in (True, False)) < 2 * FOLDS:
        raise EvalError(f"{data}: cross-validation needs {2 * FOLDS} messages of each kind")
    seen = {essence(text) for text, _ in main}
    others: dict[str, Labelled] = {}
    for name, messages in raw.items():
        new = {key: each for each in messages if (key := essence(each[0])) not in seen}
        others[name] = list(new.values())
        seen |= new.keys()
    return main, others


def _folds(main: Labelled, others: dict[str, Labelled], seed: int) -> Iterator[EvalCase]:
    """With the first seed, each fold is also tested on a fifth of every other set."""
    from sklearn.model_selection import StratifiedKFold

    labels = [scam for _, scam in main]
    splits = StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(labels, labels)
    for number, (training, testing) in enumerate(splits):
        tested = [(MAIN, *main[at]) for at in testing]
        for name, messages in others.items() if seed == 0 else ():
            tested += [(name, *each) for each in messages[number::FOLDS]]
        extra = [each for at, each in enumerate(others.get(EXTRA_FILE, [])) if at % FOLDS != number]
        fold = Fold([main[at] for at in training], extra, [text for _, text, _ in tested])
        truth = {
            "seed": seed,
            "sets": [name for name, _, _ in tested],
            "languages": [_language(text) for text in fold.texts],
            "labels": [scam for _, _, scam in tested],
        }
        yield EvalCase(f"seed {seed}, fold {number}", fold, truth, "fold")


def _messages(main: Labelled, others: dict[str, Labelled], folder: Path) -> Iterator[EvalCase]:
    """Scams and honest messages in turn, each with weights that never saw it."""
    for number, case in enumerate(_folds(main, others, 0)):
        weights = folder / f"fold-{number}.npz"
        fit([case.given.training, case.given.extra]).save(weights)
        order = np.random.default_rng(0).permutation(case.truth["sets"].count(MAIN))
        sides = [[at for at in order if case.truth["labels"][at] == s] for s in (True, False)]
        for at in (at for pair in zip(*sides, strict=False) for at in pair):
            given = (case.given.texts[at], Criteria(scam_weights=weights))
            yield EvalCase(
                f"fold {number}, message {at}", given, case.truth["labels"][at], "message"
            )


def _language(text: str) -> str:
    if not re.search("[\u0985-\u09b9]", text):
        return "English"
    return "mixed" if re.search("[A-Za-z]", text) else "Bangla"


def _answer(scores: Any, **more: object) -> Answer:
    return Answer({"scores": np.round(scores, 5).tolist(), **more})


def _crossfoot(fold: Fold) -> Answer:
    """As a user would: train, save the weights, and score a book of messages with them."""
    model = fit([fold.training, fold.extra])
    with TemporaryDirectory() as folder:
        model.save(weights := Path(folder, "weights.npz"))
        scores = _scores(fold.texts, weights)
    flagged = [text for text, p in zip(fold.texts[:100], scores, strict=False) if p >= THRESHOLD]
    return _answer(scores, terms=Counter(term for text in flagged for term in model.terms(text, 3)))


def _svm_on_both(fold: Fold) -> Answer:
    return _answer(word_classifiers.svm([*fold.training, *fold.extra], fold.texts))


def _book_of(texts: list[str]) -> Book:
    from pandas import DataFrame

    return read_frame(DataFrame({"text": texts}), ReadOptions(roles={"text": ["text"]}))


def _scores(texts: list[str], weights: Path | None) -> Any:
    with _book_of(texts) as book:
        return in_frame_order(book, scam_scores(book, weights))


def _by_score(text: str, criteria: Criteria) -> Answer:
    return Answer(float(_scores([text], criteria.scam_weights)[0]))


def _agent(model: Model, text: str, criteria: Criteria) -> Answer:
    scams = find_tool("scams")
    with _book_of([text]) as book:
        notes = scams.run(book, criteria, {"message": text}).notes
        case = direct.Case([0], "Is this message a scam?", notes, scams.innocent_explanation)
        judged = direct.investigate(model, book, case, ["scams"], criteria)
    return Answer(judged.probability, judged.tokens, judged.fault)
