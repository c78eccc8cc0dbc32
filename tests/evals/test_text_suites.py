import pytest

from crossfoot.evals.books.company import write_company
from crossfoot.evals.books.messages import generate_messages
from crossfoot.evals.harness import Setup
from crossfoot.evals.runner import evaluate
from crossfoot.evals.suites import scams
from crossfoot.tools.checks.text.scam_messages.training import essence


def run(name, folder, **setup):
    return evaluate(name, Setup(folder, small="model" not in setup, **setup), lambda _: None)


def test_items_beats_the_published_recipe_and_keeps_its_plot(tmp_path):
    outcome = run("items", tmp_path)
    ours, theirs = (outcome.scores.metrics[arm] for arm in ("crossfoot", "pca"))
    assert outcome.shortfalls == []
    assert ours["precision"].value > 2 * theirs["precision"].value
    assert "PCA" in outcome.scores.plots[-1].title


def test_items_hybrid_spends_tokens_only_on_flags(tmp_path, script):
    model = script.Model(question=lambda _: {"out_of_place": True})
    write_company(data := tmp_path / "own.csv", size=1000, each=0)
    arms = ("model", "agent", "crossfoot_same_cases")
    metrics = run("items", tmp_path, data=data, model=model, cases=3, arms=arms).scores.metrics
    assert metrics["crossfoot_same_cases"]["precision"].value == 1
    assert metrics["model"]["precision"].value == pytest.approx(1 / 3)
    assert metrics["agent"]["precision"].value == 1
    assert len(model.asked("conclude")) == 1


def test_scams_agent_is_scored_and_a_missing_answer_is_wrong(tmp_path, script):
    model = script.Model(conclude=[script.verdict("suspicious"), "no", "json", "at", "all"])
    arms = ("agent", "crossfoot_same_cases")
    metrics = run("scams", tmp_path, model=model, cases=2, arms=arms).scores.metrics
    assert [metrics[arm]["cases"].value for arm in arms] == [2, 2]
    assert metrics["crossfoot_same_cases"]["accuracy"].value == 1
    assert metrics["agent"]["accuracy"].value == 0.5
    assert metrics["agent"]["missing_answers"].value == 1


def test_scams_meets_its_floor(tmp_path):
    assert run("scams", tmp_path).shortfalls == []


def test_no_message_of_another_set_is_both_learnt_from_and_tested(tmp_path):
    main, others = generate_messages(60, seed=1), generate_messages(200, seed=2)
    for name, messages in ((scams.MAIN_FILE, main), (scams.EXTRA_FILE, others + main)):
        rows = [f'{"scam" if scam else "ham"},"{text}"' for text, scam in messages]
        (tmp_path / name).write_text("\n".join(["label,message", *rows]), encoding="utf-8")
    folds = [case.given for case in scams.build(Setup(tmp_path, data=tmp_path, seeds=1)).cases]
    for fold in folds:
        assert fold.extra
        assert {essence(t) for t, _ in fold.extra}.isdisjoint(map(essence, fold.texts))
