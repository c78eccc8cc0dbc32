"""An assistant's turn as servers write it, whole or in a stream of pieces."""

import json
import re
from typing import Any

from .messages import Call, Message

THINKING = re.compile(r"\A\s*<think>.*?(</think>|\Z)\s*", re.DOTALL)
REASONING_FIELDS = ("reasoning", "reasoning_content")  # Ollama's and Groq's; DeepSeek's


def add_piece(turn: Message, piece: Message) -> None:
    for name, value in piece.items():
        if name == "tool_calls":
            for part in value or []:
                _add_to_call(turn.setdefault(name, []), part)
        elif name == "content" and list in (type(value), type(turn.get(name))):
            turn[name] = _parts(turn.get(name)) + _parts(value)
        elif isinstance(value, str | list) and name != "role" and turn.get(name):
            turn[name] += value
        elif value is not None:
            turn[name] = value


def _add_to_call(calls: list[Message], part: Message) -> None:
    """Gemini gives every call the same index or none, so a new id or name starts a new call."""
    function = part.get("function") or {}
    call = next((c for c in reversed(calls) if part.get("index") in (None, c.get("index"))), None)
    if part.get("id"):
        is_new = call is None or part["id"] != call.get("id")
    else:
        is_new = bool(call and function.get("name") and _arguments(call))
    if call is None or is_new:
        call = {"function": {"name": "", "arguments": ""}}
        calls.append(call)
    call |= {name: value for name, value in part.items() if name != "function" and value != ""
             and value is not None}  # fmt: skip
    call["function"]["name"] = function.get("name") or call["function"]["name"]
    call["function"]["arguments"] += function.get("arguments") or ""


def answer_in(turn: Message) -> str:
    return THINKING.sub("", _text(turn)).encode(errors="replace").decode()


def thought_in(turn: Message) -> int:
    """How many characters of the turn are reasoning."""
    aside = [turn.get(name) or "" for name in REASONING_FIELDS]
    aside += [str(part.get("thinking", "")) for part in _parts(turn.get("content"))]  # Mistral's
    return sum(map(len, aside)) + len(_text(turn)) - len(answer_in(turn))


def calls_in(turn: Message) -> list[Call]:
    return [
        Call(
            id=call.get("id") or f"call{number:05}",  # Mistral wants nine letters or digits
            name=call["function"].get("name") or "unnamed",
            arguments=_arguments(call),
            extras=extras_in(call, "id", "index", "type", "function"),
        )
        for number, call in enumerate(turn.get("tool_calls") or [])
    ]


def extras_in(part: Message, *usual: str) -> Message:
    return {name: value for name, value in part.items() if name not in usual and value}


def _arguments(call: Message) -> dict[str, Any] | None:
    written = call["function"].get("arguments") or {}
    try:
        arguments = json.loads(written, strict=False) if isinstance(written, str) else written
    except ValueError:
        return None
    return arguments if isinstance(arguments, dict) else None


def _parts(content: Any) -> list[Message]:
    if isinstance(content, list):
        return content
    return [{"type": "text", "text": content}] if content else []


def _text(turn: Message) -> str:
    return "".join(part.get("text", "") for part in _parts(turn.get("content")))
