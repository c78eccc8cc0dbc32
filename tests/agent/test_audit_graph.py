import json
import subprocess
import sys
import threading

from crossfoot.agent.case.verdicts import ranked
from crossfoot.agent.direct import Case, investigate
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


def test_an_audit_with_no_model_loads_no_model_library(paid_twice_file):
    code = (
        "import sys; from crossfoot.api import audit; "
        "audit(sys.argv[1], only='duplicates'); print(*sys.modules)"
    )
    command = [sys.executable, "-c", code, paid_twice_file]
    loaded = subprocess.run(command, capture_output=True, text=True).stdout.split()
    assert "crossfoot.agent.graph" in loaded
    assert not {"langgraph", "langchain_openai", "openai", "langsmith"} & set(loaded)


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
    assert result.model.requests == len(model.requests) == 6
    assert result.model.input_tokens == 500


def test_tools_and_a_schema_are_never_in_one_request(paid_twice, audit, script):
    model = script.Model()
    audit(paid_twice, model)
    assert all(bool(request.tools) != bool(request.shape) for request in model.requests)


def test_an_explained_case_moves_down_with_what_code_proved(book_from, payments, audit, script):
    said = script.verdict("explained", "One stands.", claims=[script.claim("refunded", [7])])
    refund = "2025-03-25,Alder Printing,C-9034,-842.10,Credit"
    in_two = payments.replace(refund, refund.replace("842.10", "800.00"))
    book = book_from(in_two.replace("Cedar Garage,G-7745,458.65", "Alder Printing,C-9051,-42.10"))
    said["claims"][0]["rows"] = [7, 8]
    model = script.Model(investigate=[script.call("history", row=3)], conclude=[said])
    first, last = audit(book, model).findings
    assert (first.row_ids, last.row_ids) == ([6, 5], [3, 2])
    assert (last.verdict, last.priority) == ("explained", "low")
    assert last.reasons[:2] == [
        "Verified: The vendor credited 842.10 in lines 9, 10.",
        "Review: One stands.",
    ]


def test_probably_fine_sinks_within_its_priority_and_no_further(paid_twice, audit):
    finding = audit(paid_twice).findings[0]
    listed = [("high", "unclear", 0.05), ("high", "not_reviewed", None), ("high", "unclear", 0.6),
              ("medium", "not_reviewed", None), ("medium", "suspicious", 0.99)]  # fmt: skip
    findings = [
        finding.model_copy(update={"id": at, "priority": p, "verdict": v, "probability": chance})
        for at, (p, v, chance) in enumerate(listed)
    ]
    assert [finding.id for finding in ranked(findings, Criteria())] == [2, 1, 0, 4, 3]


def test_a_low_probability_alone_lowers_no_priority(paid_twice, audit, script):
    checked = audit(paid_twice).findings[0]
    model = script.Model(conclude=[script.verdict("unclear", probability=0.01)])
    [judged] = [f for f in audit(paid_twice, model).findings if f.id == checked.id]
    assert (judged.priority, judged.probability) == (checked.priority, 0.01)


def test_the_closing_thought_reaches_the_conclusion_but_is_no_evidence(paid_twice, audit, script):
    said = script.verdict("unclear", "It cost 7,319.55.")
    model = script.Model(investigate=["I reckon 7,319.55."], conclude=[said, said])
    assert audit(paid_twice, model).findings[0].verdict == "not_reviewed"
    assert "I reckon" in text_of(model.asked("conclude")[0])


def test_prompts_fit_the_book_and_name_only_tools_on_offer(book_from, paid_twice, script):
    journal = book_from(
        "entry,date,account,debit,credit\n1,2025-03-13,Rent,900,\n1,2025-03-13,Bank,,900", "j.csv"
    )
    for book, tools, wanted, unwanted in [
        (paid_twice, None, "Paid twice", "entry's other lines"),
        (journal, None, "entry's other lines", "Paid twice"),
        (journal, ["rows"], "Call rows", "history"),
    ]:
        model = script.Model()
        investigate(model, book, Case([0]), tools)
        instructions = model.requests[0].messages[0]["content"]
        assert wanted in instructions and unwanted not in instructions and "[if" not in instructions


def test_no_review_is_spent_on_a_cleared_finding(paid_twice, audit, script):
    result = audit(paid_twice, script.Model(), cleared=lambda finding: 3 in finding.row_ids)
    verdicts = {finding.row_ids[0]: finding.verdict for finding in result.findings}
    assert verdicts == {3: "not_reviewed", 6: "unclear"}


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


def test_steps_name_rows_by_their_lines(paid_twice, audit, script):
    query = "SELECT row_id, vendor FROM lines WHERE row_id = 8 LIMIT 50"
    calls = [script.call("rows", ids=[0, 1]), script.call("sql", query=query)]
    steps = audit(paid_twice, script.Model(investigate=calls)).findings[0].steps
    assert [step.arguments for step in steps] == [{"ids": "lines 2, 3"}, {"query": query}]
    assert steps[1].result == 'line 10: vendor="Cedar Garage"'
