"""The connection to a chat model."""

from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass
class Model:
    name: str
    host: str


def connect(
    name: str, base_url: str | None = None, api_key: str | None = None, timeout: float | None = None
) -> Model:
    return Model(name, urlsplit(base_url or "https://api.openai.com/v1").hostname or "")
