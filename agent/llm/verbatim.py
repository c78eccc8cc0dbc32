"""LangChain's chat client, made to keep the fields that providers add to OpenAI's messages.

Gemini refuses a tool's result without its thought signature, and DeepSeek without its reasoning.
LangChain's message types drop both, so the turns travel beside them, as the server wrote them.
"""

from typing import Any

from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_openai import ChatOpenAI

TURN = "turn"  # in a message's `additional_kwargs`; in a stream, one piece of the turn


class VerbatimChat(ChatOpenAI):
    def _get_request_payload(
        self, input_: Any, *, stop: list[str] | None = None, **kwargs: Any
    ) -> dict[str, Any]:
        turns = kwargs.pop("turns")
        return super()._get_request_payload(input_, stop=stop, **kwargs) | {"messages": turns}

    def _create_chat_result(
        self, response: Any, generation_info: dict[str, Any] | None = None
    ) -> ChatResult:
        written = response.to_dict(warnings=False)
        result = super()._create_chat_result(written, generation_info)
        result.generations[0].message.additional_kwargs[TURN] = written["choices"][0]["message"]
        return result

    def _convert_chunk_to_generation_chunk(
        self,
        chunk: dict[str, Any],
        default_chunk_class: type,
        base_generation_info: dict[str, Any] | None,
    ) -> ChatGenerationChunk | None:
        # LangChain would join the pieces by the calls' indexes, which Gemini leaves out.
        choices = chunk.get("choices") or []
        bare = chunk | {"choices": [choice | {"delta": {}} for choice in choices]}
        piece = super()._convert_chunk_to_generation_chunk(
            bare, default_chunk_class, base_generation_info
        )
        if piece and choices:
            piece.message.additional_kwargs[TURN] = [choices[0].get("delta") or {}]
        return piece
