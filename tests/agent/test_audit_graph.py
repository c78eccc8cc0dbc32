import json
import subprocess
import sys
import threading

import pytest

from crossfoot.agent.llm.budget import Limits
from crossfoot.findings import Criteria


def text_of(request):
    return "\n".join(message["content"] for message in request.messages)


def test_with_no_model_the_standard_plan_runs_and_says_so(paid_twice, audit):
    result = audit(paid_twice)
    assert [finding.row_ids for finding in result.findings] == [[3, 2], [6, 5]]
    assert {(f.verdict, f.review) for f in result.findings} == {
        ("not_reviewed", "No model reviewed this finding.")
    }
    assert "duplicates" in result.plan[0] and "No model" in result.summary
    assert (result.model, result.problems) == (None, [])


def test_findings_cut_by_a_check_are_counted(paid_twice, audit):
    result = audit(paid_twice, criteria=Criteria(max_findings=1))
    assert (len(result.findings), result.left_out) == (1, 1)


def test_importing_the_agent_loads_no_heavy_library():
    code = "import sys, crossfoot.agent.graph, crossfoot.agent.llm.doctor; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "crossfoot.agent.graph" in loaded.split()
    assert not {"langgraph", "langchain_openai", "openai", "langsmith"} & set(loaded.split())


def test_a_verdict_rests_on_what_the_tools_returned(paid_twice, audit, script):
    said = script.verdict("suspicious", "Rows 3 and 2 pay 842.10; row 0 was 311.40.", [3, 2])
    model = script.Model(investigate=[script.call("history", row=3)], conclude=[said])
    result = audit(paid_twice, model)
    finding, checked = result.findings[0], audit(paid_twice).findings[0]
    assert (finding.id, finding.verdict, finding.confidence) == (checked.id, "suspicious", 0.8)
    assert finding.reasons == [
        *checked.reasons,
        "Review: Lines 5 and 4 pay 842.10; line 2 was 311.40.",
    ]
    assert [row.line for row in finding.cited] == [5, 4, 2]
    [step] = finding.steps
    assert "5 payments totalling 2,187.55" in step.result
    assert result.findings[1].verdict == "not_reviewed" and result.problems == []
    assert result.model.requests == len(model.requests) == 5
    assert result.model.input_tokens == 400


def test_tools_and_a_schema_are_never_in_one_request(paid_twice, audit, script):
    model = script.Model()
    audit(paid_twice, model)
    assert all(bool(request.tools) != bool(request.shape) for request in model.requests)


def test_an_explained_case_moves_down_with_its_reason(paid_twice, audit, script):
    said = script.verdict("explained", "The report was printed in two runs.", [2, 3])
    first, last = audit(paid_twice, script.Model(conclude=[said])).findings
    assert (first.row_ids, last.row_ids) == ([6, 5], [3, 2])
    assert (last.verdict, last.priority) == ("explained", "low")
    assert "two runs" in last.reasons[0]


def test_no_review_is_spent_on_a_cleared_finding(paid_twice, audit, script):
    result = audit(paid_twice, script.Model(), cleared=lambda finding: 3 in finding.row_ids)
    assert [finding.verdict for finding in result.findings] == ["not_reviewed", "unclear"]


def test_cases_are_reviewed_at_the_same_time_and_apart(paid_twice, audit, script):
    both = threading.Barrier(2, timeout=20)
    model = script.Model(investigate=lambda _: f"Waited {both.wait()}.")
    result = audit(paid_twice, model, review=2, limits=Limits(parallel=2))
    assert [finding.verdict for finding in result.findings] == ["unclear", "unclear"]
    for request in model.asked("investigate"):
        assert ("Alder" in text_of(request)) != ("Birch" in text_of(request))


def test_the_first_request_stays_small_on_a_wide_and_wordy_book(book_from, audit, script):
    extra = range(150)
    header = "date,vendor,invoice,amount,description," + ",".join(f"Field {n}" for n in extra)
    row = "Alder Printing,A-5671,842.10," + "word " * 900 + "," + ",".join(f"v{n}" for n in extra)
    book = book_from("\n".join([header, f"2025-03-03,{row}", f"2025-03-06,{row}"]))
    model = script.Model()
    audit(book, model, focus="printing " * 500)
    [request] = model.asked("investigate")
    assert len(json.dumps([request.messages, request.tools])) < 2_500 * 3.5


def test_the_plan_follows_the_focus_and_the_standard_checks_still_run(paid_twice, audit, script):
    step = {
        "check": "duplicates",
        "by": "vendor",
        "value": "Birch",
        "why": "Catering was asked for.",
    }
    model = script.Model(plan=[{"steps": [step]}])
    result = audit(paid_twice, model, focus="catering")
    assert "catering" in text_of(model.asked("plan")[0])
    assert result.plan[1] == "Run duplicates on vendor Birch. Catering was asked for."
    assert [f.id for f in result.findings] == [f.id for f in audit(paid_twice).findings]


def test_a_planned_slice_adds_what_the_whole_book_hid(paid_twice, audit, script):
    step = {"check": "duplicates", "by": "vendor", "value": "Birch", "why": "It was asked for."}
    model = script.Model(plan=[{"steps": [step]}])
    added = audit(paid_twice, model, criteria=Criteria(max_findings=1)).findings[1]
    assert added.row_ids == [6, 5] and added.priority != "high"
    assert "as planned" in added.reasons[-1]


def test_the_model_can_raise_a_finding_on_rows_that_it_saw(paid_twice, audit, script):
    seen = {"title": "Tyres, with no vehicle", "reason": "Row 8 is for 458.65.", "rows": [8]}
    unseen = {"title": "A large lunch", "reason": "It looks odd.", "rows": [4]}
    model = script.Model(
        investigate=[script.call("rows", ids=[8])],
        conclude=[script.verdict("unclear", new_findings=[seen, unseen])],
    )
    result = audit(paid_twice, model)
    [raised] = [finding for finding in result.findings if finding.checks == ["model"]]
    assert ([row.line for row in raised.rows], raised.reasons) == ([10], ["Line 10 is for 458.65."])
    assert len(result.findings) == 3 and "A large lunch" not in result.model_dump_json()


@pytest.mark.parametrize(("by", "value"), [("vendor", "Zebra"), ("month", "Zebra"), ("unit", "")])
def test_a_planned_slice_that_is_not_there_stays_in_the_trace(paid_twice, audit, script, by, value):
    step = {"check": "duplicates", "by": by, "value": value, "why": "Zebra looks odd."}
    result = audit(paid_twice, script.Model(plan=[{"steps": [step]}]))
    assert "did not allow it" in result.plan[1] and "Zebra" not in result.model_dump_json()


def test_steps_name_rows_by_their_lines(paid_twice, audit, script):
    query = "SELECT row_id, vendor FROM lines WHERE row_id = 8 LIMIT 50"
    calls = [script.call("rows", ids=[0, 1]), script.call("sql", query=query)]
    steps = audit(paid_twice, script.Model(investigate=calls)).findings[0].steps
    assert [step.arguments for step in steps] == [{"ids": "lines 2, 3"}, {"query": query}]
    assert steps[1].result == 'line 10: vendor="Cedar Garage"'
