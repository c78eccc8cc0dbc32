import json

from crossfoot.evals.harness import Setup
from crossfoot.evals.runner import evaluate


def test_grades_are_labelled_as_model_judged_and_survive_a_rescore(tmp_path, script):
    grades = {"specific": True, "faithful": True, "compared": False, "neutral": True}
    judge = script.Model("judge", question=lambda _: grades)
    setup = Setup(tmp_path, model=script.Model(), judge=judge, cases=2, arms=("agent",))
    evaluate("schemes", setup, print)
    evaluate("schemes", Setup(tmp_path), print, rescore=True)
    summary = json.loads((tmp_path / "summary.json").read_text())
    agent = summary["arms"]["agent"]
    assert (summary["model"], summary["judge"]) == (setup.model.name, "judge")
    assert (agent["model_judged_specific"], agent["model_judged_compared"]) == (1, 0)
    assert "The rows show it." in judge.requests[0].messages[-1]["content"]
