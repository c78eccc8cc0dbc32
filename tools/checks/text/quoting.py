"""Ledger text, as a finding quotes it."""


def quoted(text: str, width: int = 60) -> str:
    line = " ".join(text.split())
    return f"“{line if len(line) <= width else line[: width - 1].rstrip() + '…'}”"
