import pytest

from crossfoot.evals.books.company import write_company
from crossfoot.evals.books.lookalikes import INNOCENT
from crossfoot.evals.harness import EvalError, Record, Setup
from crossfoot.evals.runner import evaluate
from crossfoot.evals.suites import schemes, schemes_verdicts


def record(group, truth, value, arm="crossfoot"):
    fields = {"run": "", "case": "", "error": "", "seconds": 0, "tokens": 0}
    return Record(arm=arm, group=group, truth=truth, value=value, **fields)


def test_schemes_are_planted_in_the_users_own_file(tmp_path):
    write_company(tmp_path / "own.csv", size=1500, each=0)
    setup = Setup(tmp_path / "out", tmp_path / "own.csv", small=True, arms=("crossfoot", "largest"))
    metrics = evaluate("schemes", setup, print).scores.metrics
    assert metrics["crossfoot"]["found_in_100"].value > 0.85
    assert metrics["largest"]["found_in_100"].value < 0.6


def test_a_book_without_vendors_is_refused(tmp_path, file_from):
    with pytest.raises(EvalError, match="vendors, dates and amounts"):
        evaluate("schemes", Setup(tmp_path / "out", file_from("amount\n1\n2")), print)


def test_a_missing_answer_counts_as_nothing_found():
    truth = [{"name": "paid twice", "form": "", "lines": [7]}]
    records = [record("payments", truth, [[1]] * 30 + [[7]]), record("payments", truth, None)]
    rates = schemes.score(records).metrics["crossfoot"]
    assert [rates[f"found_in_{n}"].value for n in (25, 50, 100)] == [0, 0.5, 0.5]


def test_verdicts_are_scored_apart_for_lookalikes_and_schemes(tmp_path):
    cases = list(schemes_verdicts.cases(Setup(tmp_path, cases=4)))
    assert [case.truth["name"] == INNOCENT for case in cases] == [True, False, True, False]
    answers = [("explained", 0), ("explained", 1), ("not_reviewed", 2), ("explained", 0)]
    records = [
        record("verdicts", case.truth, {"verdict": verdict, "rejected": rejected}, "agent")
        for case, (verdict, rejected) in zip(cases, answers, strict=True)
    ]
    assert {name: m.value for name, m in schemes.score(records).metrics["agent"].items()} == {
        "lookalikes_explained": 0.5,
        "schemes_explained_away": 1,
        "failed_verification": 0.5,
        "verdict_given": 0.75,
    }


def test_the_model_arm_investigates_real_rows(tmp_path, script):
    model = script.Model()
    setup = Setup(tmp_path, model=model, cases=2, arms=("agent",))
    metrics = evaluate("schemes", setup, print).scores.metrics["agent"]
    assert metrics["missing_answers"].value == metrics["lookalikes_explained"].value == 0
    assert len(model.asked("conclude")) == 2
    assert INNOCENT not in str(model.requests)
