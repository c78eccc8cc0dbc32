"""The ways in which OpenAI-compatible servers differ, learnt from what each refuses."""

import re
from typing import Any

from .messages import Request

# A parameter that a server may refuse, and how its complaint names it.
COMPLAINTS = {
    "temperature": r"temperature",
    "max_tokens": r"max_completion_tokens|max_tokens\W+(is )?not supported",
    "stream_options": r"stream_options|include_usage",
    "item_counts": r"minItems|maxItems",
    "json_schema": r"response_format|json_schema",
    "json_object": r"response_format|json_object",
}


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
        if stream and "stream_options" not in self.refused:
            body["stream_options"] = {"include_usage": True}
        if request.shape and "json_schema" not in self.refused:
            shape = _uncounted(request.shape) if "item_counts" in self.refused else request.shape
            schema = {"name": shape["title"], "strict": True, "schema": shape}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif request.shape and "json_object" not in self.refused:
            body["response_format"] = {"type": "json_object"}
        return body

    def learn(self, body: dict[str, Any], complaint: str) -> bool:
        """Whether the complaint is about a parameter that later requests can do without."""
        sent = {*body, body.get("response_format", {}).get("type")}
        if "maxItems" in str(body):
            sent.add("item_counts")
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
