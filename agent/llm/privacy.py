"""Keep ledger rows from every host but the model's, and keys from every file."""

import ipaddress
import os
from collections.abc import Iterable


def forbid_tracing() -> None:
    """LangChain uploads every step to LangSmith when a variable left in the environment says so."""
    import langsmith

    langsmith.configure(enabled=False)
    for name in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):  # retired, and now raise an error
        os.environ.pop(name, None)


def is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def without_secrets(text: str, secrets: Iterable[str], shortest: int = 4) -> str:
    """Servers quote a wrong key back in their errors."""
    for secret in secrets:
        if len(secret) >= shortest:
            text = text.replace(secret, "[key]")
    return text
