"""Test a model for what an audit needs of it, and say what to change. No ledger data is sent."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pydantic import BaseModel

from ...prompts import prompt
from .budget import Limits
from .conversation import Conversations
from .messages import FaultKind, ModelFault, Request, user
from .model import Model
from .schemas import argument_schema

SMALL_LIMIT = 16
ADVICE: dict[FaultKind, str] = {
    "key": "Check OPENAI_API_KEY, and the account that it belongs to.",
    "address": "Check --model (on Azure, the deployment's name), and that the URL ends in /v1.",
    "unreachable": "Start the server, or correct --base-url or OPENAI_BASE_URL.",
    "timeout": "Raise --timeout, or use a smaller model.",
    "quota": "Try again later, raise the account's rate limit, or set CROSSFOOT_PARALLEL=1.",
    "busy": "Check that the URL ends in /v1, and read the server's log or try again later.",
}
FOR_TOOLS = (
    "Use a model that was trained to call tools. Start vLLM with --enable-auto-tool-choice and "
    "--tool-call-parser, and llama.cpp with --jinja."
)
FOR_STRUCTURE = "Use a server that supports response_format with json_schema, or a stronger model."
FOR_EMPTY = (
    "A reasoning model may be spending every token on thought: lower its effort on the server. "
    "A gateway may be dropping the request's fields: try the model's own endpoint."
)


@dataclass(frozen=True)
class Probe:
    name: str
    ok: bool
    advice: str = ""  # what went wrong and what to change, or a remark on a probe that passed


class Vendor(BaseModel):
    vendor: str


def examine(model: Model) -> Iterator[Probe]:
    """Each probe as it finishes. Without a connection there is no point in the others."""
    first = _probe("connection", _connection, model, FOR_EMPTY)
    yield first
    if first.ok:
        yield _probe("tool calls", _tool_calls, model, FOR_TOOLS)
        yield _probe("structured output", _structured_output, model, FOR_STRUCTURE)
        yield _probe("token limit", _token_limit, model, "Set a limit on the server or gateway.")


def _probe(name: str, test: Callable[[Model], str], model: Model, advice: str) -> Probe:
    try:
        return Probe(name, True, test(model))
    except ModelFault as fault:
        detail = fault.detail.rstrip(".")
        cause = str(fault) if detail in str(fault) else f"{fault}: {detail}"
        is_this_feature = fault.kind == "busy" and name != "connection"  # llama.cpp answers 500
        remedy = advice if is_this_feature else ADVICE.get(fault.kind, advice)
        return Probe(name, False, f"{cause}. {remedy}")


def _connection(model: Model) -> str:
    request = Request(purpose="doctor", messages=[user(prompt("doctor_greeting"))], max_tokens=50)
    if model.ask(request).is_empty:
        raise ModelFault("reply", "the reply was empty")
    room = model.room_to_think
    return f"The model thinks first, so it gets {room:,} more tokens a reply." if room else ""


def _tool_calls(model: Model) -> str:
    function = {
        "name": "history",
        "description": "Show the payments to a vendor.",
        "parameters": argument_schema(Vendor),
    }
    request = Request(
        purpose="doctor",
        messages=[user(prompt("doctor_tool"))],
        tools=[{"type": "function", "function": function}],
        max_tokens=150,
    )
    reply = model.ask(request)
    calls = reply.calls
    if not any(call.name == "history" and "vendor" in (call.arguments or {}) for call in calls):
        raise ModelFault("reply", "the tool call was malformed" if calls else "no tool was called")
    # Many servers accept a first call, and refuse only the turn that brings its result.
    answers = [call.answer(prompt("doctor_result")) for call in calls]
    messages = [*request.messages, reply.message, *answers]
    if model.ask(request.model_copy(update={"messages": messages})).is_empty:
        raise ModelFault("reply", "the reply to the tool's result was empty")
    return ""


def _structured_output(model: Model) -> str:
    conversation = Conversations(model, Limits()).start("doctor")
    conversation.structured("doctor", [user(prompt("doctor_json"))], Vendor, max_tokens=100)
    return ""


def _token_limit(model: Model) -> str:
    request = Request(
        purpose="doctor", messages=[user(prompt("doctor_limit"))], max_tokens=SMALL_LIMIT
    )
    reply = model.ask(request)
    allowed = SMALL_LIMIT + model.room_to_think
    used = max(reply.output_tokens, len(reply.text) // 8)
    if used > 2 * allowed:
        raise ModelFault("reply", f"a reply limited to {allowed} tokens ran to {used} or more")
    return ""
