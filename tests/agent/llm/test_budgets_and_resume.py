import itertools
import json
import os
import signal
import threading

import pytest

from crossfoot.agent.case import investigation
from crossfoot.agent.llm.budget import Limits
from crossfoot.agent.llm.messages import ModelFault


def test_a_model_that_never_stops_looking_is_made_to_conclude(paid_twice, audit, script):
    rows = itertools.count()
    model = script.Model(investigate=lambda _: script.call("rows", ids=[next(rows)]))
    result = audit(paid_twice, model, limits=Limits(case_requests=5))
    assert result.findings[0].verdict == "unclear"
    assert len(model.asked("investigate") + model.asked("conclude")) <= 5


def test_a_loop_is_cut_short_and_reported(paid_twice, audit, script):
    model = script.Model(investigate=lambda _: script.call("history", row=3))
    result = audit(paid_twice, model)
    assert len(model.asked("investigate")) == 3 and "repeating" in result.problems[0]


def test_wrong_arguments_are_not_tried_for_ever(paid_twice, audit, script):
    rows = itertools.count()
    model = script.Model(investigate=lambda _: script.call("rows", number=next(rows)))
    result = audit(paid_twice, model)
    assert len(model.asked("investigate")) == 2 and "misusing" in result.problems[0]


def test_a_slip_that_the_model_corrects_is_no_problem(paid_twice, audit, script):
    calls = [script.call("histroy"), script.call("history", row=3), script.call("history", row=3)]
    result = audit(paid_twice, script.Model(investigate=calls))
    assert len(result.findings[0].steps) == 1 and result.problems == []


def test_retries_count_against_a_case(paid_twice, audit, script):
    model = script.Model(conclude=lambda _: ModelFault("busy", "busy"))
    result = audit(paid_twice, model, limits=Limits(case_requests=4))
    assert len(model.asked("investigate") + model.asked("conclude")) == 4
    assert "limit of 4 requests" in result.findings[0].review


@pytest.mark.parametrize(
    ("limits", "verdicts", "words"),
    [
        (Limits(run_requests=4, parallel=1), ["unclear", "not_reviewed"], "run reached its limit"),
        (Limits(run_tokens=400, parallel=1), ["unclear", "not_reviewed"], "limit of 400 tokens"),
        (Limits(case_tokens=100), ["not_reviewed"] * 2, "case reached its limit of 100 tokens"),
        (Limits(case_seconds=0), ["not_reviewed"] * 2, "case reached its limit of 0 seconds"),
        (Limits(run_seconds=0), ["not_reviewed"] * 2, "run reached its limit of 0 seconds"),
    ],
)
def test_each_limit_ends_the_review_by_name(paid_twice, audit, script, limits, verdicts, words):
    model = script.Model()
    result = audit(paid_twice, model, review=2, limits=limits)
    assert [finding.verdict for finding in result.findings] == verdicts
    assert words in result.findings[1].review
    assert result.model.requests == len(model.requests) <= limits.run_requests


def looking(script, name="scripted"):
    def investigate(request):
        return script.call("history", row=3) if len(request.messages) == 2 else "Done."

    return script.Model(name, investigate=investigate)


def test_the_trace_holds_every_prompt_call_and_result(paid_twice, audit, script, tmp_path):
    finding = audit(paid_twice, looking(script), folder=tmp_path).findings[0]
    lines = (tmp_path / "trace" / f"{finding.id}.jsonl").read_text().splitlines()
    events = [json.loads(line) for line in lines]
    assert [event["event"] for event in events] == (
        ["start", "request", "reply", "tool", "request", "reply", "request", "reply", "finished"]
    )
    assert "842.10" in events[1]["messages"][1]["content"] and "Posters" in events[3]["result"]


def test_a_rerun_pays_nothing_even_after_a_torn_write(paid_twice, audit, script, tmp_path):
    first = audit(paid_twice, looking(script), folder=tmp_path)
    for path in (tmp_path / "trace").glob("*.jsonl"):
        path.write_text(path.read_text() + '{"event": "rep')
    model = looking(script)
    again = audit(paid_twice, model, folder=tmp_path)
    assert model.requests == [] and again.model.requests == 0
    assert (again.findings, again.summary) == (first.findings, first.summary)


@pytest.mark.parametrize("changed", ["evidence", "prompt", "model"])
def test_a_verdict_is_not_reused_after_a_change(
    book_from, unrefunded_payments, audit, script, tmp_path, monkeypatch, changed
):
    audit(book_from(unrefunded_payments), looking(script), folder=tmp_path)
    if changed == "evidence":  # a row that only a tool showed
        unrefunded_payments = unrefunded_payments.replace("Posters", "Banners")
    if changed == "prompt":
        load = investigation.prompt_for
        monkeypatch.setattr(investigation, "prompt_for", lambda *given: load(*given) + " Be brief.")
    model = looking(script, "other" if changed == "model" else "scripted")
    audit(book_from(unrefunded_payments), model, folder=tmp_path)
    assert len(model.asked("conclude")) == 1


def test_a_higher_cap_pays_only_for_the_new_case(paid_twice, audit, script, tmp_path):
    audit(paid_twice, script.Model(), folder=tmp_path)
    model = script.Model()
    result = audit(paid_twice, model, folder=tmp_path, review=2)
    assert [request.purpose for request in model.requests] == ["investigate", "conclude", "summary"]
    assert [finding.verdict for finding in result.findings] == ["unclear", "unclear"]


def test_a_case_that_the_server_broke_off_goes_on_from_there(paid_twice, audit, script, tmp_path):
    failing = looking(script)
    failing.script["conclude"] = lambda _: ModelFault("unreachable", "down")
    audit(paid_twice, failing, folder=tmp_path)
    model = script.Model(conclude=[script.verdict("suspicious", "Row 0 was 311.40.")])
    finding = audit(paid_twice, model, folder=tmp_path).findings[0]
    assert (finding.verdict, len(finding.steps)) == ("suspicious", 1)
    assert model.asked("investigate") == []


def test_damaged_checkpoints_cost_no_verdict(paid_twice, audit, script, tmp_path):
    (tmp_path / "trace").mkdir()
    (tmp_path / "trace" / "checkpoints.sqlite").write_text("not a database " * 99)
    result = audit(paid_twice, script.Model(), folder=tmp_path)
    assert result.findings[0].verdict == "unclear" and "checkpoints.sqlite" in result.problems[0]


def test_no_user_turn_follows_a_tools_even_at_the_limit(paid_twice, audit, script):
    rows = itertools.count()
    model = script.Model(investigate=lambda _: script.call("rows", ids=[next(rows)]))
    audit(paid_twice, model)
    messages = model.asked("investigate")[-1].messages
    assert [turn["role"] for turn in messages[2:]] == ["assistant", "tool"] * 5
    assert "Call no more tools" in messages[-1]["content"]


def test_a_failed_case_gets_a_fresh_try(paid_twice, audit, script, tmp_path):
    audit(paid_twice, script.Model(conclude=lambda _: "Nonsense"), folder=tmp_path)
    assert audit(paid_twice, script.Model(), folder=tmp_path).findings[0].verdict == "unclear"


def test_ctrl_c_stops_a_stalled_case_and_keeps_the_finished(paid_twice, audit, script, tmp_path):
    release = threading.Event()

    def stall_on_the_second_case(request):
        if "Birch" in request.messages[1]["content"]:
            os.kill(os.getpid(), signal.SIGINT)
            release.wait(60)
        return "Done."

    options = {"review": 2, "folder": tmp_path, "limits": Limits(parallel=1)}
    interrupted = script.Model(investigate=stall_on_the_second_case)
    with pytest.raises(KeyboardInterrupt):
        audit(paid_twice, interrupted, **options)
    release.set()
    assert len(interrupted.asked("conclude")) == 1
    model = script.Model()
    result = audit(paid_twice, model, **options)
    assert [finding.verdict for finding in result.findings] == ["unclear", "unclear"]
    assert len(model.asked("conclude")) == 1


def test_a_trace_that_cannot_be_saved_costs_no_verdict(paid_twice, audit, script, tmp_path):
    (tmp_path / "trace").write_text("a file is in the way")
    result = audit(paid_twice, script.Model(), folder=tmp_path)
    assert result.findings[0].verdict == "unclear"
    assert result.problems[0].startswith("The trace could not be saved")
