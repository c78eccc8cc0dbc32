"""One request to an OpenAI-compatible server, through langchain-openai."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from ..text import clip, one_line
from .dialect import Dialect
from .messages import Message, ModelFault, Reply, Request
from .privacy import forbid_tracing, is_this_machine, without_secrets
from .refusals import NEEDS_ROOM, meaning, server_words, wait_asked
from .turns import add_piece, answer_in, calls_in, extras_in, thought_in

OPENAI = "https://api.openai.com/v1"
SHORTEST_REAL_KEY = 12  # a local server takes any word for a key, and a reply may use that word
SMALL_CONTEXTS = (2048, 4096, 8192)
DENSEST_TEXT = 2.3  # characters to a token, in a table of figures
BROKEN_OFF = ("error", "insufficient_system_resource")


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
        from .verbatim import TURN

        body, turns = self.dialect.body(request, stream), self.dialect.turns(request)
        try:
            if stream:
                message, turn = yield from self._stream(body, turns)
            else:
                message = self._chat.invoke([], turns=turns, extra_body=body)
                turn = message.additional_kwargs[TURN]
            written = _reply(message, turn, stream).model_dump_json()
        except Exception as error:  # a server can answer anything, and the client then raises it
            raise self._fault(error, body, turns) from None
        self._require_whole_answer(str(message.response_metadata.get("finish_reason")), turn)
        reply = without_secrets(written, self._secrets, SHORTEST_REAL_KEY)
        yield _with_whole_prompt(request, Reply.model_validate_json(reply))

    def _stream(self, body: dict[str, Any], turns: list[Message]) -> Any:
        from .verbatim import TURN

        whole, shown = None, 0
        turn: Message = {}
        for chunk in self._chat.stream([], turns=turns, extra_body=body):
            for piece in chunk.additional_kwargs.pop(TURN, ()):
                add_piece(turn, piece)
            whole = chunk if whole is None else whole + chunk
            text = answer_in(turn)
            if len(text) > shown and not "<think>".startswith(text.lstrip()):
                yield text[shown:]
                shown = len(text)
        return whole, turn

    def _require_whole_answer(self, ending: str, turn: Message) -> None:
        if turn.get("refusal"):
            raise ModelFault("refused", f"the model refused: {self._safe(turn['refusal'])}")
        if ending.startswith("content_filter"):
            raise ModelFault("refused", f"{self.host} stopped the answer with its content filter")
        if ending in BROKEN_OFF:
            raise ModelFault("busy", f"{self.host} broke off its answer")

    def _safe(self, said: object) -> str:
        return clip(one_line(without_secrets(server_words(said), self._secrets)), 400)

    @cached_property
    def _chat(self) -> Any:
        forbid_tracing()
        import openai
        from pydantic import SecretStr

        from .verbatim import VerbatimChat

        # A redirect or a needless proxy would take rows to a host that the user was not told of.
        client = openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=not is_this_machine(self.host)
        )
        return VerbatimChat(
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

    def _fault(self, error: Exception, body: dict[str, Any], turns: list[Message]) -> ModelFault:
        import openai

        detail = self._safe(getattr(error, "body", None) or error.__cause__ or error)
        if isinstance(error, openai.APITimeoutError):
            return ModelFault("timeout", f"{self.host} gave no reply in {self._timeout:g} seconds")
        if isinstance(error, openai.APIConnectionError):
            return ModelFault("unreachable", f"{self.host} could not be reached", detail=detail)
        if not isinstance(error, openai.APIStatusError):
            if isinstance(error, openai.APIError) and error.body:  # in the middle of a stream
                kind = "room" if NEEDS_ROOM.search(f"{error.code} {detail}") else "busy"
                return ModelFault(kind, f"{self.host} broke off: {detail}", detail=detail)
            return ModelFault("busy", f"{self.host} sent a malformed reply", detail=detail)
        status, words = error.status_code, f"{error.code} {error.param} {detail}"
        kind, what = meaning(status, words, self._model)
        if kind == "refused" and self.dialect.learn(body, turns, words):
            kind = "dialect"
        # A refused key is often quoted back in part, and a proxy's error is a page of markup.
        reason = "" if status == 401 or detail.startswith("<") else f": {detail.rstrip('.')}"
        wait = wait_asked(error.response.headers.get("retry-after", ""), words)
        message = f"{self.host} {what} (HTTP {status}){reason if error.body else ''}"
        return ModelFault(kind, message, detail=detail, wait=wait)


def _reply(message: Any, turn: Message, streamed: bool) -> Reply:
    usage, ending = message.usage_metadata or {}, message.response_metadata.get("finish_reason")
    text, calls = answer_in(turn), calls_in(turn)
    cut_off = ending in ("length", "model_length") or (streamed and not ending and not calls)
    sent, written = usage.get("input_tokens", 0), usage.get("output_tokens", 0)
    unlisted = max(usage.get("total_tokens", 0) - sent - written, 0)  # Gemini's thinking
    extras = extras_in(turn, "role", "tool_calls", "refusal", "annotations")
    if extras.get("content") == text:
        del extras["content"]
    return Reply(
        text=text,
        calls=[] if cut_off else calls,
        extras=json.loads(json.dumps(extras, ensure_ascii=False).encode(errors="replace")),
        cut_off=cut_off,
        input_tokens=sent,
        output_tokens=written + unlisted,
        reasoning_tokens=usage.get("output_token_details", {}).get("reasoning")
        or unlisted
        or thought_in(turn) // 4,
    )


def _with_whole_prompt(request: Request, reply: Reply) -> Reply:
    """Ollama cuts a prompt that overflows its context, and the only sign is the count.

    It keeps half the context and two or three tokens more. Its older runner keeps all of it.
    """
    size = len(json.dumps([request.messages, request.tools], ensure_ascii=False))
    for context in SMALL_CONTEXTS:
        kept = (context // 2 + 2, context // 2 + 3, context - 1, context)
        if reply.input_tokens in kept and size > DENSEST_TEXT * context:
            cause = f"the server cut the prompt to fit its context of {context:,} tokens"
            raise ModelFault("refused", cause)
    return reply
