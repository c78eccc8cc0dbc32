"""Keep ledger rows away from every host but the model's."""

import os


def forbid_tracing() -> None:
    """LangChain uploads every step to LangSmith when a variable left in the environment says so."""
    import langsmith

    langsmith.configure(enabled=False)
    for name in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):  # retired, and now raise an error
        os.environ.pop(name, None)
