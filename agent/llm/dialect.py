"""The ways in which OpenAI-compatible servers differ, learnt from what each refuses."""

import re
from typing import Any

from .messages import Message, Request

# A parameter that a server may refuse, and how its complaint names it.
COMPLAINTS = {
    "temperature": r"temperature",
    "max_tokens": r"max_completion_tokens|max_tokens\W+(is )?not supported",
    "stream_options": r"stream_options|include_usage",
    "item_counts": r"minItems|maxItems",
    "json_schema": r"response_format|json_schema",
    "json_object": r"response_format|json_object",
    "tools_with_reasoning": r"tools with reasoning_effort|reasoning_effort to \W?none",
    "no_reasoning_content": r"missing \W?reasoning_content|reasoning_content.{0,60}passed back",
    "turn_extras": r"(messages|assistant).{0,80}(unsupported|not permitted|unknown)"
    r"|(not permitted|unknown (name|field|parameter)).{0,80}messages",
}
TURN_FIELDS = ("role", "content", "tool_calls")


class Dialect:
    def __init__(self) -> None:
        self.refused: set[str] = set()

    def body(self, request: Request, stream: bool) -> dict[str, Any]:
        """Top-level fields of the request, which LangChain would otherwise rename or drop."""
        # Ollama silently ignores the newer name; OpenAI's reasoning models refuse the older aloud.
        limit = "max_completion_tokens" if "max_tokens" in self.refused else "max_tokens"
        body: dict[str, Any] = {limit: request.max_tokens}
        if "temperature" not in self.refused:
            body["temperature"] = 0
        if request.tools:
            body["tools"] = request.tools
        if request.tools and "tools_with_reasoning" in self.refused:
            body["reasoning_effort"] = "none"  # a conclusion has no tools, so it still reasons
        if stream and "stream_options" not in self.refused:
            body["stream_options"] = {"include_usage": True}
        if request.shape and "json_schema" not in self.refused:
            shape = _uncounted(request.shape) if "item_counts" in self.refused else request.shape
            schema = {"name": shape["title"], "strict": True, "schema": shape}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif request.shape and "json_object" not in self.refused:
            body["response_format"] = {"type": "json_object"}
        return body

    def turns(self, request: Request) -> list[Message]:
        return [
            self._own_turn(turn) if turn["role"] == "assistant" else turn
            for turn in request.messages
        ]

    def _own_turn(self, turn: Message) -> Message:
        if "turn_extras" in self.refused:  # as when a chat is resumed with another provider
            turn = {name: value for name, value in turn.items() if name in TURN_FIELDS}
        if "no_reasoning_content" in self.refused:  # a turn that is shown in brief has none
            turn = {"reasoning_content": ""} | turn
        return turn

    def learn(self, body: dict[str, Any], turns: list[Message], complaint: str) -> bool:
        """Whether the complaint is about something that later requests can do without."""
        own = [turn for turn in turns if turn["role"] == "assistant"]
        traits = {
            "item_counts": "maxItems" in str(body),
            "tools_with_reasoning": "tools" in body and "reasoning_effort" not in body,
            "no_reasoning_content": any("reasoning_content" not in turn for turn in own),
            "turn_extras": any(set(turn) - set(TURN_FIELDS) for turn in own),
        }
        sent = {*body, body.get("response_format", {}).get("type")}
        sent |= {name for name, holds in traits.items() if holds}
        for name, words in COMPLAINTS.items():
            if name in sent and re.search(words, complaint, re.IGNORECASE):
                self.refused.add(name)
                return True
        return False


def _uncounted(schema: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _uncounted(part) if isinstance(part, dict) else part
        for key, part in schema.items()
        if key not in ("minItems", "maxItems")
    }
