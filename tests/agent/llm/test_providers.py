"""Each provider's own demands, replayed on a loopback server in its own words."""

import json

import pytest

from crossfoot.agent.llm.budget import Limits
from crossfoot.agent.llm.doctor import examine
from crossfoot.agent.llm.messages import ModelFault, Request, user
from crossfoot.agent.llm.model import connect

HELLO = Request(purpose="test", messages=[user("Hello")], max_tokens=50)
SIGNATURE = {"extra_content": {"google": {"thought_signature": "c2lnbmVk"}}}
HISTORY = {"name": "history", "arguments": {"vendor": "Alder"}}


def refusal(words, **more):
    return {"status": 400, "error": words} | more


def own_turns(request):
    return [turn for turn in request["messages"] if turn["role"] == "assistant"]


def first_call(request, call=HISTORY, **more):
    if "tools" in request and not own_turns(request):
        return {"tool_calls": [call]} | more
    return None


def openai(request):
    if "tools" in request and request.get("reasoning_effort") != "none":
        return refusal(
            "Function tools with reasoning_effort are not supported for this model in "
            "/v1/chat/completions. To use function tools, use /v1/responses or set "
            "reasoning_effort to 'none'."
        )
    assert "tools" in request or "reasoning_effort" not in request
    return first_call(request)


def gemini(request):
    for turn in own_turns(request):
        if turn["tool_calls"][0].get("extra_content") != SIGNATURE["extra_content"]:
            return refusal("Function call is missing a thought_signature in functionCall parts.")
    return first_call(request, HISTORY | {"extras": SIGNATURE})


def deepseek(request):
    if any(turn.get("reasoning_content") != "Let me see." for turn in own_turns(request)):
        return refusal("The `reasoning_content` in the thinking mode must be passed back.")
    return first_call(request, extras={"reasoning_content": "Let me see."})


def takes_no_reasoning_back(request):
    if any("reasoning" in turn for turn in own_turns(request)):
        return refusal("'messages.2' : for 'role:assistant' property 'reasoning' is unsupported")
    return first_call(request, extras={"reasoning": "Let me see."})


PROVIDERS = [openai, gemini, deepseek, takes_no_reasoning_back]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_case_gets_through_a_whole_tool_round(paid_twice, audit, model_server, provider):
    result = audit(paid_twice, connect("m", model_server(provider).url))
    assert result.problems == [] and [step.tool for step in result.findings[0].steps] == ["history"]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_streamed_turn_goes_back_as_it_came(model_server, provider):
    model = connect("m", model_server(provider).url)
    request = HELLO.model_copy(update={"tools": [{"type": "function"}]})
    reply = model.ask(request, on_text=str)
    messages = [*request.messages, reply.message, reply.calls[0].answer("None.")]
    assert model.ask(request.model_copy(update={"messages": messages}), on_text=str).text


def test_doctor_fails_a_server_that_refuses_the_tools_result(model_server):
    server = model_server(lambda r: refusal("No such role") if own_turns(r) else first_call(r))
    probes = {probe.name: probe for probe in examine(connect("m", server.url))}
    assert not probes["tool calls"].ok and probes["tool calls"].advice.count("No such role") == 1


def test_a_turn_shown_in_brief_gets_the_reasoning_field_that_deepseek_demands(model_server):
    def answer(request):
        if "reasoning_content" not in own_turns(request)[0]:
            return refusal("Missing `reasoning_content` field in the assistant message")
        return {"content": "Hi"}

    messages = [user("Hello"), {"role": "assistant", "content": "Yes?"}, user("Hello")]
    request = Request(purpose="test", messages=messages)
    assert connect("m", model_server(answer).url).ask(request).text == "Hi"


def stream_of(*deltas, finish="stop"):
    choices = [{"index": 0, "delta": delta} for delta in deltas]
    choices += [{"index": 0, "delta": {}, "finish_reason": finish}] if finish else []
    events = [json.dumps({"choices": [choice]}) for choice in choices]
    return {"body": "".join(f"data: {event}\n\n" for event in events)}


def piece(arguments, name=None, **fields):
    return {"tool_calls": [fields | {"function": {"name": name, "arguments": arguments}}]}


@pytest.mark.parametrize(
    "deltas",
    [
        [piece("", "a", id="x", index=0), piece("", "b", id="y", index=1),
         piece('{"n": 1}', index=0), piece('{"n": 2}', index=1)],
        [piece('{"n"', "a", id="x"), piece(": 1}"), piece('{"n": 2}', "b", id="y")],
        [piece('{"n": 1}', "a", id="", index=0), piece('{"n": 2}', "b", id="", index=0)],
    ],
)  # fmt: skip
def test_streamed_calls_stay_apart_however_they_are_numbered(model_server, deltas):
    reply = connect("m", model_server([stream_of(*deltas)]).url).ask(HELLO, on_text=str)
    assert [(c.name, c.arguments) for c in reply.calls] == [("a", {"n": 1}), ("b", {"n": 2})]
    assert len({call.id for call in reply.calls}) == 2


def test_mistrals_thinking_parts_are_kept_but_not_shown(model_server):
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}]
    parts.append({"type": "text", "text": "Hi"})
    reply = connect("m", model_server([{"content": parts}]).url).ask(HELLO)
    assert (reply.text, reply.message["content"]) == ("Hi", parts)


@pytest.mark.parametrize(
    "cramped",
    [
        {"content": "H", "finish": "length", "extras": {"reasoning": "Let me think. " * 12}},
        {"content": "H", "finish": "length", "usage": {"total_tokens": 150}},
        refusal("Could not finish the message because max_tokens or model output limit was hit."),
        refusal("Failed to generate JSON.", code="json_validate_failed"),
    ],
)
def test_each_sign_of_too_little_room_brings_more(model_server, cramped):
    server = model_server(lambda sent: cramped if sent["max_tokens"] < 999 else {"content": "Hi"})
    model = connect("m", server.url)
    assert [model.ask(HELLO).text, model.ask(HELLO).text] == ["Hi", "Hi"]
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("count", "words", "is_cut"),
    [(2050, 3_000, True), (4098, 6_000, True), (2048, 3_000, True), (2050, 1_500, False)],
)
def test_a_prompt_that_ollama_cut_is_not_trusted(model_server, count, words, is_cut):
    server = model_server([{"content": "Fine", "usage": {"prompt_tokens": count}}])
    request = Request(purpose="test", messages=[user("word " * words)])
    if is_cut:
        with pytest.raises(ModelFault, match="cut the prompt"):
            connect("m", server.url).ask(request)
    else:
        assert connect("m", server.url).ask(request).text == "Fine"


def test_a_quota_by_the_minute_is_waited_out_and_remembered(model_server):
    budget, waits = Limits().for_case(), []
    budget.wait = waits.append
    server = model_server(lambda _: {"status": 429} if sum(waits) < 60 else {"content": "Hi"})
    model = connect("m", server.url)
    assert model.ask(HELLO, budget).text == "Hi"
    waits.clear()
    assert model.ask(HELLO, budget).text == "Hi" and len(server.requests) == 5 + 2


def test_geminis_wait_is_read_from_its_words(model_server):
    body = json.dumps([{"error": {"code": 429, "message": "Quota. Please retry in 34.5s."}}])
    budget, waits = Limits().for_case(), []
    budget.wait = waits.append
    connect("m", model_server([{"status": 429, "body": body}]).url).ask(HELLO, budget)
    assert sum(waits) == 34.5


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (refusal("Your organization must be verified."), "must be verified"),
        ({"status": 403, "error": "Country not supported"}, "Country not supported"),
        ({"content": "The first half", "finish": "content_filter"}, "content filter"),
        ({"extras": {"refusal": "I cannot assist."}}, "I cannot assist"),
    ],
)
@pytest.mark.parametrize("on_text", [None, str])
def test_a_refusal_gives_the_servers_reason(model_server, answer, words, on_text):
    with pytest.raises(ModelFault, match=words):
        connect("m", model_server([answer]).url).ask(HELLO, on_text=on_text)


def test_a_stream_that_just_stops_is_not_whole(model_server):
    server = model_server([stream_of({"content": "The first half"}, finish=None)])
    assert connect("m", server.url).ask(HELLO, on_text=str).cut_off


def test_a_streamed_answer_that_reasoning_cut_short_makes_room_for_the_next(model_server):
    server = model_server(
        [{"content": "H", "finish": "length", "extras": {"reasoning": "Hm, so."}}]
    )
    model = connect("m", server.url)
    assert model.ask(HELLO, on_text=str).cut_off and not model.ask(HELLO, on_text=str).cut_off
    assert [request["max_tokens"] for request in server.requests] == [50, 4_050]


def test_an_error_within_a_stream_is_read_like_any_other(model_server):
    event = json.dumps({"error": {"message": "Could not finish the message because max_tokens"}})
    server = model_server([{"body": f"data: {event}\n\n"}, {"content": "Hi"}])
    assert connect("m", server.url).ask(HELLO, on_text=str).text == "Hi"
    assert server.requests[1]["max_tokens"] == 4_050


def test_mistrals_refusal_of_a_parameter_is_understood(model_server):
    cause = {"loc": ["body", "stream_options"], "msg": "Extra inputs are not permitted"}
    refused = {"status": 422, "body": json.dumps({"message": {"detail": [cause]}})}
    server = model_server(lambda sent: refused if "stream_options" in sent else {"content": "Hi"})
    assert connect("m", server.url).ask(HELLO, on_text=str).text == "Hi"
