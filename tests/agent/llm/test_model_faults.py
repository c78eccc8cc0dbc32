import socket
import threading

import pytest

from crossfoot.agent.llm.budget import Limits
from crossfoot.agent.llm.messages import ModelFault, Request, user
from crossfoot.agent.llm.model import connect

KEY = "sk-test-0123456789abcdef"
HELLO = Request(purpose="test", messages=[user("Hello")], max_tokens=50)


def model_at(url, **options):
    model = connect("small", url, KEY, **options)
    model.backoff = 0
    return model


def test_a_whole_audit_over_the_wire(paid_twice, audit, model_server):
    call = {"tool_calls": [{"name": "history", "arguments": {"vendor": "Alder"}}]}
    server = model_server([None, None, call])
    result = audit(paid_twice, model_at(server.url))
    assert (result.findings[0].verdict, result.problems) == ("unclear", [])
    assert "Posters" in server.requests[3]["messages"][-1]["content"]
    assert (result.model.input_tokens, result.model.output_tokens) == (600, 60)
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert all("max_tokens" in r and "max_completion_tokens" not in r for r in server.requests)


@pytest.mark.parametrize(
    "answer",
    [
        {"content": ""},
        {"content": None, "finish": "length"},
        {"content": '{"reasons": ["It wa', "finish": "length"},
        {"content": "I cannot help with that."},
        {"content": '{"verdict": "fraud"}'},
        {"tool_calls": [{"name": "history", "arguments": {"row": 3}}]},
        {"tool_calls": [{"name": "delete_everything", "arguments": {}}]},
        {"tool_calls": [{"name": "sql", "raw": "{not json"}]},
        {"body": "<html>Gateway</html>"},
        {"body": '{"choices": []}'},
        {"status": 400},
        {"status": 429},
        {"status": 503},
    ],
    ids=str,
)
def test_no_fault_loses_a_finding(paid_twice, audit, model_server, answer):
    server = model_server(lambda _: answer)
    result = audit(paid_twice, model_at(server.url), review=2)
    checked = audit(paid_twice).findings
    assert [(f.id, f.reasons) for f in result.findings] == [(f.id, f.reasons) for f in checked]
    assert all(finding.review.startswith("Not reviewed: ") for finding in result.findings)
    assert "not reviewed" in result.problems[-1]
    assert result.model.requests == len(server.requests) <= 3 * 12


def test_a_dead_server_is_given_up_on_once(paid_twice, audit):
    with socket.socket() as bound_but_deaf:
        bound_but_deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{bound_but_deaf.getsockname()[1]}/v1"
        result = audit(paid_twice, model_at(url), review=2)
    assert result.problems[-1] == "2 of 2 cases not reviewed: 127.0.0.1 could not be reached."
    assert result.model.requests == 4


def test_a_bad_key_is_tried_once_and_written_nowhere(paid_twice, audit, model_server, tmp_path):
    server = model_server(lambda _: {"status": 401, "error": f"Incorrect API key: {KEY}"})
    result = audit(paid_twice, model_at(server.url), review=2, folder=tmp_path / "out")
    assert len(server.requests) == 1 and "refused the API key" in result.problems[0]
    saved = "".join(path.read_text() for path in (tmp_path / "out").rglob("*.jsonl"))
    assert "Incorrect API key" in saved and KEY not in saved + result.model_dump_json()


def test_a_busy_server_is_retried_after_the_wait_that_it_asks_for(model_server):
    busy = {"status": 429, "headers": {"Retry-After": "7"}}
    server = model_server([busy, {"status": 500}, {"status": 502}, {"content": "Hi"}])
    budget, waits = Limits().for_case(), []
    budget.wait = waits.append
    assert connect("small", server.url).ask(HELLO, budget).text == "Hi"
    assert [wait for wait in waits if wait] == [7, 0.5, 1] and budget.requests == 4


def test_a_stalled_server_is_not_waited_for(model_server):
    release = threading.Event()
    server = model_server(lambda _: release.wait(30) and None)
    with pytest.raises(ModelFault, match=r"no reply in 0\.2 seconds"):
        model_at(server.url, timeout=0.2).ask(HELLO)
    release.set()


def test_a_reasoning_model_gets_its_own_parameters_and_room_to_think(model_server):
    def answer(request):
        if "max_tokens" in request:
            return {"status": 400, "error": "Use 'max_completion_tokens' instead."}
        if "temperature" in request:
            return {"status": 400, "error": "Unsupported value: 'temperature' does not support 0"}
        if request["max_completion_tokens"] < 2_000:
            return {"content": "", "finish": "length"}
        return {"content": "<think>Hmm.</think>Hi"}

    server = model_server(answer)
    model = model_at(server.url)
    assert [model.ask(HELLO).text, model.ask(HELLO).text] == ["Hi", "Hi"]
    assert len(server.requests) == 4 + 1


@pytest.mark.parametrize("refused", ["maxItems", "json_schema", "response_format"])
def test_a_server_may_refuse_part_of_structured_output(paid_twice, audit, model_server, refused):
    fenced = """```json
    {"notes": [], "summary": "Fine.", "reasons": ["No more is known."], "rows": [],
     "verdict": "unclear", "probability": 0.5, "next_step": "Ask."}```"""
    complaint = {"status": 400, "error": f"{refused} is not supported"}
    server = model_server(lambda sent: complaint if refused in str(sent) else {"content": fenced})
    result = audit(paid_twice, model_at(server.url))
    assert (result.findings[0].verdict, result.problems) == ("unclear", [])


def test_text_streams_without_the_thinking(model_server):
    call = {"name": "rows", "arguments": {"ids": [1]}}
    server = model_server(
        [{"status": 503}, {"content": "<think>Hm.</think>Let me look.", "tool_calls": [call]}]
    )
    pieces = []
    reply = model_at(server.url).ask(HELLO, on_text=pieces.append)
    assert len(pieces) > 1 and "".join(pieces) == reply.text == "Let me look."
    assert (reply.calls[0].arguments, reply.input_tokens) == ({"ids": [1]}, 100)


def test_rows_go_to_the_named_host_alone(paid_twice, audit, model_server, monkeypatch):
    other = model_server()
    for name in ("LANGSMITH_ENDPOINT", "OPENAI_API_BASE", "OPENAI_PROXY", "HTTP_PROXY"):
        monkeypatch.setenv(name, other.url)
    for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "LANGCHAIN_TRACING"):
        monkeypatch.setenv(name, "true")
    monkeypatch.setenv("LANGSMITH_API_KEY", "left-over")
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    server = model_server([{"status": 307, "headers": {"Location": other.url}}])
    assert "redirects" in audit(paid_twice, model_at(server.url)).problems[0]
    assert audit(paid_twice, model_at(server.url)).problems == []

    from langchain_core.tracers.langchain import wait_for_all_tracers

    wait_for_all_tracers()
    assert other.requests == []


@pytest.mark.parametrize("url", ["localhost:11434", "ftp://localhost/v1", "http://localhost:x/v1"])
def test_an_address_that_is_no_url_is_refused_at_once(url):
    with pytest.raises(ModelFault, match="must look like"):
        connect("small", url)
