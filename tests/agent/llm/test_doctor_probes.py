import pytest

from crossfoot.agent.llm.doctor import examine
from crossfoot.agent.llm.model import connect

HEALTHY = {
    "connection": {"content": "ready"},
    "tool calls": {"tool_calls": [{"name": "history", "arguments": {"vendor": "Alder Printing"}}]},
    "structured output": {"content": '{"vendor": "Alder Printing"}'},
    "token limit": {"content": "one, two", "finish": "length"},
}


def probes(model_server, answers):
    def answer(request):
        if "tools" in request:
            return answers["tool calls"]
        if "response_format" in request:
            return answers["structured output"]
        return answers["token limit" if "sixty" in str(request) else "connection"]

    model = connect("small", model_server(answer).url)
    model.backoff = 0
    return list(examine(model))


def test_a_healthy_server_passes_every_probe(model_server):
    assert {probe.name: probe.ok for probe in probes(model_server, HEALTHY)} == dict.fromkeys(
        HEALTHY, True
    )


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("connection", {"status": 401}, "OPENAI_API_KEY"),
        ("connection", {"status": 404}, "--model"),
        ("connection", {"content": ""}, "gateway"),
        ("tool calls", {"content": "I have no tools."}, "--enable-auto-tool-choice"),
        ("tool calls", {"status": 500, "error": "tools param requires a flag"}, "--jinja"),
        ("structured output", {"content": "Alder Printing"}, "json_schema"),
        (
            "token limit",
            {"content": "one, " * 60, "usage": {"completion_tokens": 120}},
            "ran to 120",
        ),
    ],
)
def test_each_failure_says_what_to_change(model_server, name, answer, advice):
    [failed] = [probe for probe in probes(model_server, HEALTHY | {name: answer}) if not probe.ok]
    assert failed.name == name and advice in failed.advice
