"""One request to an OpenAI-compatible server, through langchain-openai."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from .dialect import Dialect
from .messages import Call, FaultKind, ModelFault, Reply, Request
from .privacy import forbid_tracing, is_this_machine, without_secrets

OPENAI = "https://api.openai.com/v1"
THINKING = re.compile(r"\A\s*<think>.*?(</think>|\Z)\s*", re.DOTALL)
SHORTEST_REAL_KEY = 12  # a local server takes any word for a key, and a reply may use that word
SMALL_CONTEXTS = (2048, 4096, 8192)


class Endpoint:
    def __init__(self, model: str, base_url: str | None, api_key: str | None, timeout: float):
        try:
            self._url = url = urlsplit((base_url or OPENAI).strip())
            if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
                raise ValueError
        except ValueError:
            example = "http://localhost:11434/v1"
            raise ModelFault("address", f"the base URL must look like {example}") from None
        self.host: str = url.hostname
        self.address = url.netloc.rpartition("@")[2] + url.path.rstrip("/")
        self.dialect = Dialect()
        self._model, self._timeout, self._key = model, timeout, (api_key or "").strip()
        self._secrets = [self._key, url.password or "", *dict(parse_qsl(url.query)).values()]

    def send(self, request: Request, stream: bool) -> Iterator[str | Reply]:
        if not self._key and self.address == "api.openai.com/v1":
            raise ModelFault("key", "OPENAI_API_KEY is not set, and no other endpoint is named")
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelFault("key", "OPENAI_API_KEY holds characters that no key has")
        try:
            _ = self._chat  # made now, so that its slow imports do not count against the timeout
        except Exception as error:
            cause = f"the proxy or certificate settings are wrong ({type(error).__name__})"
            raise ModelFault("address", cause) from None
        return self._exchange(request, stream)

    def _exchange(self, request: Request, stream: bool) -> Iterator[str | Reply]:
        body = self.dialect.body(request, stream)
        options = {"extra_body": body} | ({"tools": request.tools} if request.tools else {})
        try:
            if stream:
                message = yield from self._stream(request, options)
            else:
                message = self._chat.invoke(request.messages, **options)
            reply = without_secrets(
                _reply(message).model_dump_json(), self._secrets, SHORTEST_REAL_KEY
            )
        except Exception as error:  # a server can answer anything, and the client then raises it
            raise self._fault(error, body) from None
        yield _whole(request, Reply.model_validate_json(reply))

    def _stream(self, request: Request, options: dict[str, Any]) -> Any:
        whole, shown = None, 0
        for chunk in self._chat.stream(request.messages, **options):
            whole = chunk if whole is None else whole + chunk
            text = THINKING.sub("", whole.text)
            if len(text) > shown and not "<think>".startswith(text.lstrip()):
                yield text[shown:]
                shown = len(text)
        return whole

    @cached_property
    def _chat(self) -> Any:
        forbid_tracing()
        import openai
        from langchain_openai import ChatOpenAI
        from pydantic import SecretStr

        # A redirect or a needless proxy would take rows to a host that the user was not told of.
        client = openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=not is_this_machine(self.host)
        )
        return ChatOpenAI(
            model=self._model,
            base_url=self._url._replace(query="", fragment="").geturl(),
            default_query=dict(parse_qsl(self._url.query)),
            api_key=SecretStr(self._key or "none"),
            timeout=self._timeout + 1,
            max_retries=0,
            http_client=client,
            http_socket_options=(),
            openai_proxy=None,
            use_responses_api=False,
            stream_usage=False,
        )

    def _fault(self, error: Exception, body: dict[str, Any]) -> ModelFault:
        import openai

        said: Any = getattr(error, "body", None) or error.__cause__ or error
        said = said.get("message", said) if isinstance(said, dict) else said
        words = " ".join(without_secrets(str(said), self._secrets).split())
        detail = "".join(filter(str.isprintable, words))[:400]
        if isinstance(error, openai.APITimeoutError):
            return ModelFault("timeout", f"{self.host} gave no reply in {self._timeout:g} seconds")
        if isinstance(error, openai.APIConnectionError):
            return ModelFault("unreachable", f"{self.host} could not be reached", detail=detail)
        if not isinstance(error, openai.APIStatusError):
            return ModelFault("busy", f"{self.host} sent a malformed reply", detail=detail)
        kind, what = self._meaning(error.status_code, f"{error.code} {error.param} {words}", body)
        wait = error.response.headers.get("retry-after", "")
        return ModelFault(
            kind,
            f"{self.host} {what} (HTTP {error.status_code})",
            detail=detail,
            wait=float(wait) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", wait) else 0,
        )

    def _meaning(self, status: int, words: str, body: dict[str, Any]) -> tuple[FaultKind, str]:
        if status in (401, 403):
            return "key", "refused the API key"
        if status == 402 or "insufficient_quota" in words:
            return "key", "says that the account has no credit"
        if status in (404, 405):
            return "address", f"has no model {self._model} at this address"
        if status < 400:
            return "address", "redirects to another address"
        if status in (408, 409, 429):
            return "busy", "is too busy"
        if status >= 500:
            return "busy", "failed"
        if re.search(r"context.(length|window|size)", words):
            return "refused", "says that the request exceeds the model's context"
        return "dialect" if self.dialect.learn(body, words) else "refused", "refused the request"


def _reply(message: Any) -> Reply:
    usage = message.usage_metadata or {}
    cut_off = message.response_metadata.get("finish_reason") == "length"
    text = THINKING.sub("", message.text)
    calls = [
        Call(
            id=call["id"] or f"call{number:05}",
            name=call["name"] or "unnamed",
            arguments=call["args"] if isinstance(call["args"], dict) else None,
        )
        for number, call in enumerate(message.tool_calls + message.invalid_tool_calls)
    ]
    return Reply(
        text=text.encode(errors="replace").decode(),
        calls=[] if cut_off else calls,  # LangChain completes half a call by guessing
        cut_off=cut_off,
        input_tokens=usage.get("input_tokens", 0),
        output_tokens=usage.get("output_tokens", 0),
        reasoning_tokens=usage.get("output_token_details", {}).get("reasoning")
        or (len(message.text) - len(text)) // 4,
    )


def _whole(request: Request, reply: Reply) -> Reply:
    """Ollama cuts a long prompt to its context. The only sign is a count of exactly that size."""
    size = reply.input_tokens
    if size in SMALL_CONTEXTS and len(str(request.messages)) > 2 * size:
        raise ModelFault("refused", f"the server cut the prompt to its context of {size:,} tokens")
    return reply
