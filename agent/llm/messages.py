"""What is sent to a model and what comes back, as plain data."""

import json
from collections.abc import Callable
from typing import Any, Literal

from pydantic import BaseModel

Message = dict[str, Any]  # as in OpenAI's Chat Completions
OnText = Callable[[str], None]


def system(text: str) -> Message:
    return {"role": "system", "content": text}


def user(text: str) -> Message:
    return {"role": "user", "content": text}


class Request(BaseModel, frozen=True):
    """Give `tools` or `shape`, not both: some servers then skip the tools and invent an answer."""

    purpose: str  # such as "survey" or "conclude"; for the trace, and never sent
    messages: list[Message]
    tools: list[dict[str, Any]] = []
    shape: dict[str, Any] | None = None  # the JSON Schema of a structured reply
    max_tokens: int = 500


class Call(BaseModel, frozen=True):
    id: str
    name: str
    arguments: dict[str, Any] | None  # None when they were not a JSON object
    extras: Message = {}  # the provider's own fields, which it wants back

    def answer(self, text: str) -> Message:
        return {"role": "tool", "tool_call_id": self.id, "content": text}


class Reply(BaseModel, frozen=True):
    text: str = ""
    calls: list[Call] = []
    extras: Message = {}  # as a call's, with the content too where it held more than the text
    cut_off: bool = False  # by the token limit
    input_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0

    @property
    def is_empty(self) -> bool:
        return not self.text.strip() and not self.calls

    @property
    def message(self) -> Message:
        """The turn as it came. Each call needs its `answer` after it."""
        calls = [
            {
                "id": call.id,
                "type": "function",
                # Servers parse these again, and refuse a history with broken JSON in it.
                "function": {"name": call.name, "arguments": json.dumps(call.arguments or {})},
            }
            | call.extras
            for call in self.calls
        ]
        turn: Message = {"role": "assistant", "content": self.text} | self.extras
        return turn | {"tool_calls": calls} if calls else turn


FaultKind = Literal[
    "key",  # refused, or out of credit
    "address",  # no such model or endpoint
    "unreachable",
    "quota",  # 429
    "room",  # the token limit was too low for any answer
    "busy",  # 5xx, or an answer that is not a chat completion
    "timeout",
    "dialect",  # a parameter was refused, and the next request will do without it
    "refused",
    "reply",  # the model answered, but not usably
    "budget",
]


class ModelFault(Exception):
    """The model gave no usable answer. The message is one line, fit for a report."""

    def __init__(self, kind: FaultKind, message: str, *, detail: str = "", wait: float = 0):
        super().__init__(message)
        self.kind: FaultKind = kind
        self.detail = detail  # the server's own words, with any key removed
        self.wait = wait  # seconds, as the server asked
