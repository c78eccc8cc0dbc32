"""What a server's error means, and what it said."""

import re
from typing import Any

from .messages import FaultKind

# OpenAI's and Groq's ways to say that reasoning used up the token limit.
NEEDS_ROOM = re.compile(r"could not finish the message|json_validate_failed", re.IGNORECASE)
WAIT_IN_WORDS = re.compile(r"(?:retry|try again) (?:in|after) (\d+(?:\.\d+)?) ?s", re.IGNORECASE)


def server_words(body: Any) -> str:
    """Gemini wraps its error in a list, and Mistral names the cause `detail`."""
    if isinstance(body, list) and len(body) == 1:
        return server_words(body[0])
    if isinstance(body, dict):
        for name in ("error", "message", "detail", "msg"):
            if body.get(name):
                where = f" at {'.'.join(map(str, body['loc']))}" if "loc" in body else ""
                return server_words(body[name]) + where
    return str(body)


def meaning(status: int, words: str, model: str) -> tuple[FaultKind, str]:
    if status in (401, 403) or re.search(r"API key not valid|valid API key", words):
        return "key", "refused the API key"
    if status == 402 or "insufficient_quota" in words:
        return "key", "says that the account has no credit"
    if status in (404, 405):
        return "address", f"has no model {model} at this address"
    if status < 400:
        return "address", "redirects to another address"
    if status == 429:
        return "quota", "limits how often it may be asked"
    if status in (408, 409) or status >= 500:
        return "busy", "failed" if status >= 500 else "is too busy"
    if NEEDS_ROOM.search(words):
        return "room", "ran out of tokens"
    if re.search(r"context.(length|window|size)", words):
        return "refused", "says that the request exceeds the model's context"
    return "refused", "refused the request"


def wait_asked(retry_after: str, words: str) -> float:
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after):
        return float(retry_after)
    return float(match[1]) if (match := WAIT_IN_WORDS.search(words)) else 0
