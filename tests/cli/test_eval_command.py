import json
from pathlib import Path

from crossfoot.cli import benchmark, evaluate
from crossfoot.evals import runner
from crossfoot.evals.benchmark import run


def test_run_that_lost_its_model_says_why_and_resumes(crossfoot, model_server):
    server = model_server([None, None, {"status": 401, "error": "Bad key"}])
    command = ["eval", "scams", "--arm", "agent", "--cases", 2, "--out", "out"]
    command += ["--model", "small", "--base-url", server.url]
    lost = crossfoot(*command)
    assert lost.exit_code == 3
    assert "1 answer could not be had" in lost.stderr
    assert crossfoot(*command).exit_code == 0
    assert len(server.requests) == 5

    rescored = crossfoot("eval", "scams", "--rescore", "--out", "out", "--model", "another")
    summary = json.loads(Path("out/summary.json").read_text())
    assert (summary["model"], summary["arms"]["agent"]["missing_answers"]) == ("small", 0)
    assert "will be sent" not in rescored.stderr


def test_commands_offer_every_suite_and_benchmark():
    assert ("offline", "real", *runner.OFFLINE) == evaluate.SUITES
    assert tuple(run.PARTS) == benchmark.PARTS
